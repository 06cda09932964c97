#include "app/gui/shell/status_bar.hpp"

#include "widgets/controls/labels.hpp"
#include "widgets/scene/graphics.hpp"
#include "widgets/theme/theme.hpp"

#include <QProgressBar>
#include <QToolButton>

namespace voxelscope {

StatusBar::StatusBar(const Machine& machine, QAction* cancel)
    : m_summary(new ElidedLabel),
      m_activity(new ElidedLabel),
      m_progress(new QProgressBar),
      m_cancel(new QToolButton) {
  setSizeGripEnabled(false);
  setFixedHeight(28);
  setContentsMargins(10, 0, 8, 0);
  m_summary->setObjectName("summary");
  m_progress->setFixedWidth(120);
  m_progress->setTextVisible(false);
  m_cancel->setDefaultAction(cancel);
  m_cancel->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  m_cancel->setProperty("role", "small");

  auto* device = new ElidedLabel(Qt::ElideRight, "muted");
  device->setFullText(toQt(machine.gpu.usable()
                               ? machine.summary()
                               : "No GPU: " + machine.gpu.unavailable + "  ·  " + machine.summary()));
  device->setToolTip(plainTooltip(toQt(machine.summary() + "\n" + machine.gpu.unavailable).trimmed() +
                                  "\nOpenGL: " + graphics().renderer));

  addWidget(m_summary, 1);
  addPermanentWidget(m_activity);
  addPermanentWidget(m_progress);
  addPermanentWidget(m_cancel);
  addPermanentWidget(device);
  setBusy(false);
}

void StatusBar::setSummary(const QString& summary) {
  m_summary->setFullText(summary);
}

void StatusBar::setProgress(const QString& activity, double fraction) {
  m_activity->setFullText(activity + "…");
  // Otherwise the bar repaints at once, and beside OpenGL views that costs a frame of the whole window.
  m_progress->setUpdatesEnabled(false);
  m_progress->setValue(static_cast<int>(fraction * 100));
  m_progress->setUpdatesEnabled(true);
}

void StatusBar::setBusy(bool busy) {
  m_cancel->defaultAction()->setEnabled(busy);
  if (!busy) setProgress("Working", 0);
  for (QWidget* widget : std::initializer_list<QWidget*>{m_activity, m_progress, m_cancel})
    widget->setVisible(busy);
}

}  // namespace voxelscope
