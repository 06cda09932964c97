#pragma once

#include <string_view>

namespace voxelscope {

class Workspace;
struct ViewOptions;

/// Gives a workspace the dividers and view options that it last had, and saves each change to them.
void rememberLayoutOf(Workspace& workspace, std::string_view key);

void resetLayoutOf(Workspace& workspace, const ViewOptions& usual);

/// For every workspace, and the window's place.
void forgetLayouts();

/// Where the window's place is kept.
inline constexpr const char* kGeometrySetting = "layout/window";

}  // namespace voxelscope
