#pragma once

#include "core/geometry/cell_sorter.hpp"
#include "core/geometry/tree_view.hpp"

#include <optional>
#include <span>

namespace voxelscope {

/// Builds and owns a TreeView in host memory.
class PointTree {
public:
  PointTree() = default;
  template <class Voxels>
  PointTree(const Voxels& voxels, double grain) {
    build(voxels, grain);
  }

  /// `grain` is about the distance between points; it affects speed alone. Positions must be finite.
  void build(std::size_t count, const std::function<Vec3f(std::size_t)>& positionOf, double grain);
  /// Builds the tree over the centroids of a range of voxels.
  template <class Voxels>
  void build(const Voxels& voxels, double grain) {
    build(
        voxels.size(), [&](std::size_t i) { return voxels[i].centroid; }, grain);
  }

  TreeView view() const;

  /// Finds up to `most` points, the nearest first.
  std::vector<Neighbour> nearest(Vec3f centre, std::size_t most) const;
  std::optional<Neighbour> closest(Vec3f centre, double within) const;

private:
  Buffer<Cell> m_cells;
  CellSorter m_sorter;
  Buffer<TreePoint> m_points;
  std::vector<Box<float>> m_boxes;
};

}  // namespace voxelscope
