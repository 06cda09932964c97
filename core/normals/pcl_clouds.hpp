#pragma once

#include "core/base/parallel.hpp"
#include "core/cloud/raw_cloud.hpp"
#include "core/normals/result.hpp"

// Between PCL's clouds and Voxelscope's. These are templates, so they need no header of PCL's.
namespace voxelscope {

/// Copies the x, y and z of any pcl::PointCloud. Its sensor's origin becomes the viewpoint.
template <class PclCloud>
CloudPtr cloudFromPcl(const PclCloud& cloud,
                      std::pmr::memory_resource* memory = std::pmr::new_delete_resource()) {
  Buffer<Vec3f> positions(cloud.size(), memory);
  parallelForItems(cloud.size(), [&](std::size_t i) { positions[i] = {cloud[i].x, cloud[i].y, cloud[i].z}; });
  RawCloud raw;
  raw.positions = std::move(positions);
  raw.viewpoint = {cloud.sensor_origin_[0], cloud.sensor_origin_[1], cloud.sensor_origin_[2]};
  raw.sources.push_back({"a PCL cloud", "PCL", cloud.size()});
  return std::make_shared<const Cloud>(localise(std::move(raw), memory));
}

/// Fills a cloud of pcl::PointNormal, or of any type with its fields, as VoxelGrid and NormalEstimation
/// would: a point for each voxel, with NaN where it has no normal.
template <class PclCloud>
void copyToPcl(const NormalsResult& result, PclCloud& cloud) {
  cloud.clear();
  cloud.resize(result.voxels.size());
  cloud.is_dense = result.counts.validNormals == result.voxels.size();
  for (int axis = 0; axis < 3; ++axis)
    cloud.sensor_origin_[axis] = static_cast<float>(result.viewpoint[axis]);
  const auto copy = [&](std::size_t i) {
    const Voxel& voxel = result.voxels[i];
    const Vec3f position = result.position(voxel).as<float>();
    for (int axis = 0; axis < 3; ++axis) {
      cloud[i].data[axis] = position[axis];
      cloud[i].normal[axis] = voxel.normal[axis];
    }
    cloud[i].curvature = voxel.curvature;
  };
  parallelForItems(result.voxels.size(), copy, 4096);
}

}  // namespace voxelscope
