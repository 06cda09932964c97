#pragma once

#include "app/gui/sequence/sequence_player.hpp"

#include <QFrame>

namespace voxelscope {

/// Play, step and a slider. It is hidden while no folder or recording is open. Its last button calls
/// `choose`.
QWidget* makeTimeline(SequencePlayer& player, const QString& chooseText, const std::function<void()>& choose);

/// A figure along the drive, beside a table of each figure's median, P95 and worst. A click goes to a frame.
QWidget* makeSequencePlot(SequencePlayer& player);

}  // namespace voxelscope
