#include "core/normals/motion/stability.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/normals/compare/comparison.hpp"

namespace voxelscope {

std::vector<Vec3f> normalsSeenFrom(const NormalsResult& other, const NormalsResult& now, const Pose& toOther,
                                   const Task& task) {
  const PointTree tree(other.voxels, other.settings.voxel);
  const Pose back = toOther.inverse();
  std::vector<Vec3f> normals(now.voxels.size(), {quietNan(), quietNan(), quietNan()});
  const auto look = [&](std::size_t i) {
    task.throwIfCancelled();
    const Vec3d place = toOther(now.position(now.voxels[i])) - other.origin;
    if (const auto nearest = tree.closest(place.as<float>(), other.settings.voxel))
      normals[i] = back.rotate(other.voxels[nearest->index()].normal.as<double>()).as<float>();
  };
  parallelForItems(normals.size(), look, 1024);
  return normals;
}

Statistics stabilityOf(const NormalsResult& now, const NormalsResult& other, const Pose& toOther) {
  const std::vector<Vec3f> seen = normalsSeenFrom(other, now, toOther);
  std::vector<double> angles;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (isFinite(seen[i]) && now.voxels[i].hasNormal())
      angles.push_back(signFreeAngle(seen[i], now.voxels[i].normal));
  }
  return summarise(std::move(angles));
}

}  // namespace voxelscope
