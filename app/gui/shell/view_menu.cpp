#include "app/gui/shell/view_menu.hpp"

#include "app/gui/shell/workspace.hpp"

#include <QMenu>

namespace voxelscope {

namespace {

void addSceneEntries(QMenu* menu, ViewState& view) {
  menu->addSeparator();
  int key = 0;
  for (const auto& [name, standard] : {std::pair("Top", StandardView::Top),
                                       {"Bottom", StandardView::Bottom},
                                       {"Front", StandardView::Front},
                                       {"Back", StandardView::Back},
                                       {"Left", StandardView::Left},
                                       {"Right", StandardView::Right}}) {
    menu->addAction(name, QKeySequence(QString::number(++key)), &view, [&view, chosen = standard] {
      view.editCamera([chosen](OrbitCamera& camera) { camera.setView(chosen); });
    });
  }
  menu->addSeparator();
  for (const auto& [name, option] :
       {std::pair("Axes", &ViewOptions::axes), {"Scale bar (true at the pivot)", &ViewOptions::scaleBar}}) {
    QAction* action =
        menu->addAction(name, &view, [&view, chosen = option](bool on) { view.setOption(chosen, on); });
    action->setCheckable(true);
    action->setChecked(view.options().*option);
    QObject::connect(&view, &ViewState::optionsChanged, action,
                     [&view, action, shown = option] { action->setChecked(view.options().*shown); });
  }
}

}  // namespace

QMenu* makeViewMenu(Workspace& workspace) {
  auto* menu = new QMenu("View", &workspace);
  menu->addAction("Fit", QKeySequence("F"), &workspace, &Workspace::fit);
  QStringList hints;
  if (workspace.hasScene()) {
    addSceneEntries(menu, workspace.view());
    hints = {"In 3D, drag to orbit; right-drag or Shift-drag to pan",
             "Scroll to zoom; double-click to set the pivot"};
  }
  workspace.addActions(menu->actions());
  menu->addSeparator();
  for (const QString& hint : hints + workspace.hints()) menu->addAction(hint)->setEnabled(false);
  return menu;
}

}  // namespace voxelscope
