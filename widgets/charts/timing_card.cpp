#include "widgets/charts/timing_card.hpp"

#include "core/base/text.hpp"
#include "core/report/common_text.hpp"
#include "widgets/charts/bandwidth_chart.hpp"
#include "widgets/charts/timeline_chart.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>

namespace voxelscope {
namespace {

enum View { kStages, kTimeline, kBandwidth };

QWidget* stacked(QWidget* chart, QWidget* figures, QWidget* words) {
  auto* page = new QWidget;
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins({});
  column->setSpacing(3);
  column->addWidget(chart, 1);
  if (figures != nullptr) column->addWidget(figures);
  column->addWidget(words);
  return page;
}

}  // namespace

TimingCard::TimingCard(QWidget* figures)
    : m_views(new QTabBar),
      m_chart(new TimingChart),
      m_timeline(new TimelineChart),
      m_bandwidth(new BandwidthChart),
      m_sentences(makeParagraph("speedups", 2)),
      m_verdict(makeParagraph("timingVerdict", 2)),
      m_disturbances(makeParagraph("disturbances", 1)) {
  m_disturbances->hide();
  m_chart->setObjectName("timings");
  m_timeline->setObjectName("timeline");
  m_bandwidth->setObjectName("bandwidth");
  m_chart->setToolTip(
      "<p><b>total</b>: median wall clock from host input to host result. <b>spread</b>: its interquartile "
      "range over its median. <b>device</b>: GPU work alone. <b>speed-up vs B</b>: by total, then by device "
      "time.</p>"
      "<p>A GPU's stages are a separate pass with pinned copies, so they need not add up to its total. Point "
      "at a row for all its figures.</p>");
  QCheckBox* common = makeCheck("One time scale", "commonScale",
                                "Draw all sides to the same scale. Turn it off to read a fast side's stages");
  common->setStyleSheet("margin-left: 10px");
  connect(common, &QCheckBox::toggled, this, [this](bool on) {
    m_chart->setCommonScale(on);
    m_timeline->setCommonScale(on);
  });

  common->setChecked(true);

  auto* pages = new QStackedWidget;
  QWidget* stages = stacked(m_chart, figures, m_sentences);
  stages->layout()->addWidget(m_disturbances);
  pages->addWidget(stages);
  pages->addWidget(m_timeline);
  pages->addWidget(stacked(m_bandwidth, nullptr, m_verdict));
  m_views->setObjectName("timingView");
  m_views->setUsesScrollButtons(false);
  for (const auto& [title, tooltip] :
       {std::pair("Stages", "The median time of each stage"),
        {"Timeline", "When each step of one run began and ended"},
        {"Bandwidth", "Bytes a second against what this machine can move, and what to work on"}})
    m_views->setTabToolTip(m_views->addTab(title), tooltip);
  connect(m_views, &QTabBar::currentChanged, pages, [pages, common](int view) {
    pages->setCurrentIndex(view);
    common->setEnabled(view != kBandwidth);
  });
  layOutCard(*this, "Where the time goes", {m_views, common}, pages, {});
}

QFrame* TimingCard::splitOffBandwidth() {
  m_views->removeTab(kBandwidth);
  m_views->setCurrentIndex(kTimeline);
  QFrame* card = makeCard();
  layOutCard(*card, "Bandwidth and verdict", {}, m_bandwidth, {m_verdict});
  return card;
}

void TimingCard::setTimings(std::vector<TimingRow> rows, const std::vector<std::string>& sentences) {
  m_timeline->setRows(rows);
  m_bandwidth->setRows(rows);
  m_verdict->setText(toQt(verdictText(rows)));
  std::vector<std::string> lines;
  for (const auto& [backend, timings] : timedSides(rows)) {
    if (const std::string disturbance = disturbanceOf(timings); !disturbance.empty())
      lines.push_back(joined({backend, disturbance}, ": "));
  }
  m_disturbances->setText(toQt(joined(lines, "\n")));
  m_disturbances->setVisible(!lines.empty());
  m_sentences->setText(toQt(joined(sentences, "\n")));
  // With more rows its room is kept, so that the bars do not jump when the speed-ups come.
  m_sentences->setVisible(rows.size() > 1 || !sentences.empty());
  m_chart->setRows(std::move(rows));
}

TimingRow untimedRow(std::size_t side, const std::string& backend, bool answering,
                     const std::string& whyNever) {
  TimingRow row{toQt(sideLetter(side)), toQt(backend)};
  row.status = answering ? "Waiting to be timed…" : "Not timed";
  if (!whyNever.empty()) row.status = toQt("Not timed: " + whyNever);
  return row;
}

QString ratiosText(const std::vector<Speedup>& speedups) {
  QStringList ratios;
  for (const Speedup& speedup : speedups) ratios << toQt(formatNumber(speedup.ratio, 2) + "×");
  return ratios.join(" / ");
}

std::vector<NamedTimings> timedSides(const std::vector<TimingRow>& rows) {
  std::vector<NamedTimings> sides;
  for (const TimingRow& row : rows) {
    if (!row.side.isEmpty() && row.timings) sides.push_back({row.backend.toStdString(), *row.timings});
  }
  return sides;
}

std::string verdictText(const std::vector<TimingRow>& rows) {
  if (timedSides(rows).empty()) return {};
  std::vector<NamedTimings> alike;
  for (const TimingRow& row : rows) {
    if (row.timings && row.sameWorkAsA) alike.push_back({row.backend.toStdString(), *row.timings});
  }
  std::vector<std::string> sentences = verdictOf(alike);
  if (sentences.empty()) sentences = verdictOf(std::vector{timedSides(rows).back()});
  return sentences.empty() ? "Nothing ran on a GPU, so there are no transfers to weigh against computing."
                           : joined(sentences, "\n");
}

}  // namespace voxelscope
