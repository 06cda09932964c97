#pragma once

class QObject;

namespace voxelscope {

class MainWindow;

/// Opens a searchable list of what the toolbar, its menus and the workspace on show can do.
void showCommandList(MainWindow& window);

/// The workspace that holds this object, or null for one of the shell's.
const QObject* workspaceOf(const QObject* object);

}  // namespace voxelscope
