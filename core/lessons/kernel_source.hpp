#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace voxelscope {

/// A function that is worth reading, and a backend that runs it.
struct KernelSource {
  std::string_view workspace;
  std::string_view backend;
  /// From the top of the source tree.
  std::string_view file;
  std::string_view function;

  std::string title() const { return std::string(backend) + ": " + std::string(function); }
};

/// A backend's main one is its first.
std::span<const KernelSource> kernelSources();

struct Excerpt {
  std::size_t firstLine;
  std::string_view text;
};

/// The first definition of the function, with the comment and template head above it.
std::optional<Excerpt> findDefinition(std::string_view source, std::string_view function);

}  // namespace voxelscope
