#pragma once

#include "app/gui/normals/normals_session.hpp"

class QWidget;

namespace voxelscope {

/// The pinned runs. A click brings one back, with its input and settings.
QWidget* makeHistoryPanel(NormalsSession& session);

}  // namespace voxelscope
