#include "core/cloud/point_normals.hpp"

#include "core/samples/samples.hpp"

#include <algorithm>

namespace voxelscope {

std::optional<PointNormals> PointNormals::of(const CloudAttributes& cloud) {
  for (const std::string prefix : {"normal_", "n", "normal", "normal ", "n_", "normal.", "normals_"}) {
    PointNormals normals;
    normals.m_fields = {cloud.field(prefix + "x"), cloud.field(prefix + "y"), cloud.field(prefix + "z")};
    if (std::ranges::count(normals.m_fields, nullptr) == 0) return normals;
  }
  return std::nullopt;
}

std::optional<Vec3f> PointNormals::operator[](std::size_t point) const {
  const Vec3d normal{(*m_fields[0])[point], (*m_fields[1])[point], (*m_fields[2])[point]};
  const double size = length(normal);
  if (!(size > 0 && std::isfinite(size))) return std::nullopt;
  // One that is a unit vector already keeps its bits.
  return (std::abs(size - 1) < 1e-6 ? normal : normal / size).as<float>();
}

bool hasTruth(const CloudAttributes& cloud) {
  return PointNormals::of(cloud) && !cloud.sources.empty() &&
         std::ranges::all_of(cloud.sources, isSampleName, &CloudSource::name);
}

CloudPtr withPoints(const Cloud& cloud, Vec3d origin, Buffer<Vec3f> points) {
  const auto other = std::make_shared<Cloud>();
  other->viewpoint = cloud.viewpoint;
  other->origin = origin;
  other->points = std::move(points);
  for (std::size_t i = 0; i < other->points.size(); ++i) {
    if (!isFinite(other->points[i])) continue;
    other->bounds.add(other->position(i));
    ++other->finitePoints;
  }
  return other;
}

}  // namespace voxelscope
