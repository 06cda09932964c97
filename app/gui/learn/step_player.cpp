#include "app/gui/learn/step_player.hpp"

#include "app/gui/learn/controls.hpp"
#include "widgets/theme/theme.hpp"

namespace voxelscope {

StepPlayer::StepPlayer(ShowWorkspace showWorkspace, bool hasGpu)
    : m_showWorkspace(std::move(showWorkspace)), m_hasGpu(hasGpu) {
  m_timer.setInterval(15);
  connect(&m_timer, &QTimer::timeout, this, &StepPlayer::proceed);
}

void StepPlayer::play(const std::string& lessonPath, const LessonStep& step) {
  stop();
  m_lessonPath = lessonPath;
  m_waiting = step.settings;
  m_timer.start();
  attempt(lessonPath, [&] {
    Workspace& workspace = *(m_workspace = &m_showWorkspace(step.workspace));
    if (m_followed.insert(&workspace).second)
      connect(&workspace, &Workspace::stateChanged, this, &StepPlayer::changed);
    const bool recorded = !m_hasGpu && !step.recording.empty();
    const std::vector names{recorded ? step.recording : step.input};
    workspace.showError({});
    if (recorded || workspace.loading() || workspace.openedNames() != names) workspace.open(names);
  });
  emit changed();
}

void StepPlayer::stop() {
  m_timer.stop();
  m_workspace = nullptr;
  m_failure.clear();
}

void StepPlayer::attempt(const std::string& where, const std::function<void()>& work) {
  const std::string refusal = refusalOf([&] {
    work();
    if (!m_workspace->error().isEmpty()) throw Error(m_workspace->error().toStdString());
  });
  if (refusal.empty()) return;
  m_failure = toQt(where + ": " + refusal);
  m_timer.stop();
}

void StepPlayer::proceed() {
  if (m_workspace->loading()) return;
  attempt(m_lessonPath, [&] {
    if (m_workspace->inputName().empty() && m_workspace->error().isEmpty())
      throw Error("opening its input was cancelled");
  });
  while (playing() && !m_waiting.empty()) {
    const LessonSetting setting = m_waiting.front();
    // A button acts on the results, so it waits for them.
    if (setting.name == "press" && (m_workspace->busy() || m_workspace->view().moving())) return;
    m_waiting.erase(m_waiting.begin());
    attempt(m_lessonPath + ", line " + std::to_string(setting.line) + ", " + setting.name, [&] {
      setting.name == "press" ? pressControl(*m_workspace, toQt(setting.value))
                              : setControl(*m_workspace, toQt(setting.name), toQt(setting.value));
    });
  }
  m_timer.stop();
  emit changed();
}

}  // namespace voxelscope
