#pragma once

#include <optional>
#include <string>
#include <vector>

namespace voxelscope {

/// The files that make up one recording.
struct BagParts {
  std::vector<std::string> files;
  /// The messages that metadata.yaml counts in them.
  std::optional<std::size_t> messages = {};
  /// The files that it names and that are not there.
  std::vector<std::string> missing = {};
};

/// Whether this is a recording's file, by its name or its first bytes; or its metadata.yaml; or a folder that
/// has such files and no point clouds.
bool isRecording(const std::string& path);

/// Throws Error with the cause.
BagParts partsOfRecording(const std::string& path);

}  // namespace voxelscope
