#include "app/gui/normals/results/comparison_panel.hpp"

#include "app/gui/shell/timing_rows.hpp"
#include "core/base/text.hpp"
#include "core/normals/display/voxel_layers.hpp"
#include "core/normals/report/tables.hpp"
#include "widgets/charts/histogram_chart.hpp"
#include "widgets/charts/timing_card.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QScrollArea>
#include <QToolButton>

namespace voxelscope {

ComparisonPanel::ComparisonPanel(const NormalsState& state, ViewState& view)
    : m_state(state),
      m_view(view),
      m_timings(new TimingCard),
      m_hint(new ElidedLabel(Qt::ElideRight, "muted")),
      m_unlight(makeToolButton("close", "unlight", "Show every voxel again")),
      m_histogram(new HistogramChart),
      m_angles(new TableLabel),
      m_counts(makeParagraph("counts", 2)) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(6);
  row->addWidget(m_timings, 50);
  row->addWidget(makeErrorCard(), 50);
  connect(&state, &NormalsState::stateChanged, this, [this] {
    showTimings();
    showErrors();
  });
  connect(&view, &ViewState::choicesChanged, this, &ComparisonPanel::showHighlight);
}

QWidget* ComparisonPanel::makeErrorCard() {
  m_histogram->setObjectName("histogram");
  m_hint->setObjectName("highlight");
  m_unlight->setIconSize({11, 11});
  m_unlight->setFixedSize(17, 17);
  m_angles->setObjectName("angles");
  m_angles->setSpareColumns({5, 3, 1});  // P99, the median and the count.
  m_angles->setMinimumWidth(1);
  m_histogram->setMinimumHeight(50);
  m_angles->setToolTip(
      "<p><b>all</b>: matched voxels with a normal on both sides. <b>stable</b>: those whose direction can "
      "be trusted on both sides. <b>same neighbours</b>: those for which both sides used the same "
      "centroids.</p>");
  m_counts->setToolTip(
      "<p>Equal grids are matched by cell, and others by nearest centroid. A <b>sign flip</b> is a pair of "
      "normals on opposite sides of the surface. A <b>tied pair</b> is two centroids where rounding decides "
      "whether they are neighbours.</p>");
  connect(m_histogram, &HistogramChart::highlighted, this,
          [this](std::optional<AngleRange> range) { m_view.choose(&DisplayChoices::highlight, range); });
  connect(m_unlight, &QToolButton::triggered, this,
          [this] { m_view.choose(&DisplayChoices::highlight, std::nullopt); });
  showHighlight();
  QFrame* card = makeCard();
  auto* figures = new QFrame;
  figures->setProperty("role", "side");
  auto* column = new QVBoxLayout(figures);
  column->setContentsMargins({});
  column->setSpacing(3);
  column->addWidget(m_histogram, 1);
  column->addWidget(m_angles);
  column->addWidget(m_counts);
  layOutCard(*card, "Angle from A to B, sign ignored", {m_hint, m_unlight}, makeScrolling(figures), {});
  m_title = dynamic_cast<ElidedLabel*>(card->layout()->itemAt(0)->layout()->itemAt(0)->widget());
  return card;
}

void ComparisonPanel::setHistogram(const Histogram& histogram) {
  if (m_state.report()->comparison || !m_state.report()->has(1)) m_histogram->setHistogram(histogram);
}

const Histogram& ComparisonPanel::histogram() const {
  return m_histogram->histogram();
}

void ComparisonPanel::showTimings() {
  const NormalsReport& report = *m_state.report();
  std::vector<TimingRow> rows =
      timingRowsOf(report, m_state.answering(), [&](std::size_t side) { return settingsText(report, side); });
  for (std::size_t side = 0, next = 0; side < report.sides.size(); ++side) {
    if (!report.has(side)) continue;
    const auto& [source, run, refusal] = report.sides[side];
    TimingRow& row = rows.at(next++);
    row.sameWorkAsA = side == 0 || (source.settings == report.sides[0].side.settings && !report.follower());
    if (source.isProgram() && !run)
      row.status = refusal.empty() ? (m_state.answering() ? "Running…" : "Not run") : "It gave no result";
    if (run && run->program) row.status = toQt("Its " + run->program->text());
  }
  std::vector<std::string> sentences = speedupSentences(report);
  if (const auto follower = report.follower(); follower && report.totalMs(0) > 0 && report.totalMs(1) > 0)
    sentences.push_back("No speed-up is given: " + sideLetter(*follower) +
                        " starts from the other side's centroids, and so does less.");
  if (report.comparison && (report.run(0)->program || report.run(1)->program))
    sentences.emplace_back(
        "No speed-up is given: a program's time includes its start-up and its files, and the times that it "
        "prints were not measured here.");
  m_timings->setTimings(std::move(rows), sentences);
}

void ComparisonPanel::showErrors() {
  const NormalsReport& report = *m_state.report();
  m_angles->setTable(report.comparison ? angleTable(*report.comparison) : Table());
  const bool estimates = report.has(0) && !report.has(1);
  if (!report.comparison && !estimates) m_histogram->setHistogram({});
  m_title->setFullText(estimates ? "Estimated error of A" : "Angle from A to B, sign ignored");
  m_histogram->setEnabled(!estimates);
  m_hint->setVisible(!estimates);
  const bool coming =
      m_state.answering() && std::ranges::all_of(report.sides, &std::string::empty, &NormalsOutcome::refusal);
  m_counts->setText(report.comparison ? toQt(joined(comparisonCounts(report), " "))
                                      : (coming ? "Waiting for both sides…" : "No comparison."));
  if (estimates)
    m_counts->setText(
        "This is an estimate from each neighbourhood's shape. To measure the error, choose a mesh, stored "
        "normals or another backend as side B.");
  showHighlight();
}

void ComparisonPanel::showHighlight() {
  const auto& range = m_view.choices().highlight;
  const auto& comparison = m_state.report()->comparison;
  m_histogram->setHighlight(range);
  m_unlight->setVisible(range.has_value());
  m_hint->setFullText(range && comparison ? toQt(formatCount(countWithin(*comparison, *range), "voxel") +
                                                 " " + rangeText(*range))
                                          : "log axes; drag to highlight");
}

}  // namespace voxelscope
