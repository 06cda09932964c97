#include "core/normals/pcl/pcl_icp.hpp"

#include "core/timing/lap.hpp"

#include <pcl/point_types.h>
#include <pcl/registration/icp.h>

namespace voxelscope {
namespace {

using Surfels = pcl::PointCloud<pcl::PointNormal>;

class CountingIcp : public pcl::IterativeClosestPointWithNormals<pcl::PointNormal, pcl::PointNormal> {
public:
  int iterations() const { return nr_iterations_; }
};

/// As offsets from `origin`, since PCL works in float32.
Surfels::Ptr surfelsOf(const NormalsResult& result, const Pose& pose, Vec3d origin) {
  auto surfels = std::make_shared<Surfels>();
  for (const Voxel& voxel : result.voxels) {
    if (voxel.status() != Status::Ok || !voxel.hasNormal()) continue;
    const Vec3f p = (pose(result.position(voxel)) - origin).as<float>();
    const Vec3f n = pose.rotate(voxel.normal.as<double>()).as<float>();
    surfels->push_back(pcl::PointNormal(p.x, p.y, p.z, n.x, n.y, n.z));
  }
  return surfels;
}

}  // namespace

PclRegistration registerWithPcl(const NormalsResult& source, const NormalsResult& target, const Pose& start,
                                double reach) {
  constexpr int kMostIterations = 100;
  const Surfels::Ptr moving = surfelsOf(source, start, target.origin);
  const Surfels::Ptr fixed = surfelsOf(target, {}, target.origin);
  if (moving->empty() || fixed->empty()) return {start, false, 0, reach};

  const Stopwatch watch;
  CountingIcp icp;
  icp.setInputSource(moving);
  icp.setInputTarget(fixed);
  icp.setMaxCorrespondenceDistance(reach);
  icp.setMaximumIterations(kMostIterations);
  // Without this it would always run to the limit. It is a squared length.
  icp.setTransformationEpsilon(std::pow(1e-3 * reach, 2));
  Surfels moved;
  icp.align(moved);
  const double ms = watch.ms();

  const Eigen::Matrix4f matrix = icp.getFinalTransformation();
  const auto row = [&](int i) { return Vec3d{matrix(i, 0), matrix(i, 1), matrix(i, 2)}; };
  const Pose local{row(0), row(1), row(2), Vec3d{matrix(0, 3), matrix(1, 3), matrix(2, 3)} + target.origin};
  return {local.after({.translation = -target.origin}).after(start),
          icp.hasConverged() && icp.iterations() < kMostIterations, icp.iterations(), reach, ms};
}

}  // namespace voxelscope
