#pragma once

#include "core/bev/rig.hpp"

// The parsers name the files of a rig and load none. Their errors give the cause; the caller adds the name.
namespace voxelscope {

Rig parseRigJson(std::string_view text, const std::string& path);

/// Of the object or the odometry set, for the left colour camera.
Rig parseKittiCalibration(std::string_view text, const std::string& path);

/// As JSON, with paths relative to the new file. On failure an existing file stays as it was.
void saveRig(const Rig& rig, const std::string& path);

/// Throws Error, which starts with `what`, unless the pose only rotates and moves.
void requireRigid(const Pose& pose, const std::string& what);

/// From the nine entries of a camera matrix, row by row. Throws Error, which starts with `what`.
Lens lensOf(const std::vector<double>& matrix, const std::string& what);

/// From rows of four, of which the first three are used.
Pose poseOf(const std::vector<double>& matrix);

}  // namespace voxelscope
