#pragma once

#include "core/image/display/image_picture.hpp"
#include "core/image/pixel_owner.hpp"
#include "core/lab/exercise.hpp"
#include "core/lab/trial.hpp"

// A kernel's arrays and threads, in the forms that the image views draw.
namespace voxelscope {

/// One run, with what says how to read it. It keeps its trial alive.
struct ShownTrial {
  ExercisePtr exercise;
  std::size_t size = 0;
  std::shared_ptr<const Trial> trial;

  /// An array with one axis is wrapped into rows.
  int widthOf(std::size_t argument) const;
  Pixel pixelOf(std::size_t argument, std::size_t element) const;
  std::optional<std::size_t> elementAt(std::size_t argument, Pixel pixel) const;
  /// The thread that last wrote it, if the simulator saw one.
  std::optional<ElementWriter> writerOf(std::size_t argument, std::size_t element) const;
  /// An element of this output that the thread was the last to write.
  std::optional<std::size_t> elementWrittenBy(std::size_t argument, std::uint32_t thread) const;

  ImagePicturePtr arrayPicture(std::size_t argument, bool expected) const;
  ImagePicturePtr differencePicture(std::size_t argument) const;
  std::size_t wrongElements(std::size_t argument) const;
  /// The loads and stores of the thread's warp, for the warp diagram.
  std::vector<WarpAccess> accessesOf(std::uint32_t thread) const;
};

/// A launch as a picture, with a pixel for each thread. A block of one axis has a row for each warp.
class ThreadMap {
public:
  explicit ThreadMap(const Launch& launch);

  /// Otherwise there is no picture.
  bool fits() const { return m_launch.grid.count() <= kMostThreads / m_launch.block.count(); }
  ThreadLayout layout() const { return {.tiles = m_tiles}; }
  Pixel pixelOf(std::uint32_t thread) const;
  std::optional<std::uint32_t> threadAt(Pixel pixel) const;
  /// `finding` may be null.
  ImagePicturePtr picture(const Trial& trial, const Finding* finding) const;

private:
  static constexpr std::uint64_t kMostThreads = 1U << 21U;

  Launch m_launch;
  ThreadLayout::Tiles m_tiles;
  int m_blocksAcross;
};

}  // namespace voxelscope
