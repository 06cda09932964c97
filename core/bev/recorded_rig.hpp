#pragma once

#include "core/bev/rig.hpp"
#include "core/io/drive/drive.hpp"

// Cameras from a recording, for one of its sweeps. Each is named after its topic of images, and gets the
// image that is nearest to the sweep in time.
namespace voxelscope {

/// Adds a camera for each topic of images that has a camera_info and a transform to the sweep's frame. Where
/// the transforms move, a camera stands where it was at its image's time. Any other gets a warning.
void addRecordedCameras(Rig& rig, const Drive& drive, std::size_t frame);

/// Gives an image to each of the rig's own cameras that names none, and is named after a topic.
void addRecordedImages(Rig& rig, const Drive& drive, std::size_t frame);

}  // namespace voxelscope
