#include "app/gui/shell/patience.hpp"
#include "app/gui/shell/timing_rows.hpp"
#include "app/gui/sparse/results/sparse_results.hpp"
#include "core/base/text.hpp"
#include "core/sparse/report/text.hpp"
#include "core/sparse/report/training_text.hpp"
#include "widgets/charts/timing_card.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/table_list.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>

namespace voxelscope {
namespace {

QFrame* cardOf(TableList* table, QLabel* words, QPushButton* button = nullptr) {
  table->header()->setStretchLastSection(false);
  QFrame* card = makeCard();
  auto* column = new QVBoxLayout(card);
  column->setContentsMargins(6, 4, 6, 6);
  column->setSpacing(3);
  table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  column->addWidget(table, 1);
  auto* foot = new QHBoxLayout;
  foot->addWidget(words, 1);
  if (button != nullptr) foot->addWidget(button, 0, Qt::AlignTop);
  column->addLayout(foot);
  return card;
}

/// Its rows start with their layers' numbers.
void followLayer(TableList* table, const SparseState& state, SparseDisplay& display) {
  const auto layerOf = [table](int row) {
    return table->topLevelItem(row)->text(0).section(' ', 0, 0).toULongLong() - 1;
  };
  const auto markChosen = [table, &display, layerOf] {
    int row = table->topLevelItemCount() - 1;
    while (row >= 0 && layerOf(row) != display.choices().layer) --row;
    table->setRow(row);
  };
  QObject::connect(table, &QTreeWidget::currentItemChanged, &display, [table, &display, layerOf] {
    if (table->row() >= 0) display.choose(&SparseChoices::layer, layerOf(table->row()));
  });
  QObject::connect(&display, &SparseDisplay::changed, table, markChosen);
  QObject::connect(&state, &SparseState::stateChanged, table, markChosen);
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
    const int flags = table->columnCount() - 1;
    table->hideColumn(flags);
    for (int row = 1; row < table->topLevelItemCount(); ++row) {
      QTreeWidgetItem* item = table->topLevelItem(row);
      if (!item->text(flags).isEmpty()) table->showColumn(flags);
      item->setForeground(flags, QColor(report->overBudget(row - 1) ? 0xe5484d : 0xd98a1f));
      item->setTextAlignment(flags, Qt::AlignLeft | Qt::AlignVCenter);
    }
    markChosen();
  });
  return cardOf(table, note);
}

QWidget* makeSparseDifferencePanel(const SparseState& state, SparseDisplay& display) {
  auto* table = new TableList("differences");
  QLabel* verdict = makeParagraph("verdict");
  QPushButton* jump = makeButton("Show it", "firstBadLayer",
                                 "Go to the first layer that differs, and colour its sites by their error");
  QObject::connect(jump, &QPushButton::clicked, &display, [&state, &display] {
    display.edit([&](SparseChoices& choices) {
      choices.layer = state.report()->firstBadLayer().value_or(choices.layer);
      std::tie(choices.colouring, choices.measure) = std::pair(SiteColouring::Error, LayerMeasure::Error);
    });
  });
  QFrame* card = cardOf(table, verdict, jump);
  QObject::connect(&state, &SparseState::stateChanged, table, [&state, table, verdict, jump] {
    const SparseReportPtr& report = state.report();
    const bool compared = report && report->comparedLayer();
    const bool differ = compared && report->firstBadLayer();
    table->setTable(compared ? differenceTable(*report) : Table());
    jump->setVisible(differ);
    verdict->setText(compared
                         ? toQt(differ ? joined(diagnosisSentences(*report), " ") : differenceText(*report))
                         : noComparisonMessage(state));
  });
  followLayer(table, state, display);
  return card;
}

QWidget* makeBackwardPanel(SparseState& state, SparseDisplay& display) {
  auto* table = new TableList("backwardTable");
  QLabel* words = makeParagraph("backwardText");
  QPushButton* start =
      makeButton("Run backward", "runBackward", "Compute the gradients of the input and of every weight");
  QObject::connect(start, &QPushButton::clicked, &state, [&state, &display] {
    state.edit([](SparseRequest& request) { request.backward = true; });
    display.choose(&SparseChoices::colouring, SiteColouring::Gradient);
  });
  QFrame* card = cardOf(table, words, start);
  QObject::connect(&state, &SparseState::stateChanged, table, [&state, table, words, start] {
    const SparseReportPtr& report = state.report();
    const bool known = report && report->facts && report->backward(0) != nullptr;
    start->setVisible(report && !report->request.backward);
    table->setTable(known ? backwardTable(*report) : Table());
    words->setText(known ? toQt(joined(backwardSentences(*report), " "))
                         : "The backward pass gives each layer's time, memory and gradients, and what "
                           "float16 would lose of them.");
  });
  followLayer(table, state, display);
  return card;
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
                          " on the CPU, and is not in the total.");
    card->setTimings(std::move(rows), sentences);
  });
  return card;
}

}  // namespace voxelscope
