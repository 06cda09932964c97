#pragma once

#include <string>
#include <vector>

namespace voxelscope {

/// One reason why two sides differ.
struct MismatchCause {
  /// Its name in JSON.
  std::string key;
  /// Sentences, with what was measured.
  std::string evidence;
};

using MismatchCauses = std::vector<MismatchCause>;

}  // namespace voxelscope
