#include "app/gui/bev/results/result_panels.hpp"
#include "core/base/text.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace voxelscope {
namespace {

/// Of three axes from `first`. Its axes mark whole numbers, so the score is in thousandths and shifts in
/// centimetres.
Chart chartOf(const Alignment& found, std::size_t first) {
  const auto number = [](double value) { return formatNumber(value); };
  const double scale = first == 0 ? 1 : 100;
  Chart chart{
      {first == 0 ? "turn, degrees" : "shift, cm", number, false}, {"score × 1,000", number, false}, {}, 0};
  for (std::size_t i = first; i < first + 3; ++i) {
    const Alignment::Axis& axis = found.axes.at(i);
    const QString name = toQt(kNudgeParameters.at(i).key);
    ChartSeries& line = chart.series.emplace_back(
        ChartSeries{name + (axis.suggested ? "" : "?"), seriesColour(i - first), ChartSeries::Style::Trace});
    for (std::size_t step = 0; step < axis.offsets.size(); ++step)
      line.points.push_back(
          {scale * axis.offsets[step], 1000 * axis.scores[step],
           name + " " + toQt(formatNumber(axis.offsets[step]) + ": " + formatNumber(axis.scores[step]))});
  }
  return chart;
}

class AlignmentPanel : public QFrame {
public:
  AlignmentPanel(BevState& state, BevDisplay& display) : m_state(state), m_display(display) {
    setProperty("role", "card");
    m_camera->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* charts = new QWidget;
    auto* row = new QHBoxLayout(charts);
    row->setContentsMargins({});
    m_charts[0]->setObjectName("turns");
    m_charts[1]->setObjectName("shifts");
    for (XyChart* chart : m_charts) row->addWidget(chart);
    layOutCard(*this, "Against the LiDAR", {m_camera, m_check, m_pool, m_apply}, charts, {m_words});
    connect(m_camera, &QComboBox::activated, &display,
            [&display](int camera) { display.choose(&BevChoices::camera, camera); });
    connect(m_check, &QPushButton::clicked, &state, [&state] { state.checkAlignment(false); });
    connect(m_pool, &QPushButton::clicked, &state, [&state] { state.checkAlignment(true); });
    connect(m_apply, &QPushButton::clicked, this,
            [this] { m_state.applyCorrection(m_display.choices().camera); });
    connect(&state, &BevState::stateChanged, this, &AlignmentPanel::showReport);
    connect(&display, &BevDisplay::changed, this, &AlignmentPanel::showReport);
  }

private:
  void showReport() {
    if (!m_state.report()) return;
    const BevReport& report = *m_state.report();
    const Rig& rig = *report.input.rig;
    const std::size_t camera = m_display.choices().camera;
    m_camera->clear();
    for (const Camera& each : rig.cameras) m_camera->addItem(toQt(each.name));
    m_camera->setCurrentIndex(static_cast<int>(camera));
    m_check->setEnabled(!rig.cameras.empty());
    m_pool->setVisible(!rig.cameras.empty() && rig.sweep && rig.sweep->sources.at(0).place);
    const Alignment* found = camera < std::min(report.alignments.size(), rig.cameras.size())
                                 ? &report.alignments[camera]
                                 : nullptr;
    m_apply->setEnabled(found != nullptr && found->correction() != Nudge());
    for (std::size_t i = 0; i < m_charts.size(); ++i)
      m_charts.at(i)->setChart(found != nullptr ? chartOf(*found, 3 * i) : Chart());
    m_words->setText(found != nullptr ? toQt(found->sentence())
                                      : (m_state.checking()
                                             ? "Checking…"
                                             : "Check scores each camera by how well its image's edges meet "
                                               "those in the LiDAR's intensity, and suggests a nudge."));
  }

  BevState& m_state;
  BevDisplay& m_display;
  QComboBox* m_camera = makeChoice("scoredCamera", "The camera whose scores are shown");
  QPushButton* m_check = makeButton("Check", "checkFrame", "Score every camera on this frame");
  QPushButton* m_pool =
      makeButton("Whole drive", "checkDrive",
                 "Score the cameras over the whole drive, so that more of the six axes can be corrected");
  QPushButton* m_apply =
      makeButton("Apply", "applyCorrection", "Add the suggestion to this camera's nudge, and check again");
  std::array<XyChart*, 2> m_charts{new XyChart, new XyChart};
  QLabel* m_words = makeParagraph("alignment", 2);
};

}  // namespace

QWidget* makeAlignmentPanel(BevState& state, BevDisplay& display) {
  return new AlignmentPanel(state, display);
}

}  // namespace voxelscope
