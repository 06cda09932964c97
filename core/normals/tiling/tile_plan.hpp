#pragma once

#include "core/base/task.hpp"
#include "core/cloud/cloud.hpp"
#include "core/normals/lattice.hpp"

#include <span>

namespace voxelscope {

/// Whole cells of the lattice, from `low` up to but not including `high`, which may be infinite.
struct CellRange {
  Vec3f low{-INFINITY, -INFINITY, -INFINITY};
  Vec3f high{INFINITY, INFINITY, INFINITY};

  /// The cells that a box touches. Boxes and points here are measured in cells.
  static CellRange around(const Box<float>& box);

  bool contains(Vec3f point) const {
    return low.x <= point.x && point.x < high.x && low.y <= point.y && point.y < high.y && low.z <= point.z &&
           point.z < high.z;
  }
  bool contains(const CellRange& other) const {
    return lowest(low, other.low) == low && highest(high, other.high) == high;
  }
  bool meets(const CellRange& other) const;

  /// With every cell whose centroid can be within so many cells' lengths of one of its own.
  CellRange widened(double cells) const;
};

struct PlannedTile {
  CellRange own;
  CellRange withHalo;
};

/// Cuts all of space into tiles that hold about `mostPoints` or fewer with their halos. A tile stays larger
/// where cutting would not help, as when one cell, or the halo alone, holds more.
class TilePlan {
public:
  TilePlan(const Cloud& cloud, const Lattice& lattice, double haloCells, std::size_t mostPoints,
           const Task& task);

  const std::vector<PlannedTile>& tiles() const { return m_tiles; }

  /// Replaces `into` with the cloud's points in those cells, in their order.
  void gather(const CellRange& range, Buffer<Vec3f>& into, const Task& task);

private:
  std::span<const Vec3f> pointsOf(std::size_t first, std::size_t most) const;
  /// A bit for each of at most 64 points.
  std::uint64_t whichAreIn(const CellRange& range, std::span<const Vec3f> points) const;
  Vec3f inCells(Vec3f point) const { return m_lattice.toFrame(point) * m_lattice.inverse(); }
  std::vector<PlannedTile> cut(const CellRange& own, const std::vector<Vec3f>& sample,
                               std::size_t most) const;

  const Cloud& m_cloud;
  Lattice m_lattice;
  double m_haloCells;
  std::vector<PlannedTile> m_tiles;
  /// Of each run of points. In a scanner's order, a tile can pass over most runs by these.
  std::vector<CellRange> m_runs;
  /// A bit for each point, while a tile is gathered.
  Buffer<std::uint64_t> m_chosen;
};

}  // namespace voxelscope
