#pragma once

#include "app/gui/bev/bev_display.hpp"
#include "app/gui/bev/bev_state.hpp"

class QWidget;

namespace voxelscope {

/// Each frame's cost by stage, with the table and the memory apart from it.
QWidget* makeBevTimingPanel(const BevState& state);

/// How the sides differ, in counts.
QWidget* makeDifferencePanel(const BevState& state);

/// Latency and memory over many frames.
QWidget* makeSoakPanel(BevState& state);

/// Chooses files of boxes, and lists what each box holds.
QWidget* makeObjectsPanel(BevState& state, BevDisplay& display);

/// The chosen camera's score along each axis, and the correction that they suggest.
QWidget* makeAlignmentPanel(BevState& state, BevDisplay& display);

}  // namespace voxelscope
