#pragma once

#include "core/cloud/input.hpp"
#include "core/io/recording/recording.hpp"

namespace voxelscope {

/// What is in a file, a folder or a recording.
struct InputInfo {
  /// The cloud, or the chosen frame. Nothing for a recording with no topic of clouds, or with several to
  /// choose from.
  std::optional<Input> input;
  std::vector<Topic> topics = {};
  /// The name and format of each recording.
  std::vector<std::string> recordings = {};
  std::vector<std::string> warnings = {};
};

/// Throws Error naming the input and the cause.
InputInfo openInfo(const std::vector<std::string>& names, ImportChoices import);

std::string infoText(const InputInfo& info);

}  // namespace voxelscope
