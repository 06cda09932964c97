#pragma once

#include "core/base/task.hpp"
#include "core/cloud/survey.hpp"
#include "core/normals/voxel.hpp"

namespace voxelscope {

/// What parallel lines through a scene meet. Each is a share of those that meet anything.
struct Footprint {
  /// They meet more than one surface, or run along one.
  double layered;
  /// The first surface is square to them, and the last.
  double levelBelow;
  double levelAbove;
  /// The first and the last are both so, and lie over half of the scene's size apart.
  double roofed;

  /// Of those at the edge, the ones that meet a single surface, as where ground is cut off.
  double openEdge;
};

/// What lines in all directions meet.
struct Enclosure {
  /// Of the lines through its voxels, the share that meet another surface.
  double closed;
  /// Of its voxels, the share that cannot be seen from outside.
  double hidden;
  /// The mean of the normals that face out, which is long for one half of a shell.
  Vec3d bulge;
};

/// A cloud at a size that follows from the cloud alone, and what can be measured on that. Only empty() may
/// be asked of an empty one.
class CoarseScene {
public:
  CoarseScene(const Cloud& cloud, const CloudSurvey& survey, const Task& task);

  bool empty() const { return m_voxels.empty(); }
  /// Much of it is foliage, or edges.
  bool isRough() const;

  /// Without the outermost fiftieths.
  double sizeAlong(Vec3f direction) const;
  /// The narrowest and the widest that it is across `up`.
  std::pair<double, double> widthsAcross(Vec3f up) const;

  Footprint footprint(Vec3f direction) const;
  Enclosure enclosure() const;

  /// The shares of it that are level and lie lowest, and that stand upright.
  double floorShare(Vec3f up) const;
  double wallShare(Vec3f up) const;
  /// The share that is flat and at right angles to the largest flat part, as walls are to a floor.
  double squareShare() const;

  /// The normals of the largest flat part and of the largest at right angles to it, and the axis across both.
  std::array<Vec3f, 3> ownAxes() const;
  /// The share that is flat and square to `up` or to the two main directions across it.
  double alignedShare(Vec3f up) const;

private:
  template <class Test>
  double shareWhere(const Test& test) const;
  std::pair<double, double> spanAlong(Vec3f direction) const;

  double flatShare(Vec3f normal, float leastCosine, float mostCosine) const;
  /// Its normal. With `across`, among those at right angles to that.
  Vec3f largestFlatPart(std::optional<Vec3f> across = {}) const;

  const Task& m_task;
  double m_spacing = 0;
  Buffer<Voxel> m_voxels;
};

}  // namespace voxelscope
