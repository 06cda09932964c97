#pragma once

#include <span>
#include <string_view>

namespace voxelscope {

struct BuiltInFile {
  /// From the top of the source tree.
  std::string_view path;
  std::string_view text;
};

/// The course, and what kernels are compiled with. The build puts them into the programs, in order of path.
std::span<const BuiltInFile> builtInLabFiles();

/// By its name alone, without folders.
std::string_view builtInLabFile(std::string_view name);

}  // namespace voxelscope
