#pragma once

#include "core/cloud/cloud.hpp"

#include <array>

namespace voxelscope {

/// The normals that a cloud's points carry, in fields such as normal_x or nx.
class PointNormals {
public:
  static std::optional<PointNormals> of(const CloudAttributes& cloud);

  /// Of unit length. Nothing if it is zero or not finite.
  std::optional<Vec3f> operator[](std::size_t point) const;

private:
  std::array<const Field*, 3> m_fields{};
};

/// Whether the normals of its points are a simulated scene's true ones.
bool hasTruth(const CloudAttributes& cloud);

/// A cloud in the same frame, with these points and no other values.
CloudPtr withPoints(const Cloud& cloud, Vec3d origin, Buffer<Vec3f> points);

}  // namespace voxelscope
