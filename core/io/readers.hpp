#pragma once

#include "core/base/task.hpp"
#include "core/cloud/raw_cloud.hpp"

// Each reader takes a whole file's bytes. Its errors and warnings give the cause; the caller adds the name.
namespace voxelscope {

struct ReadOptions {
  /// Holds the cloud's points, so that they can be loaded straight into pinned memory.
  std::pmr::memory_resource* memory = std::pmr::new_delete_resource();
  Task task;
};

RawCloud readPcd(std::string_view bytes, const ReadOptions& options = {});
RawCloud readPly(std::string_view bytes, const ReadOptions& options = {});
RawCloud readKittiSweep(std::string_view bytes, const ReadOptions& options = {});
RawCloud readNuScenesSweep(std::string_view bytes, const ReadOptions& options = {});

/// A table whose first row names its columns.
RawCloud readCsv(std::string_view bytes, const ReadOptions& options = {});
/// Open3D's six columns of position and normal.
RawCloud readXyzn(std::string_view bytes, const ReadOptions& options = {});

/// Readers of text report progress once in this many rows.
inline constexpr std::size_t kRowsPerReport = 1U << 16U;

}  // namespace voxelscope
