#pragma once

class QFormLayout;

namespace voxelscope {

class ViewState;

/// Rows for the point size and the eye-dome lighting.
void addViewControls(QFormLayout& form, ViewState& view);

}  // namespace voxelscope
