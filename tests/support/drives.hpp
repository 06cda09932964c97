#pragma once

#include "core/geometry/pose.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenes.hpp"

namespace voxelscope::test {

/// From the sensor to the room: 0.3 m forward, 0.05 m left and 2 degrees in each frame. The recordings'
/// vehicle moves so too.
Pose poseAtFrame(double frame);

/// How far a point is from the nearest wall, floor or ceiling of that room.
double distanceFromRoom(Vec3d point);

/// The room in one frame's coordinates. Each frame has other points, and more than the last.
Scene sweepOfRoom(std::size_t frame);

/// Sweeps from 000000.bin, in this folder of the scratch. Returns its path.
std::string writeSweeps(const Scratch& scratch, const std::string& folder, std::size_t frames);

/// A row of a KITTI file.
std::string poseRow(const Pose& pose);
/// Returns the path of poses.txt.
std::string writePoses(const Scratch& scratch, std::size_t frames);

testing::AssertionResult isNear(const Pose& found, const Pose& expected, double distance, double degrees);

}  // namespace voxelscope::test
