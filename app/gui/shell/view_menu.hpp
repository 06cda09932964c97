#pragma once

class QMenu;

namespace voxelscope {

class Workspace;

/// Standard views and what is drawn over them. Its shortcuts work while the workspace is on show.
QMenu* makeViewMenu(Workspace& workspace);

}  // namespace voxelscope
