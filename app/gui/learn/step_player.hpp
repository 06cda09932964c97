#pragma once

#include "app/gui/shell/workspace.hpp"
#include "core/lessons/lesson.hpp"

#include <QTimer>
#include <set>

namespace voxelscope {

/// Sets a workspace up as a lesson's step asks, waiting for it where it has to.
class StepPlayer : public QObject {
  Q_OBJECT
public:
  /// Brings the workspace of this key on show. It throws Error for an unknown one.
  using ShowWorkspace = std::function<Workspace&(std::string_view key)>;

  StepPlayer(ShowWorkspace showWorkspace, bool hasGpu);

  /// Overtakes any step that is being set up.
  void play(const std::string& lessonPath, const LessonStep& step);
  void stop();

  bool playing() const { return m_timer.isActive(); }
  /// The last step's. Null if there is none.
  Workspace* workspace() const { return m_workspace; }
  /// Why the step could not be set up; empty if it could.
  const QString& failure() const { return m_failure; }

signals:
  /// The step has been set up, or its workspace has more to show.
  void changed();

private:
  void proceed();
  void attempt(const std::string& where, const std::function<void()>& work);

  ShowWorkspace m_showWorkspace;
  bool m_hasGpu;
  Workspace* m_workspace = nullptr;
  std::set<const Workspace*> m_followed;
  std::string m_lessonPath;
  std::vector<LessonSetting> m_waiting;
  QString m_failure;
  QTimer m_timer;
};

}  // namespace voxelscope
