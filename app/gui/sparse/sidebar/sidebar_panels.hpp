#pragma once

#include "app/gui/sparse/sparse_state.hpp"

namespace voxelscope {

class ViewState;

/// The list of layers, and the settings of the one that is chosen.
QWidget* makeNetPanel(SparseState& state, SparseDisplay& display);
/// The input's facts, its grid and the two sides.
QWidget* makeGridPanel(SparseState& state, SparseDisplay& display);
QWidget* makeSiteLookPanel(const SparseState& state, SparseDisplay& display, ViewState& view);

}  // namespace voxelscope
