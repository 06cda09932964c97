#pragma once

#include "core/bev/rig.hpp"

// The parsers name the files of a rig and load none. Their errors give the cause; the caller adds the name.
namespace voxelscope {

Rig parseRigJson(std::string_view text, const std::string& path);

/// For the left colour camera. A raw drive's calib_cam_to_cam.txt needs calib_velo_to_cam.txt beside it.
Rig parseKittiCalibration(std::string_view text, const std::string& path);

/// As JSON, with paths relative to the new file. On failure an existing file stays as it was.
void saveRig(const Rig& rig, const std::string& path);

}  // namespace voxelscope
