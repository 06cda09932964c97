#pragma once

#include "core/bev/job.hpp"

namespace voxelscope {

/// Which feature pixels feed each cell. It depends on the calibration and the settings, and on no frame.
struct GatherTable {
  /// Where each row's entries start, and then where they all end. A row is a cell of a level.
  Buffer<std::uint32_t> starts;
  /// For lift-max, a pixel is there once however many of its samples are, and whole ColumnRuns stand for
  /// theirs.
  Buffer<std::uint32_t> pixels;
  /// For lift-sum, each entry's place among the weights.
  Buffer<std::uint32_t> weights;
  /// The samples in each cell.
  Buffer<std::uint32_t> counts;

  std::size_t rows() const { return starts.size() - 1; }
  std::size_t bytes() const {
    return sizeof(std::uint32_t) * (starts.size() + pixels.size() + weights.size());
  }
};

/// For a camera method.
GatherTable buildGatherTable(const BevJob& job, const Task& task);

}  // namespace voxelscope
