#pragma once

#include "app/gui/sparse/sparse_state.hpp"

// The tabs below the panes.
namespace voxelscope {

QWidget* makeLayerTablePanel(const SparseState& state, SparseDisplay& display);
QWidget* makeLayerChartPanel(const SparseState& state, SparseDisplay& display);
QWidget* makeSparseTimingPanel(const SparseState& state);
QWidget* makeGraphPanel(const SparseState& state, SparseDisplay& display);
QWidget* makeSparseDifferencePanel(const SparseState& state, SparseDisplay& display);
QWidget* makeBackwardPanel(SparseState& state, SparseDisplay& display);
QWidget* makeCrossoverPanel(SparseState& state);

}  // namespace voxelscope
