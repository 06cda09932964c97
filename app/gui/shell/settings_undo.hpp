#pragma once

#include <QUndoStack>
#include <functional>

namespace voxelscope {

/// Undo and redo for a workspace's settings.
class SettingsUndo : public QUndoStack {
public:
  SettingsUndo();

  /// Notes a change that has just been made. All the changes of one drag become one step, and those that
  /// `back` and `again` make are not noted.
  void record(std::function<void()> back, std::function<void()> again);

private:
  bool m_replaying = false;
};

}  // namespace voxelscope
