#pragma once

#include "app/gui/shell/workspace.hpp"

#include <span>

namespace voxelscope {

struct WorkspaceKind {
  /// As a study and --workspace name it.
  std::string_view key;
  const char* title;
  const char* description;
  /// What it opens on.
  const char* sample;
  Workspace* (*make)(const Machine& machine, RedrawWatch& redraws);
};

std::span<const WorkspaceKind> workspaceKinds();

/// Throws UsageError for an unknown key.
std::size_t workspaceIndex(std::string_view key);

/// The workspace that alone can open these. Nothing for what any can, such as a point cloud.
std::optional<std::size_t> workspaceFor(const std::vector<std::string>& names);

/// The same, or else `preferred` if it can open them.
std::size_t workspaceFor(const std::vector<std::string>& names, std::size_t preferred);

/// For the Open dialog.
QString openFilter();

}  // namespace voxelscope
