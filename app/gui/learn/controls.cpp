#include "app/gui/learn/controls.hpp"

#include "app/gui/shell/workspace.hpp"
#include "core/base/text.hpp"
#include "widgets/charts/timeline_chart.hpp"
#include "widgets/controls/pane_frame.hpp"
#include "widgets/controls/parameter_slider.hpp"
#include "widgets/controls/tabs.hpp"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <QTabBar>
#include <QTreeWidget>

namespace voxelscope {
namespace {

[[noreturn]] void refuse(const QString& value, const QString& wanted) {
  throw Error(inQuotes(value.toStdString()) + " is not " + wanted.toStdString());
}

void set(QComboBox& list, const QString& value) {
  for (const QString& entry : value.split('|')) {
    const int index = list.findText(entry.trimmed(), Qt::MatchFixedString);
    if (index >= 0 && index == list.currentIndex()) return;
    if (index < 0 || !list.model()->flags(list.model()->index(index, 0)).testFlag(Qt::ItemIsEnabled))
      continue;
    list.setCurrentIndex(index);
    return emit list.activated(index);
  }
  refuse(value, "an entry that is available here");
}

void set(QCheckBox& check, const QString& value) {
  if (value != "on" && value != "off") refuse(value, "on or off");
  if (check.isChecked() != (value == "on")) check.click();
}

void set(QLineEdit& box, const QString& value) {
  if (box.text() == value) return;
  box.setText(value);
  box.setModified(true);
  emit box.editingFinished();
}

void set(QSlider& slider, const QString& value) {
  bool whole = false;
  const int step = value.toInt(&whole);
  if (!whole || step < slider.minimum() || step > slider.maximum()) refuse(value, "within its range");
  slider.setValue(step);
}

void set(QTabBar& tabs, const QString& value) {
  for (int i = 0; i < tabs.count(); ++i) {
    if (tabs.tabText(i).startsWith(value, Qt::CaseInsensitive)) return tabs.setCurrentIndex(i);
  }
  refuse(value, "one of its tabs");
}

void set(QTreeWidget& list, const QString& value) {
  QTreeWidgetItem* row = list.topLevelItem(value.toInt() - 1);
  if (row == nullptr) refuse(value, "the number of one of its rows");
  list.setCurrentItem(row);
}

void set(TimelineChart& timeline, const QString& value) {
  const double from = value.section(',', 0, 0).toDouble();
  const double to = value.section(',', 1).toDouble();
  if (!(from >= 0 && from < to && to <= 1)) refuse(value, "two shares of the run, as in 0, 0.1");
  timeline.setWindow(from, to);
}

void set(ParameterSlider& slider, const QString& value) {
  set(*slider.findChild<QLineEdit*>(), value);
}

void set(PaneFrame& pane, const QString& value) {
  set(pane.choice(), value);
}

void set(Tabs& tabs, const QString& value) {
  set(*tabs.tabBar(), value);
}

template <class... Kind>
bool setAs(QWidget* widget, const QString& value) {
  return ((dynamic_cast<Kind*>(widget) != nullptr && (set(*dynamic_cast<Kind*>(widget), value), true)) ||
          ...);
}

}  // namespace

void setControl(Workspace& workspace, const QString& name, const QString& value) {
  if (workspace.runsUsersCode() && name != "results" && !name.endsWith("Pane"))
    throw Error("here a lesson sets only the panes and the results, since the rest is the user's work");
  for (QWidget* widget : workspace.findChildren<QWidget*>(name)) {
    if (setAs<QComboBox, QCheckBox, QLineEdit, QSlider, QTabBar, QTreeWidget, TimelineChart, ParameterSlider,
              PaneFrame, Tabs>(widget, value))
      return;
  }
  throw Error("this workspace has no such control");
}

void pressControl(Workspace& workspace, const QString& name) {
  if (workspace.runsUsersCode())
    throw Error("a lesson can press nothing here, since only the user may run a kernel");
  if (name == "run") return workspace.run();
  if (name == "benchmark") return workspace.benchmark();
  if (auto* button = name.isEmpty() ? nullptr : workspace.findChild<QAbstractButton*>(name))
    return button->click();
  for (QAction* action : workspace.actions()) {
    // The exports have names, and saving is for the user to start.
    if (action->text() == name && action->objectName().isEmpty()) return action->trigger();
  }
  refuse(name, "a button of this workspace");
}

}  // namespace voxelscope
