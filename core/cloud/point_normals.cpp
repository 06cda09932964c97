#include "core/cloud/point_normals.hpp"

#include "core/base/parallel.hpp"
#include "core/cloud/sample_name.hpp"

#include <algorithm>

namespace voxelscope {

std::optional<PointNormals> PointNormals::of(const CloudAttributes& cloud) {
  const auto named = [&](const std::string& prefix, std::string_view axes) {
    PointNormals normals;
    normals.m_fields = {cloud.field(prefix + axes[0]), cloud.field(prefix + axes[1]),
                        cloud.field(prefix + axes[2])};
    return std::ranges::count(normals.m_fields, nullptr) == 0 ? std::optional(normals) : std::nullopt;
  };
  for (const char* prefix : {"normal_", "n", "normal", "normal ", "n_", "normal.", "normals_"}) {
    if (const auto normals = named(prefix, "xyz")) return normals;
  }
  return named("normals:", "012");  // As ParaView and VeloView head them.
}

std::optional<Vec3f> PointNormals::operator[](std::size_t point) const {
  const Vec3d normal{(*m_fields[0])[point], (*m_fields[1])[point], (*m_fields[2])[point]};
  const double size = length(normal);
  if (!(size > 0 && std::isfinite(size))) return std::nullopt;
  // One that is a unit vector already keeps its bits.
  return (std::abs(size - 1) < 1e-6 ? normal : normal / size).as<float>();
}

void turnNormals(CloudAttributes& cloud, const std::function<Vec3d(Vec3d)>& turn) {
  const auto normals = PointNormals::of(cloud);
  if (!normals) return;
  const auto [x, y, z] = normals->m_fields;
  const std::array fields{&cloud.fields[x - cloud.fields.data()], &cloud.fields[y - cloud.fields.data()],
                          &cloud.fields[z - cloud.fields.data()]};
  const std::size_t count = std::visit([](const auto& values) { return values.size(); }, x->values);
  parallelForItems(count, [&](std::size_t i) {
    const Vec3d normal = turn({(*fields[0])[i], (*fields[1])[i], (*fields[2])[i]});
    for (int axis = 0; axis < 3; ++axis)
      std::visit([&]<class T>(Buffer<T>& values) { values[i] = static_cast<T>(normal[axis]); },
                 fields[axis]->values);
  });
}

bool hasTruth(const CloudAttributes& cloud) {
  return PointNormals::of(cloud) && !cloud.sources.empty() &&
         std::ranges::all_of(cloud.sources, isSampleName, &CloudSource::name);
}

CloudPtr withPoints(const Cloud& cloud, Vec3d origin, Buffer<Vec3f> points) {
  const auto other = std::make_shared<Cloud>();
  other->viewpoint = cloud.viewpoint;
  other->viewRotation = cloud.viewRotation;
  other->coordinates = cloud.coordinates;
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
