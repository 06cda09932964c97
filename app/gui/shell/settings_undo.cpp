#include "app/gui/shell/settings_undo.hpp"

#include <QElapsedTimer>
#include <QGuiApplication>
#include <QScopedValueRollback>
#include <utility>

namespace voxelscope {
namespace {

constexpr int kMostSteps = 200;
constexpr int kLongestPauseInDragMs = 700;

class Change final : public QUndoCommand {
public:
  Change(std::function<void()> back, std::function<void()> again, bool& replaying)
      : m_back(std::move(back)), m_again(std::move(again)), m_replaying(replaying) {
    m_sinceLast.start();
  }

  void undo() override { replay(m_back); }

  // The stack calls this on taking the change, which has been made already.
  void redo() override {
    if (!std::exchange(m_isNew, false)) replay(m_again);
  }

  int id() const override { return m_isDrag ? 1 : -1; }

  bool mergeWith(const QUndoCommand* next) override {
    if (m_sinceLast.restart() > kLongestPauseInDragMs) return false;
    m_again = dynamic_cast<const Change&>(*next).m_again;
    return true;
  }

private:
  void replay(const std::function<void()>& step) {
    const QScopedValueRollback replaying(m_replaying, true);
    step();
  }

  std::function<void()> m_back;
  std::function<void()> m_again;
  bool& m_replaying;
  bool m_isNew = true;
  bool m_isDrag = QGuiApplication::mouseButtons() != Qt::NoButton;
  QElapsedTimer m_sinceLast;
};

}  // namespace

SettingsUndo::SettingsUndo() {
  setUndoLimit(kMostSteps);
}

void SettingsUndo::record(std::function<void()> back, std::function<void()> again) {
  if (!m_replaying) push(new Change(std::move(back), std::move(again), m_replaying));
}

}  // namespace voxelscope
