#include "app/gui/shell/presenter.hpp"

#include "widgets/theme/theme.hpp"

#include <QEvent>
#include <QScreen>
#include <QSettings>
#include <QTimer>

namespace voxelscope {
namespace {

constexpr std::array kScales{1.0, 1.17, 1.33, 1.5, 1.75, 2.0, 2.5};
constexpr int kPresentedSize = 3;
constexpr const char* kSizeSetting = "layout/text_size";

}  // namespace

Presenter::Presenter(QWidget& window)
    : QObject(&window), m_window(window), m_present(window.addAction("Present", QKeySequence("F11"))) {
  m_present->setCheckable(true);
  window.installEventFilter(this);
  connect(m_present, &QAction::toggled, this, &Presenter::present);
  const auto add = [&](const QString& text, const QString& keys, const auto& act) {
    QAction* action = window.addAction(text, this, act);
    action->setShortcuts(QKeySequence::listFromString(keys));
    return action;
  };
  m_actions = {m_present, add("Larger text", "Ctrl++; Ctrl+=", [this] { setSize(m_size + 1); }),
               add("Smaller text", "Ctrl+-", [this] { setSize(m_size - 1); }),
               add("Reset text size", "Ctrl+0", [this] { setSize(0); })};
  m_clicker = {add("Next step or exercise", "PgDown", [this] { emit pageTurned(1); }),
               add("Previous step or exercise", "PgUp", [this] { emit pageTurned(-1); })};
  enableClicker();
}

Presenter::~Presenter() {
  applyTextScale(1, 1);
}

// For its first OpenGL widget Qt makes the window anew, and does not tell the desktop that it fills the
// screen.
bool Presenter::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::WinIdChange && presenting()) {
    QTimer::singleShot(0, this, [this] {
      if (!presenting()) return;
      m_window.setWindowState(Qt::WindowNoState);
      m_window.setWindowState(Qt::WindowFullScreen);
    });
  }
  return QObject::eventFilter(watched, event);
}

void Presenter::setLessonShown(bool shown) {
  m_lessonShown = shown;
  enableClicker();
}

void Presenter::enableClicker() {
  for (QAction* action : m_clicker) action->setEnabled(m_lessonShown || presenting());
}

void Presenter::rememberTextSize() {
  setSize(QSettings().value(kSizeSetting).toInt());
  m_remembers = true;
}

void Presenter::present(bool on) {
  if (on) {
    m_sizeBefore = m_size;
    m_stateBefore = m_window.windowState();
  }
  setSize(on ? std::max(m_size, kPresentedSize) : m_sizeBefore);
  m_window.setWindowState(on ? Qt::WindowFullScreen : m_stateBefore);
  enableClicker();
}

void Presenter::setSize(int size) {
  // The controls grow only as far as the screen can hold what a laptop's does at the usual size.
  constexpr QSizeF kLaptop(1366, 768);
  constexpr double kMostForControls = 1.5;
  const QSizeF screen = m_window.screen()->size();
  const double room =
      std::min({screen.width() / kLaptop.width(), screen.height() / kLaptop.height(), kMostForControls});
  const double before = kScales.at(m_size);
  m_size = std::clamp(size, 0, static_cast<int>(kScales.size()) - 1);
  const double scale = kScales.at(m_size);
  applyTextScale(scale, std::clamp(room, 1.0, scale));
  if (m_remembers && !presenting()) QSettings().setValue(kSizeSetting, m_size);
  emit textScaled(scale / before);
}

}  // namespace voxelscope
