#pragma once

#include "core/bev/request.hpp"

namespace voxelscope {

/// Rigs, KITTI calibrations and finished maps.
inline constexpr std::array<std::string_view, 3> kBevExtensions{".json", ".txt", ".npy"};

bool isBevFile(const std::string& name);

struct BevOpening {
  BevInput input;
  /// Finished maps, for side A and then B.
  std::vector<std::string> maps;
  /// Null unless the input is the first frame of a folder or a recording.
  std::shared_ptr<const Drive> drive = {};
};

/// Files that were picked together, in any order: a rig, a sweep and images for it, and up to two maps.
/// Throws Error naming the file and cause.
BevOpening openTogether(const std::vector<std::string>& names, const Task& task = {},
                        const ImportChoices& import = {});

}  // namespace voxelscope
