#pragma once

#include "core/bev/rig.hpp"

// Six cameras on the car that carries the street sample's LiDAR.
namespace voxelscope {

/// Its images are named as in "sample:street#FRONT".
Rig surroundRig(const std::string& sampleName);

/// Casts a ray for each pixel at the scene that the LiDAR scans.
Image renderSurroundImage(const std::string& name, const Task& task);

}  // namespace voxelscope
