#pragma once

#include "core/bev/display/choices.hpp"
#include "core/bev/job.hpp"
#include "core/display/map_picture.hpp"
#include "core/display/orbit_camera.hpp"

// The 3D pane of a BEV frame. Positions are offsets from the settings' centre.
namespace voxelscope {

/// The sweep, the samples of a few rays of each camera, and the map on the ground, which may be null.
LayerPtr makeSceneLayer(const BevJob& job, const MapPicturePtr& map, const BevChoices& choices,
                        const DrawBudget& budget, const Task& task = {});

/// Frames the grid from behind the vehicle.
void frameGrid(OrbitCamera& camera, const BevJob& job);

}  // namespace voxelscope
