#pragma once

#include "core/timing/machine.hpp"

#include <QStatusBar>

class QProgressBar;
class QToolButton;

namespace voxelscope {

class ElidedLabel;

/// The result in a line, the device or why there is none, and progress with a way to cancel.
class StatusBar : public QStatusBar {
public:
  StatusBar(const Machine& machine, QAction* cancel);

  void setSummary(const QString& summary);
  void setProgress(const QString& activity, double fraction);
  void setBusy(bool busy);

private:
  ElidedLabel* m_summary;
  ElidedLabel* m_activity;
  QProgressBar* m_progress;
  QToolButton* m_cancel;
};

}  // namespace voxelscope
