#include "app/gui/normals/results/scaling_panel.hpp"

#include "core/base/text.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QLabel>
#include <QPushButton>

namespace voxelscope {
namespace {

Chart chartOf(const Scaling& scaling, const NormalsBackends& backends) {
  Chart chart{{"input points", [](double points) { return formatCount(std::llround(points)); }},
              {"total time, host input to host result", formatDuration}};
  if (const auto from = crossover(scaling)) chart.marker = static_cast<double>(*from);
  const std::vector<std::string> names = backends.names();
  for (const ScalingSeries& times : scaling.series) {
    ChartSeries& series = chart.series.emplace_back(ChartSeries{
        toQt(times.backend), seriesColour(std::ranges::find(names, times.backend) - names.begin())});
    for (std::size_t i = 0; i < times.totalMs.size(); ++i) {
      series.points.push_back({static_cast<double>(scaling.sizes[i]), times.totalMs[i],
                               toQt(times.backend + ": " + formatDuration(times.totalMs[i]) + " for " +
                                    formatCount(scaling.sizes[i], "point"))});
    }
  }
  return chart;
}

std::string textOf(const Scaling& scaling) {
  std::string text = scalingVerdict(scaling) + "\n\nOf " + nameOfFiles(scaling.inputs) + " at " +
                     joined(settingPhrases(scaling.settings, scaling.unit), ", ") + ", on " +
                     scaling.machine.summary() + ".";
  std::vector<std::string> stopped;
  for (const ScalingSeries& series : scaling.series) {
    if (!series.stopped.empty()) stopped.push_back(series.backend);
  }
  return stopped.empty() ? text : text + " Stopped early: " + joined(stopped, ", ") + ".";
}

}  // namespace

QWidget* makeScalingPanel(const NormalsState& state, Sweeper& sweeper) {
  QPushButton* measure =
      makeButton("Measure", "measureSizes", "Time every available backend at side A's settings");
  QLabel* text = makeParagraph("scalingVerdict");
  text->setFixedWidth(250);
  auto* chart = new XyChart;
  chart->setObjectName("scalingChart");
  auto* column = new QVBoxLayout;
  column->addWidget(measure, 0, Qt::AlignLeft);
  column->addWidget(text, 1);
  QFrame* card = makeCard();
  auto* row = new QHBoxLayout(card);
  row->setSpacing(16);
  row->addLayout(column);
  row->addWidget(chart, 1);

  const auto show = [=, &state, &sweeper] {
    const auto& scaling = sweeper.scaling();
    chart->setChart(scaling ? chartOf(*scaling, state.backends()) : Chart());
    text->setText(scaling ? toQt(textOf(*scaling))
                          : "Times every backend on ever larger parts of this cloud, cut around its middle, "
                            "to show from what size the GPU pays for its transfers.");
    QStringList reasons;
    for (const ScalingSeries& series : scaling ? scaling->series : std::vector<ScalingSeries>()) {
      if (!series.stopped.empty()) reasons << toQt(series.backend + ": " + series.stopped + ".");
    }
    text->setToolTip(reasons.isEmpty() ? QString() : plainTooltip(reasons.join('\n')));
  };
  QObject::connect(measure, &QPushButton::clicked, &sweeper, &Sweeper::startScaling);
  QObject::connect(&sweeper, &Sweeper::scalingChanged, card, show);
  show();
  return card;
}

}  // namespace voxelscope
