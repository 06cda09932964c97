#pragma once

#include "core/bev/gather_table.hpp"

namespace voxelscope {

/// An upright camera's pixels mostly land in the same cell as those above and below them. So each frame first
/// takes the maximum of every 4 and every 16 pixels of a column, and a cell that has all of such a run reads
/// that one entry instead. Runs are numbered after the pixels, and stored after them.
struct ColumnRuns {
  static constexpr int kShort = 4;
  static constexpr int kLong = 16;

  FeatureShape shape;

  VOXELSCOPE_SHARED std::uint32_t countOf(int length) const {
    return shape.cameras * perColumn(length) * shape.columns;
  }
  VOXELSCOPE_SHARED std::uint32_t end() const { return shape.pixels() + countOf(kShort) + countOf(kLong); }

  struct Place {
    std::uint32_t camera;
    int row;
    int column;
  };

  /// Of the run that holds this pixel; with a length of 1, of the pixel.
  VOXELSCOPE_SHARED std::uint32_t numberOf(Place at, int length) const {
    const std::uint32_t before = (length > 1 ? shape.pixels() : 0) + (length > kShort ? countOf(kShort) : 0);
    return before + (at.camera * perColumn(length) + at.row / length) * shape.columns + at.column;
  }

  /// The first pixel of one of the countOf(length) runs.
  VOXELSCOPE_SHARED Place startOf(std::uint32_t run, int length) const {
    const std::uint32_t line = run / shape.columns;
    return {line / perColumn(length), static_cast<int>(line % perColumn(length)) * length,
            static_cast<int>(run % shape.columns)};
  }

private:
  VOXELSCOPE_SHARED std::uint32_t perColumn(int length) const { return (shape.rows + length - 1) / length; }
};

/// For a lift-max table: puts each whole run in place of its pixels.
void useColumnRuns(GatherTable& table, const ColumnRuns& runs, const Task& task);

}  // namespace voxelscope
