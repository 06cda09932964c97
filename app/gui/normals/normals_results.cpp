#include "app/gui/normals/normals_results.hpp"

#include "core/base/text.hpp"
#include "widgets/charts/histogram_chart.hpp"
#include "widgets/charts/timing_chart.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>
#include <QCheckBox>

namespace voxelscope {
namespace {

QFrame* makeCard(const QString& title, QWidget* corner, QWidget* chart,
                 std::initializer_list<QWidget*> below) {
  auto* card = new QFrame;
  card->setProperty("role", "card");
  card->setSizePolicy(QSizePolicy::Ignored,
                      QSizePolicy::Preferred);  // Widths stay put as the figures change.
  auto* header = new QHBoxLayout;
  header->addWidget(makeLabel(title, "title"), 1);
  header->addWidget(corner);
  auto* layout = new QVBoxLayout(card);
  layout->setContentsMargins(10, 7, 10, 7);
  layout->setSpacing(4);
  layout->addLayout(header);
  layout->addWidget(chart, 1);
  for (QWidget* widget : below) layout->addWidget(widget);
  return card;
}

/// Two lines tall even when empty, so that nothing jumps as results come in.
void prepareFootnote(QLabel* label, const QString& name) {
  label->setObjectName(name);
  label->setWordWrap(true);
  label->setAlignment(Qt::AlignTop);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setMinimumHeight(2 * label->fontMetrics().lineSpacing());
}

QString ratios(const NormalsRun& run, const NormalsRun& b) {
  QStringList parts;
  for (const Speedup& speedup : speedups(run, b)) parts << toQt(formatNumber(speedup.ratio, 2) + "×");
  return parts.join(" / ");
}

}  // namespace

NormalsResults::NormalsResults(const NormalsSession& session)
    : m_session(session),
      m_timings(new TimingChart),
      m_speedups(makeLabel()),
      m_histogram(new HistogramChart),
      m_angles(new TableLabel),
      m_counts(makeLabel()) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(6);
  row->addWidget(makeTimingCard(), 53);
  row->addWidget(makeErrorCard(), 47);
  connect(&session, &NormalsSession::stateChanged, this, [this] {
    showTimings();
    showErrors();
  });
}

QWidget* NormalsResults::makeTimingCard() {
  m_timings->setObjectName("timings");
  m_timings->setToolTip(
      "<p><b>total</b>: median wall clock from host input to host result. <b>spread</b>: its interquartile "
      "range over its "
      "median. <b>device</b>: GPU work alone. <b>speed-up on B</b>: by total, then by device time.</p>"
      "<p>A GPU's stages are a separate pass with pinned copies, so they need not add up to its total. "
      "Point at a row for all its figures.</p>");
  prepareFootnote(m_speedups, "speedups");
  auto* common = new QCheckBox("One time scale");
  common->setToolTip("Draw all bars to the same scale");
  connect(common, &QCheckBox::toggled, this, [this](bool on) { m_timings->setCommonScale(on); });
  return makeCard("Where the time goes", common, m_timings, {m_speedups});
}

QWidget* NormalsResults::makeErrorCard() {
  m_histogram->setObjectName("histogram");
  m_angles->setObjectName("angles");
  m_angles->setToolTip(
      "<p><b>all</b>: matched voxels with a normal on both sides. <b>stable</b>: those whose direction can "
      "be trusted on both "
      "sides. <b>same neighbours</b>: those for which both sides used the same centroids.</p>");
  prepareFootnote(m_counts, "counts");
  m_counts->setToolTip(
      "<p>Voxels are matched by cell. A <b>sign flip</b> is a pair of normals on opposite sides of the "
      "surface. A <b>tied pair</b> "
      "is two centroids one radius apart, where rounding decides whether they are neighbours.</p>");
  return makeCard("Angle between A's and B's normals", makeLabel("sign ignored; log axes", "muted"),
                  m_histogram, {m_angles, m_counts});
}

void NormalsResults::setHistogram(const Histogram& histogram) {
  if (m_session.report() && m_session.report()->comparison) m_histogram->setHistogram(histogram);
}

void NormalsResults::showTimings() {
  const auto& report = m_session.report();
  const std::vector<std::string>& names = m_session.requested();
  const auto runOf = [&](std::size_t i) -> const NormalsRun* {
    if (!report) return nullptr;
    // A backend can be on both sides.
    return i == 1 && names[0] == names[1] ? (report->runs.size() > 1 ? &report->runs[1] : nullptr)
                                          : report->runOf(names[i]);
  };

  std::vector<TimingRow> rows;
  for (std::size_t i = 0; i < names.size(); ++i) {
    TimingRow& row = rows.emplace_back(TimingRow{i < 2 ? QString("AB"[i]) : QString(), toQt(names[i])});
    row.status = m_session.jobs().busy() && !m_session.loading() ? "Waiting to be timed…" : "Not timed";
    if (const Refusal* refusal = report ? report->refusalOf(names[i]) : nullptr)
      row.status = toQt("Not timed: " + refusal->reason);
    const NormalsRun* run = runOf(i);
    if (run == nullptr) continue;
    row.processor = toQt(processorOf(*run));
    row.timings = run->timings;
    row.firstCallMs = run->firstCallMs;
    if (const NormalsRun* b = runOf(1); names.size() > 2 && i != 1 && b != nullptr)
      row.speedup = ratios(*run, *b);
  }
  m_timings->setRows(std::move(rows));

  std::vector<std::string> sentences;
  if (report && report->comparison) {
    for (const Speedup& speedup : speedups(report->runs[0], report->runs[1]))
      sentences.push_back(speedup.sentence());
  }
  m_speedups->setText(toQt(joined(sentences, "\n")));
}

void NormalsResults::showErrors() {
  const auto& report = m_session.report();
  const bool current = report && report->comparison;
  m_angles->setTable(current ? angleTable(*report->comparison) : Table());
  if (!current) m_histogram->setHistogram({});
  const bool coming =
      m_session.jobs().busy() && !m_session.loading() && (!report || report->refusals.empty());
  m_counts->setText(current ? toQt(joined(comparisonCounts(*report->comparison), " "))
                            : (coming ? "Waiting for both sides…" : "No comparison."));
}

}  // namespace voxelscope
