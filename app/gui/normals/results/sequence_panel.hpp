#pragma once

#include "app/gui/normals/sequence_player.hpp"

#include <QFrame>

namespace voxelscope {

/// Play, step and a slider. It is hidden while no folder is open.
QWidget* makeTimeline(const NormalsState& state, SequencePlayer& player);

/// Each side's time for each frame. A click goes to that frame.
QWidget* makeSequencePlot(const NormalsState& state, SequencePlayer& player);

}  // namespace voxelscope
