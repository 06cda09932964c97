#include "app/gui/bev/results/result_panels.hpp"
#include "app/gui/shell/patience.hpp"
#include "core/base/text.hpp"
#include "core/bev/report/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QScrollArea>

namespace voxelscope {
namespace {

Table countsOf(const BevDifference& d) {
  return {{"", "count", "of"},
          {"values that differ", formatCount(d.differingValues), formatCount(d.values)},
          {"cells that differ", formatCount(d.differingCells), formatCount(d.byCell.size())},
          {"by more than rounding", formatCount(d.cellsThatAre(BevDifference::Verdict::Off)),
           formatCount(d.usedCells)},
          {"cells filled only in A", formatCount(d.filledOnlyInA)},
          {"cells filled only in B", formatCount(d.filledOnlyInB)},
          {"values not finite on one side", formatCount(d.nonFiniteMismatches)}};
}

std::string verdictOf(const BevReport& report) {
  const BevDifference& d = *report.difference;
  const std::string sides = "A is " + report.label(0) + " and B is " + report.label(1) + ". ";
  if (d.differingValues == 0) return sides + "Every value is equal.";
  return sides + agreementText(d) + " The largest |A − B| is " + formatNumber(d.largest) +
         ", and the mean over all values " + formatNumber(d.mean) + ".";
}

}  // namespace

QWidget* makeDifferencePanel(const BevState& state) {
  QFrame* card = makeCard("differences");
  auto* counts = new TableLabel;
  counts->setMaximumWidth(420);
  QLabel* verdict = makeParagraph("verdict");
  QLabel* causes = makeParagraph("diagnosis", 1, "title");
  auto* content = new QWidget;
  content->setProperty("role", "side");
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins({});
  for (QWidget* part : std::initializer_list<QWidget*>{causes, verdict, counts}) column->addWidget(part);
  column->addStretch();
  layOutCard(*card, "How the maps differ", {}, makeScrolling(content), {});
  QObject::connect(&state, &BevState::stateChanged, card, [&state, counts, verdict, causes] {
    const BevReportPtr& report = state.report();
    const bool compared = report && report->difference;
    causes->setText(compared ? toQt(joined(diagnosisSentences(*report), "\n")) : "");
    causes->setVisible(!causes->text().isEmpty());
    counts->setTable(compared ? countsOf(*report->difference) : Table());
    verdict->setText(compared ? toQt(verdictOf(*report)) : noComparisonMessage(state));
  });
  return card;
}

}  // namespace voxelscope
