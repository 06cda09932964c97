#pragma once

#include "core/cloud/cloud.hpp"

#include <array>
#include <functional>

namespace voxelscope {

/// The normals that a cloud's points carry, in fields such as normal_x or nx.
class PointNormals {
public:
  static std::optional<PointNormals> of(const CloudAttributes& cloud);

  /// The point's normal, scaled to unit length. Returns nothing if it is zero or not finite.
  std::optional<Vec3f> operator[](std::size_t point) const;
  const std::string& nameOf(std::size_t axis) const { return m_fields.at(axis)->name; }

private:
  friend void turnNormals(CloudAttributes& cloud, const std::function<Vec3d(Vec3d)>& turn);

  std::array<const Field*, 3> m_fields{};
};

/// Replaces each point's normal, if the cloud has any.
void turnNormals(CloudAttributes& cloud, const std::function<Vec3d(Vec3d)>& turn);

/// Whether the normals of its points are a simulated scene's true ones.
bool hasTruth(const CloudAttributes& cloud);

/// A cloud in the same frame, with these points and no other values.
CloudPtr withPoints(const Cloud& cloud, Vec3d origin, Buffer<Vec3f> points);

}  // namespace voxelscope
