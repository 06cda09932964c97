#pragma once

#include "core/bev/column_runs.hpp"
#include "kernels/runtime/collectives.hpp"

// Builds the table on the GPU. An upright camera's pixels mostly land in the same cell as those above and
// below them, so it works on groups of samples, of which there are far fewer.
namespace voxelscope::gpu {

/// A strip is up to 32 rows of one column of one camera, and a line is a strip at one depth.
struct Strips {
  static constexpr int kRows = 32;

  FeatureShape shape;
  std::uint32_t depths;

  VOXELSCOPE_SHARED std::uint32_t bands() const { return (shape.rows + kRows - 1) / kRows; }
  VOXELSCOPE_SHARED std::uint32_t count() const { return shape.cameras * bands() * shape.columns; }
  VOXELSCOPE_SHARED std::uint32_t lines() const { return count() * depths; }

  /// Its first pixel.
  VOXELSCOPE_SHARED ColumnRuns::Place startOf(std::uint32_t strip) const {
    const std::uint32_t band = strip / shape.columns;
    return {band / bands(), static_cast<int>(band % bands()) * kRows,
            static_cast<int>(strip % shape.columns)};
  }
};

/// The rows of a line that land in one cell.
struct alignas(16) RowGroup {
  std::uint32_t rows;
  std::uint32_t line;
  /// Where its sum goes: to its cell if it is the only one there, or else after the cells, in their order.
  std::uint32_t place;
};

inline constexpr std::uint32_t kMostLightGroups = 12;

/// A GatherTable on the device. It lasts until its builder's next call.
struct DeviceTable {
  std::uint32_t rows = 0;
  const std::uint32_t* starts = nullptr;
  const std::uint32_t* pixels = nullptr;
  const std::uint32_t* weights = nullptr;

  /// For lift-sum with groups large enough to be worth summing first. A cell's entries are then groups,
  /// and there are no pixels or weights.
  const RowGroup* groups = nullptr;
  std::uint32_t groupCount = 0;
  /// Where each line's groups start, and then where they all end.
  const std::uint32_t* firstGroups = nullptr;
  /// The cells with over kMostLightGroups, in any order.
  const std::uint32_t* heavyCells = nullptr;
  std::uint32_t heavyCount = 0;
};

class TableBuilder {
public:
  /// It also writes the samples in each cell to `counts`.
  DeviceTable build(const BevJob& job, std::uint32_t* counts, Timeline& timeline, const Task& task);

  std::size_t memoryBytes() const;

private:
  DeviceTable upload(const BevJob& job, std::uint32_t* counts, Timeline& timeline, const Task& task);
  /// Returns the number of groups, and of their samples.
  std::array<std::uint32_t, 2> findGroups(const BevJob& job, Strips strips, std::uint32_t* counts,
                                          Timeline& timeline);

  Array<Optics> m_cameras;
  Array<double> m_depths;
  Array<double2> m_rays;
  Array<std::uint32_t> m_firstGroups;
  Array<RowGroup> m_groups;
  /// The groups' cells and numbers: as they were found, and sorted.
  std::array<Array<std::uint32_t>, 2> m_cells;
  std::array<Array<std::uint32_t>, 2> m_numbers;
  Array<std::uint32_t> m_firstEntries;
  Array<std::uint32_t> m_starts;
  Array<std::uint32_t> m_pixels;
  Array<std::uint32_t> m_weights;
  /// Their number, and then the cells.
  Array<std::uint32_t> m_heavyCells;
  Collectives m_collectives;
};

}  // namespace voxelscope::gpu
