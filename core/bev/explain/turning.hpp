#pragma once

#include "core/map/map.hpp"

namespace voxelscope {

/// A way to lay a map's cells out again.
struct Turn {
  bool transposed = false;
  bool mirroredX = false;
  bool mirroredY = false;
  /// What lay in a cell then lies so many cells farther along x and y.
  int shiftX = 0;
  int shiftY = 0;

  friend bool operator==(const Turn&, const Turn&) = default;
};

/// Those with no shift that keep this grid's shape, the simplest first.
std::vector<Turn> turnsOf(const BevGrid& grid);

/// How well one map, once it is turned, gives another of the same shape.
struct Likeness {
  /// Of the cells in which either has a value, the share that agrees to rounding.
  double share = 0;
  double correlation = 0;

  /// The second leads a search where the first is still 0.
  double merit() const { return share + 0.5 * correlation; }
};

/// Cells that a shift brings in from outside are not judged.
Likeness likenessOf(const BevMap& ours, const Turn& turn, const BevMap& theirs);

}  // namespace voxelscope
