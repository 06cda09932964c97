#pragma once

#include "core/display/clip.hpp"
#include "core/display/orbit_camera.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

struct PickRequest {
  OrbitCamera camera;
  Viewport viewport;
  ScreenPoint at;
  /// Of the cloud, whose frame the camera and the clipping box are in.
  Vec3d origin;
  Clip clip;
};

/// Of the front-most voxels under the pointer, the one that is closest to it on screen.
std::optional<std::uint32_t> pickVoxel(const NormalsResult& result, const PickRequest& request);

}  // namespace voxelscope
