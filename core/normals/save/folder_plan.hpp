#pragma once

#include "core/cloud/import_choices.hpp"

#include <string>
#include <vector>

namespace voxelscope {

struct FolderStep {
  std::string input;
  std::string output;
  ImportChoices import = {};
};

/// A step for each input, and for each frame of those that are folders or recordings. Outputs are in
/// `folder`, which is made if need be. They have `extension`, or with none, the input's own if points can be
/// saved in it, and otherwise .ply. Throws UsageError if an output would replace an input.
std::vector<FolderStep> planFolder(const std::vector<std::string>& inputs, const std::string& folder,
                                   const std::string& extension, const ImportChoices& import = {});

}  // namespace voxelscope
