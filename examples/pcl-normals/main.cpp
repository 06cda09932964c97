// Voxelscope's normals for a PCL cloud: a ball around the sensor, whose true normals face its centre.

#include "core/normals/pcl_clouds.hpp"
#include "kernels/gpu.hpp"

#include <pcl/point_cloud.h>
#include <pcl/point_types.h>

#include <iostream>
#include <numbers>
#include <random>

int main() {
  pcl::PointCloud<pcl::PointXYZ> ball(100'000, 1);
  std::mt19937 random(1);
  std::normal_distribution<float> gauss;
  for (pcl::PointXYZ& point : ball)
    point.getVector3fMap() = Eigen::Vector3f::NullaryExpr([&] { return gauss(random); }).eval().normalized();

  const voxelscope::NormalsBackend& backend = voxelscope::normalsBackends().fastest();
  const auto cloud = voxelscope::cloudFromPcl(ball, voxelscope::fastestHostMemory());
  const auto result = voxelscope::computeNormals(backend, cloud, {.voxel = 0.05, .radius = 0.15});
  pcl::PointCloud<pcl::PointNormal> normals;
  voxelscope::copyToPcl(*result, normals);

  double degrees = 0;
  for (const pcl::PointNormal& point : normals) {
    const double cosine = -point.getNormalVector3fMap().dot(point.getVector3fMap().normalized());
    degrees += std::acos(std::min(cosine, 1.0)) * 180 / std::numbers::pi;
  }
  degrees /= static_cast<double>(normals.size());
  std::cout << normals.size() << " normals on " << backend.name << ", " << degrees
            << " degrees off on average\n";
  return degrees < 1 ? 0 : 1;
}
