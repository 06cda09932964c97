#pragma once

#include <string>

namespace voxelscope {

struct Open3dPython {
  std::string program;
  /// Why there is none, and how to get it; empty if there is one.
  std::string unavailable;
};

/// Looks for a Python that has Open3D on the first call: $VOXELSCOPE_PYTHON alone if that is set, and
/// otherwise those on PATH and the system's.
const Open3dPython& open3dPython();

}  // namespace voxelscope
