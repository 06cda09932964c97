#include "app/gui/normals/results/history_panel.hpp"

#include "core/base/text.hpp"
#include "core/normals/report/tables.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>

namespace voxelscope {
namespace {

constexpr int kFirstFigure = 3;
constexpr int kLastFigure = 8;

QTreeWidgetItem* rowOf(const NormalsReport& report) {
  const Statistics angles = report.comparison ? report.comparison->all : summarise({});
  const auto figure = [](double value, std::string (*format)(double)) {
    return std::isnan(value) ? "–" : format(value);
  };
  const std::vector<std::string> cells{
      report.input.cloud->name(),
      sideText(report, 0),
      report.sides.size() > 1 ? report.label(1) + (report.follower() ? ", same centroids" : "") : "",
      report.run(0) != nullptr ? formatCount(report.run(0)->result->voxels.size()) : "–",
      figure(angles.mean, formatDegrees),
      figure(angles.p95, formatDegrees),
      figure(angles.max, formatDegrees),
      figure(report.totalMs(0), formatDuration),
      figure(report.totalMs(1), formatDuration),
      report.machine.summary()};
  auto* row = new QTreeWidgetItem;
  for (int column = 0; column < std::ssize(cells); ++column) {
    row->setText(column, toQt(cells[column]));
    row->setToolTip(column, plainTooltip(toQt(cells[column])));
    if (column >= kFirstFigure && column <= kLastFigure)
      row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }
  return row;
}

}  // namespace

QWidget* makeHistoryPanel(NormalsSession& session) {
  auto* table = new QTreeWidget;
  table->setObjectName("history");
  table->setRootIsDecorated(false);
  table->setHeaderLabels(
      {"input", "A", "B", "voxels", "mean", "P95", "max", "A's total", "B's total", "measured on"});
  for (int column = kFirstFigure; column <= kLastFigure; ++column)
    table->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table->header()->setSectionResizeMode(kLastFigure + 1, QHeaderView::Stretch);
  QPushButton* remove = makeButton("Unpin", "unpin", "Take the chosen run out of the history");
  auto* footer = new QHBoxLayout;
  footer->addWidget(
      makeLabel("Pin keeps a run here, and in a saved study. Click one to bring it back.", "muted"), 1);
  footer->addWidget(remove);
  QFrame* card = makeCard();
  auto* column = new QVBoxLayout(card);
  column->addWidget(table, 1);
  column->addLayout(footer);

  const auto markCurrent = [=, &session] {
    const auto& history = session.history();
    const QSignalBlocker quiet(table);
    table->setCurrentItem(table->topLevelItem(
        static_cast<int>(std::ranges::find(history, session.report()) - history.begin())));
    remove->setEnabled(table->currentItem() != nullptr);
  };
  QObject::connect(&session, &NormalsSession::stateChanged, table, markCurrent);
  QObject::connect(&session, &NormalsSession::historyChanged, table, [=, &session] {
    const QSignalBlocker quiet(table);
    table->clear();
    for (const ReportPtr& report : session.history()) table->addTopLevelItem(rowOf(*report));
    markCurrent();
  });
  QObject::connect(table, &QTreeWidget::itemSelectionChanged, &session, [=, &session] {
    if (!table->selectedItems().isEmpty())
      session.recall(
          ReportPtr(session.history().at(table->indexOfTopLevelItem(table->selectedItems().first()))));
  });
  QObject::connect(remove, &QPushButton::clicked, &session,
                   [=, &session] { session.unpin(table->indexOfTopLevelItem(table->currentItem())); });
  markCurrent();
  return card;
}

}  // namespace voxelscope
