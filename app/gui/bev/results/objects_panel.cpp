#include "app/gui/bev/results/result_panels.hpp"
#include "app/gui/shell/file_dialogs.hpp"
#include "core/bev/report/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/table_list.hpp"
#include "widgets/theme/theme.hpp"

#include <QFileInfo>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>

namespace voxelscope {
namespace {

/// On a drive, a file that is named as the sweep is stands for its folder, which has one for each frame.
std::string boxSourceOf(const QString& path, const Rig& rig) {
  const bool onDrive = rig.sweep && rig.sweep->sources.at(0).place;
  const QFileInfo file(path);
  return (onDrive && file.baseName() == QFileInfo(toQt(rig.sweepPath)).baseName() ? file.path() : path)
      .toStdString();
}

}  // namespace

QWidget* makeObjectsPanel(BevState& state, BevDisplay& display) {
  QFrame* card = makeCard();
  QPushButton* add =
      makeButton("Add boxes…", "addBoxes",
                 "KITTI's labels or JSON. A second file, such as predictions, is shown beside the first");
  QPushButton* clear = makeButton("Clear", "clearBoxes", "Show no boxes");
  auto* list = new TableList("boxes");
  list->setToolTip("Click a box to pin its cell");
  list->setHeaderHidden(true);
  list->header()->setStretchLastSection(false);
  QLabel* hint = makeParagraph("boxesHint", 1, "muted");
  hint->setText(
      "Add KITTI's labels or a JSON file, to draw its boxes on the map, the cameras and the sweep.");
  layOutCard(*card, "3D boxes", {add, clear}, list, {hint});

  QObject::connect(add, &QPushButton::clicked, &state, [card, &state] {
    askForFile(card->window(), "Choose a file of boxes", "Boxes (*.txt *.json)",
               [&state](const QString& path) {
                 state.edit([&](BevRequest& request) {
                   request.boxes.resize(std::min(request.boxes.size(), kMostBoxSets - 1));
                   request.boxes.push_back(boxSourceOf(path, *state.report()->input.rig));
                 });
               });
  });
  QObject::connect(clear, &QPushButton::clicked, &state,
                   [&state] { state.edit([](BevRequest& request) { request.boxes.clear(); }); });
  QObject::connect(list, &QTreeWidget::itemClicked, &state, [list, &state, &display](QTreeWidgetItem* item) {
    std::size_t row = list->indexOfTopLevelItem(item);
    for (const BoxSet& set : state.report()->boxes) {
      if (row < set.boxes.size()) return display.choose(&BevChoices::pinned, set.boxes[row].pose.translation);
      row -= set.boxes.size();
    }
  });
  QObject::connect(&state, &BevState::stateChanged, card,
                   [&state, list, add, clear, hint, shown = BevMapPtr()]() mutable {
                     const BevReportPtr& report = state.report();
                     add->setEnabled(report != nullptr);
                     clear->setEnabled(report && !report->request.boxes.empty());
                     hint->setVisible(!clear->isEnabled());
                     if (report && report->map(0) && report->map(0) != std::exchange(shown, report->map(0)))
                       list->setTable(boxesTable(*report));
                   });
  return card;
}

}  // namespace voxelscope
