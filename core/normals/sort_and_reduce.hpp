#pragma once

#include "core/cloud/cloud.hpp"
#include "core/report/table.hpp"

// Voxelising as the textbook kernel does it, with every step kept, for a cloud small enough to read.
namespace voxelscope {

struct SortAndReduce {
  static constexpr std::size_t kMostPoints = 100;

  struct Entry {
    std::size_t point;
    Vec3d position;
    /// From the lowest occupied cell on each axis.
    Vec3<int> cell;
    /// The cell's place when x runs fastest and z slowest.
    std::uint64_t key = 0;
  };
  struct Run {
    std::uint64_t key;
    Vec3d sum;
    std::size_t points;
  };

  std::vector<Entry> keyed;
  std::vector<Entry> sorted;
  std::vector<Run> runs;
};

/// Nothing for a cloud that is larger, or that spans over a million cells.
std::optional<SortAndReduce> sortAndReduce(const Cloud& cloud, double voxel);

Table keysTable(const SortAndReduce& steps);
/// A row for each run of equal keys.
Table sortedTable(const SortAndReduce& steps);
Table sumsTable(const SortAndReduce& steps);
Table centroidsTable(const SortAndReduce& steps);

}  // namespace voxelscope
