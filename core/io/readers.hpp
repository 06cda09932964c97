#pragma once

#include "core/base/task.hpp"
#include "core/cloud/raw_cloud.hpp"

// Each reader takes a whole file's bytes. Its errors and warnings give the cause; the caller adds the name.
namespace voxelscope {

struct PointTable;

struct ReadOptions {
  /// Holds the cloud's points, so that they can be loaded straight into pinned memory.
  std::pmr::memory_resource* memory = std::pmr::new_delete_resource();
  Task task;
  ImportChoices import = {};
  /// For a result file: the coordinates of the input that it was made from, which it is brought into.
  const Coordinates* coordinates = nullptr;
  /// Converts a cloud that states another unit.
  bool inMetres = false;
  /// If this is set, it receives the points once more, as their files hold them.
  PointTable* table = nullptr;
};

/// The file could be read in more than one way, and ImportChoices must say which.
class AmbiguousInput : public Error {
public:
  AmbiguousInput(const std::string& cause, const std::string& remedy)
      : Error(cause + "; " + remedy), m_causeSize(cause.size()) {}

  std::string cause() const { return {what(), m_causeSize}; }
  /// The remedy names the flag that settles the doubt.
  std::string remedy() const { return what() + m_causeSize + 2; }

private:
  std::size_t m_causeSize;
};

RawCloud readPcd(std::string_view bytes, const ReadOptions& options = {});
RawCloud readPly(std::string_view bytes, const ReadOptions& options = {});
RawCloud readLas(std::string_view bytes, const ReadOptions& options = {});
RawCloud readE57(std::string_view bytes, const ReadOptions& options = {});
RawCloud readPtx(std::string_view bytes, const ReadOptions& options = {});
RawCloud readPwn(std::string_view bytes, const ReadOptions& options = {});
RawCloud readLegacyVtk(std::string_view bytes, const ReadOptions& options = {});
RawCloud readXmlVtk(std::string_view bytes, const ReadOptions& options = {});
RawCloud readNpz(std::string_view bytes, const ReadOptions& options = {});
RawCloud readNpyCloud(std::string_view bytes, const ReadOptions& options = {});
RawCloud readKittiSweep(std::string_view bytes, const ReadOptions& options = {});
RawCloud readNuScenesSweep(std::string_view bytes, const ReadOptions& options = {});

/// Readers of text report progress once in this many rows.
inline constexpr std::size_t kRowsPerReport = 1U << 16U;

}  // namespace voxelscope
