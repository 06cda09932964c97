#include "app/gui/shell/patience.hpp"
#include "app/gui/shell/timing_rows.hpp"
#include "app/gui/sparse/results/sparse_results.hpp"
#include "core/base/text.hpp"
#include "core/sparse/report/text.hpp"
#include "widgets/charts/timing_card.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/table_list.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>

namespace voxelscope {
namespace {

QFrame* cardOf(TableList* table, QLabel* words) {
  QFrame* card = makeCard();
  auto* column = new QVBoxLayout(card);
  column->setContentsMargins(6, 4, 6, 6);
  column->setSpacing(3);
  table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  column->addWidget(table, 1);
  column->addWidget(words);
  return card;
}

std::string timesNote(const SparseReport& report) {
  const SparseRun* run = report.run(0);
  if (run == nullptr || !run->timings) return "Times are yet to be measured.";
  return "Times are " + run->backend + "'s medians, " +
         (run->threads == 0 ? "each step alone on the GPU with its cache flushed."
                            : "on " + processorText(run->threads) + ".") +
         " Memory is a layer's float32 output and its rule book.";
}

}  // namespace

QWidget* makeLayerTablePanel(const SparseState& state, SparseDisplay& display) {
  auto* table = new TableList("layerTable");
  QLabel* note = makeParagraph("layerNote", 1, "muted");
  // The first row is the input's.
  const auto markChosen = [table, &display] { table->setRow(static_cast<int>(display.choices().layer) + 1); };
  QObject::connect(table, &QTreeWidget::currentItemChanged, &display, [table, &display, markChosen] {
    if (table->row() > 0) display.choose(&SparseChoices::layer, table->row() - 1);
    QMetaObject::invokeMethod(table, markChosen, Qt::QueuedConnection);
  });
  QObject::connect(&display, &SparseDisplay::changed, table, markChosen);
  QObject::connect(&state, &SparseState::stateChanged, table, [&state, table, note, markChosen] {
    const SparseReportPtr& report = state.report();
    const bool known = report && report->facts;
    table->setEnabled(known);
    note->setText(known ? toQt(timesNote(*report)) : "");
    if (!known) return state.answering() ? void() : table->setTable({});
    table->setTable(layerTable(*report));
    const QSignalBlocker quiet(table);
    table->headerItem()->setTextAlignment(table->columnCount() - 1, Qt::AlignLeft | Qt::AlignVCenter);
    for (int row = 1; row < table->topLevelItemCount(); ++row) {
      QTreeWidgetItem* item = table->topLevelItem(row);
      const int flags = table->columnCount() - 1;
      item->setForeground(flags, QColor(report->overBudget(row - 1) ? 0xe5484d : 0xd98a1f));
      item->setTextAlignment(flags, Qt::AlignLeft | Qt::AlignVCenter);
    }
    markChosen();
  });
  return cardOf(table, note);
}

QWidget* makeSparseDifferencePanel(const SparseState& state) {
  auto* table = new TableList("differences");
  table->setSelectionMode(QAbstractItemView::NoSelection);
  table->header()->setSectionResizeMode(QHeaderView::Stretch);
  QLabel* verdict = makeParagraph("verdict");
  QObject::connect(&state, &SparseState::stateChanged, table, [&state, table, verdict] {
    const SparseReportPtr& report = state.report();
    const bool compared = report && report->comparedLayer();
    table->setTable(compared ? differenceTable(*report) : Table());
    verdict->setText(compared ? toQt(differenceText(*report)) : noComparisonMessage(state));
  });
  return cardOf(table, verdict);
}

QWidget* makeSparseTimingPanel(const SparseState& state) {
  auto* card = new TimingCard;
  QObject::connect(&state, &SparseState::stateChanged, card, [&state, card] {
    if (!state.report()) return;
    const SparseReport& report = *state.report();
    std::vector<TimingRow> rows = timingRowsOf(
        report, state.answering(), [&](std::size_t) { return formatCount(report.layers(), "layer"); });
    std::vector<std::string> sentences = speedupSentences(report);
    if (report.voxels.tensor && !report.input->given() && rows.size() <= 2)
      sentences.push_back("Voxelising took " + formatDuration(report.voxels.ms) +
                          " on the CPU, and is in no total.");
    card->setTimings(std::move(rows), sentences);
  });
  return card;
}

}  // namespace voxelscope
