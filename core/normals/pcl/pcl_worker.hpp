#pragma once

#include "core/normals/pcl/pcl_session.hpp"

namespace voxelscope {

/// Call this first in main(). In a worker it serves the parent and exits. Otherwise it returns, and from then
/// on PCL runs in worker processes, which cancelling can kill. Without the call PCL runs in this process.
void enablePclWorkers(int argc, const char* const* argv);

std::unique_ptr<PclSession> openPclSession(std::span<const Vec3f> points, const Task& task);

}  // namespace voxelscope
