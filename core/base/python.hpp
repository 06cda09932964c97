#pragma once

#include <string>

namespace voxelscope {

struct Python {
  std::string program;
  /// Why there is none, and how to get it; empty if there is one.
  std::string unavailable;
};

/// Looks for a Python that has `module`: $VOXELSCOPE_PYTHON alone if that is set, and otherwise those on PATH
/// and the system's. `title` is what people call the module, and `remedy` the commands that install it.
Python findPython(const std::string& module, const std::string& title, const std::string& remedy);

}  // namespace voxelscope
