#pragma once

#include "app/gui/normals/normals_state.hpp"

namespace voxelscope {

/// Shows the side's command, or the last one that was typed, and makes it that side once the user agrees.
void askForProgram(QWidget* window, NormalsState& state, std::size_t side);

}  // namespace voxelscope
