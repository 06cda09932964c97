#pragma once

#include "core/geometry/vec3.hpp"

#include <array>
#include <vector>

namespace voxelscope {

/// A motion that slides the surfaces along themselves, so that they cannot tell how much of it there was.
struct LooseMotion {
  /// About the axis, and otherwise along it.
  bool turns = false;
  Vec3d axis{};
};

/// The least-squares problem of one step of point-to-plane ICP. A motion is a small turn about the origin,
/// and then a shift.
class PlaneConstraints {
public:
  /// The point lies `distance` in front of a plane with this normal. `ownNormal` is its own, on the same
  /// side.
  void add(Vec3d point, Vec3d normal, Vec3d ownNormal, double distance, double weight);
  void add(const PlaneConstraints& more);

  std::size_t pairs() const { return m_pairs; }

  struct Step {
    /// The axis, times the angle in radians.
    Vec3d turn{};
    Vec3d shift{};
    std::vector<LooseMotion> loose = {};
  };

  /// It leaves alone what the planes do not constrain at all. There must be a pair.
  Step solve() const;

private:
  using Matrix = std::array<double, 36>;

  Matrix m_products{};
  /// Of each pair's two normals. Their noise is independent and cancels here, where in m_products it would
  /// pass for relief.
  Matrix m_crossProducts{};
  std::array<double, 6> m_gradient{};
  /// The weighted moments of the points, as (x, y, z, 1) times itself.
  std::array<double, 16> m_moments{};
  std::size_t m_pairs = 0;
};

}  // namespace voxelscope
