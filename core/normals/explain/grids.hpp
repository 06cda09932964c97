#pragma once

#include "core/normals/explain/rows.hpp"

namespace voxelscope::explaining {

/// A way to turn points into centroids.
struct GridRule {
  /// How a coordinate becomes a cell. The first is ours, and the others differ from it by rounding alone.
  enum class Index { Product32, Quotient32, Quotient64 };
  /// What stands for a cell.
  enum class Row { Mean, Centre, Corner, FirstPoint };

  double voxel = 0;
  /// A corner of a cell.
  Vec3d anchor{};
  Index index = Index::Product32;
  Row row = Row::Mean;
  /// How its cells differ from ours, as in "cells that start at the lowest point". Empty if they do not.
  std::string difference = {};
  /// Towards zero, in place of down.
  bool truncates = false;
};

struct GridMatch {
  GridRule rule;
  Points centroids = {};
  /// Of the rows, the share that are among those.
  double share = 0;
};

/// The input's points, and the grids that other programs would lay over them.
class Grids {
public:
  explicit Grids(const Reference& reference);

  const Places& input() const { return m_input; }
  /// The size that gives so many voxels.
  double voxelForCount(std::size_t count) const;
  /// The rule that gives most of the rows. They may have been voxelised `shift` away from where they now are.
  GridMatch bestFor(const Points& rows, Vec3d shift) const;
  GridMatch match(const GridRule& rule, const Points& rows) const;
  /// Of the rows, the share that has a cell of our own grid to itself.
  double shareAloneInOurCells(const Points& rows) const;

private:
  std::vector<GridRule> anchorsFor(double voxel, Vec3d shift) const;
  std::optional<GridRule> otherSizeFor(const Points& rows, Vec3d shift) const;
  Points centroidsBy(const GridRule& rule) const;

  const Reference& m_reference;
  Places m_input;
  Vec3d m_lowest;
};

}  // namespace voxelscope::explaining
