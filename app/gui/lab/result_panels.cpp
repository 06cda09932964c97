#include "app/gui/lab/lab_panels.hpp"
#include "app/gui/shell/timing_rows.hpp"
#include "widgets/controls/code_editor.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/table_list.hpp"
#include "widgets/image/sector_diagram.hpp"

#include <QApplication>
#include <QListWidget>
#include <QScrollArea>
#include <QStackedWidget>

namespace voxelscope {
namespace {

QFrame* cardOf(std::initializer_list<QWidget*> parts, QWidget* stretching) {
  QFrame* card = makeCard();
  auto* column = new QVBoxLayout(card);
  column->setContentsMargins(10, 8, 10, 8);
  column->setSpacing(5);
  for (QWidget* part : parts) column->addWidget(part, part == stretching ? 1 : 0);
  return card;
}

class FindingList : public QListWidget {
public:
  FindingList() {
    setObjectName("findings");
    setAccessibleName("Findings");
    setWordWrap(true);
    setTextElideMode(Qt::ElideNone);
    setResizeMode(QListView::Adjust);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFont(forReading(QApplication::font()));
  }

protected:
  void changeEvent(QEvent* event) override {
    if (const QFont wanted = forReading(QApplication::font());
        event->type() == QEvent::StyleChange && font() != wanted)
      setFont(wanted);
    QListWidget::changeEvent(event);
  }
};

std::string statusText(const LabState& state) {
  if (state.jobs().busy() && !state.reportIsCurrent()) return "Running…";
  if (state.report())
    return verdictText(*state.report()) + (state.reportIsCurrent() ? "" : " The text has changed since.");
  return state.origin().empty()
             ? "Ctrl+Enter runs the kernel at every size, and checks it."
             : "Nothing has been run. Read the kernel first: Ctrl+Enter runs it with your rights.";
}

std::string warpText(const LabPanes& panes, const std::vector<WarpAccess>& accesses) {
  if (!panes.shown().trial) return "Run the kernel, and then click a thread or an output's pixel.";
  if (panes.shown().trial->lines.empty())
    return panes.elementText() + " Only the simulator sees a warp's accesses.";
  const std::optional<std::uint32_t> thread = panes.thread();
  if (!thread) return panes.elementText();
  const Launch& launch = panes.shown().trial->launch;
  const std::size_t place = *thread % launch.block.count();
  std::string text = "This is " + launch.threadName(*thread) + ", in lane " +
                     std::to_string(place % kWarpLanes) + " of warp " + std::to_string(place / kWarpLanes) +
                     ". " + panes.elementText();
  if (accesses.empty()) return text + " No access by its warp to an argument is on record.";
  return text + " In these requests its warp touches " + formatCount(sectorsOf(accesses), "sector") +
         " of 32 bytes, and uses " + formatShare(usedShareOf(accesses)) + " of the bytes in them.";
}

}  // namespace

QWidget* makeFindingsPanel(const LabState& state, CodeEditor& editor, LabPanes& panes) {
  QLabel* status = makeParagraph("verdict", 1, "title");
  auto* list = new FindingList;
  const auto show = [&state, &editor, &panes, list](bool movesCursor) {
    const Findings findings = state.report() ? state.report()->findings() : Findings();
    if (list->currentRow() < 0 || std::cmp_greater_equal(list->currentRow(), findings.size())) return;
    if (movesCursor) editor.goToLine(findings[list->currentRow()].line);
    panes.showFinding(findings[list->currentRow()]);
  };
  QObject::connect(list, &QListWidget::clicked, list, [show] { show(true); });
  QObject::connect(list, &QListWidget::activated, list, [show] { show(true); });
  QObject::connect(&state, &LabState::changed, status,
                   [&state, status] { status->setText(toQt(statusText(state))); });
  QObject::connect(&state, &LabState::reported, list, [&state, list, show] {
    list->clear();
    if (!state.report()) return;
    for (const Finding& finding : state.report()->findings())
      list->addItem(QString("Line %1, %2. %3")
                        .arg(QString::number(finding.line), toQt(finding.kindName()), toQt(finding.message)));
    list->setCurrentRow(0);
    show(false);
    if (const std::string& printed = state.report()->checks.at(0).printed; !printed.empty())
      list->addItem("It printed:\n" + toQt(trimmed(printed)));
  });
  return cardOf({status, list}, list);
}

QWidget* makeCountsPanel(CodeEditor& editor, const LabPanes& panes) {
  auto* table = new TableList("counts");
  QLabel* note = makeParagraph("countsNote", 1, "muted");
  QObject::connect(table, &QTreeWidget::itemClicked, table,
                   [&editor](const QTreeWidgetItem* row) { editor.goToLine(row->text(0).toInt()); });
  QObject::connect(&panes, &LabPanes::changed, table, [&panes, table, note] {
    const bool counted = panes.shown().trial && !panes.shown().trial->lines.empty();
    table->setTable(counted ? countsTable(*panes.shown().trial) : Table{{""}});
    note->setText(counted ? "Counted by the simulator at the size on show. A request is one load or store by "
                            "a warp. Counts are not times."
                          : "The simulator counts these for each line, once the kernel has run.");
  });
  return cardOf({table, note}, table);
}

QWidget* makeWarpPanel(const LabPanes& panes) {
  QLabel* text = makeParagraph("warpText", 2);
  auto* diagram = new SectorDiagram;
  diagram->setObjectName("warpDiagram");
  auto* holder = new QFrame;
  holder->setProperty("role", "side");
  auto* column = new QVBoxLayout(holder);
  column->setContentsMargins({});
  column->addWidget(diagram);
  column->addStretch();
  QObject::connect(&panes, &LabPanes::changed, text, [&panes, text, diagram] {
    const std::optional<std::uint32_t> thread = panes.thread();
    const std::vector<WarpAccess> accesses =
        thread ? panes.shown().accessesOf(*thread) : std::vector<WarpAccess>();
    text->setText(toQt(warpText(panes, accesses)).simplified());
    diagram->setAccesses(accesses);
  });
  QScrollArea* scrolling = makeScrolling(holder);
  return cardOf({text, scrolling}, scrolling);
}

QWidget* makeLabTimingPanel(const LabState& state, const Machine& machine) {
  auto* card = new TimingCard;
  QLabel* reason = makeParagraph("noTimes", 1, "muted");
  reason->setAlignment(Qt::AlignCenter);
  reason->setText(machine.gpu.usable()
                      ? "Once your kernel is right, it is timed on the GPU beside the textbook's, a tuned "
                        "one and a plain copy."
                      : "There are no times without a GPU: the simulator only counts. See Counts and Warp.");
  auto* pages = new QStackedWidget;
  pages->addWidget(cardOf({reason}, reason));
  pages->addWidget(card);
  QObject::connect(&state, &LabState::reported, card, [&state, card, pages] {
    const LabReport report = state.report() ? *state.report() : LabReport();
    pages->setCurrentIndex(report.sides.empty() ? 0 : 1);
    const auto settingsOf = [&](std::size_t) { return report.job.exercise->timedSize.text(); };
    std::vector<std::string> sentences = speedupSentences(report);
    // The transfers are the same for every side, so the ratio of the totals says little.
    if (!sentences.empty()) sentences = {"With " + settingsOf(0) + ". " + sentences.back()};
    card->setTimings(timingRowsOf(report, false, settingsOf), sentences);
  });
  return pages;
}

}  // namespace voxelscope
