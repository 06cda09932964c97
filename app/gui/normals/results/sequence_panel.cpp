#include "app/gui/normals/results/sequence_panel.hpp"

#include "core/base/text.hpp"
#include "core/normals/report/tables.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/icons.hpp"
#include "widgets/theme/theme.hpp"

#include <QSlider>
#include <QToolButton>

namespace voxelscope {
namespace {

std::string fileName(const Sequence::Frame& frame) {
  return frame.path.substr(frame.path.rfind('/') + 1);
}

Chart chartOf(const Sequence& sequence, const NormalsReport& report) {
  Chart chart{{"frame", [](double frame) { return formatNumber(frame); }, false},
              {"total time, host input to host result; reading the file is left out", formatDuration},
              {},
              static_cast<double>(sequence.current + 1),
              "Play the sequence to time its frames."};
  for (std::size_t side = 0; side < 2 && report.has(side); ++side) {
    ChartSeries series{toQt(sideLetter(side) + ": " + report.label(side)), seriesColour(side)};
    for (std::size_t i = 0; i < sequence.frames.size(); ++i) {
      const Sequence::Frame& frame = sequence.frames[i];
      const double ms = frame.totalMs[side];
      series.points.push_back({static_cast<double>(i + 1), ms,
                               std::isnan(ms) ? QString()
                                              : toQt(fileName(frame) + ": " + formatDuration(ms) + ", " +
                                                     formatCount(frame.voxels, "voxel") + " in A"),
                               i});
    }
    if (report.sides[side].side.kind == Side::Kind::Backend) chart.series.push_back(std::move(series));
  }
  return chart;
}

}  // namespace

QWidget* makeTimeline(const NormalsState& state, SequencePlayer& player) {
  QFrame* bar = makeCard("timeline");
  QToolButton* previous = makeToolButton("previous", "previousFrame", "The frame before", QKeySequence(","));
  QToolButton* play = makeToolButton("run", "play", "Play or pause", QKeySequence("P"));
  QToolButton* next = makeToolButton("next", "nextFrame", "The next frame", QKeySequence("."));
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setToolTip("Go to a frame; the settings and the camera stay");
  slider->setMinimumHeight(18);
  auto* label = new ElidedLabel(Qt::ElideMiddle);
  label->setObjectName("frame");
  label->setFixedWidth(290);
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins(6, 2, 10, 2);
  for (QWidget* part : std::initializer_list<QWidget*>{previous, play, next, slider, label})
    row->addWidget(part);

  QObject::connect(previous, &QToolButton::triggered, slider,
                   [slider] { slider->setValue(slider->value() - 1); });
  QObject::connect(next, &QToolButton::triggered, slider,
                   [slider] { slider->setValue(slider->value() + 1); });
  QObject::connect(play, &QToolButton::triggered, &player,
                   [&player] { player.setPlaying(!player.playing()); });
  QObject::connect(slider, &QSlider::valueChanged, &player,
                   [&player](int frame) { player.showFrame(frame); });
  QObject::connect(&player, &SequencePlayer::changed, bar, [=, &state, &player] {
    const auto& sequence = player.sequence();
    bar->setVisible(sequence.has_value());
    if (!sequence) return;
    const QSignalBlocker quiet(slider);
    slider->setRange(0, static_cast<int>(sequence->frames.size()) - 1);
    slider->setValue(static_cast<int>(sequence->current));
    play->defaultAction()->setIcon(icon(player.playing() ? "pause" : "run"));
    const Sequence::Frame& frame = sequence->frames[sequence->current];
    const bool shown = state.loading() || state.input().cloud->sources.front().name == frame.path;
    label->setFullText(toQt("Frame " + formatCount(sequence->current + 1) +
                            (shown ? " of " + formatCount(sequence->frames.size()) + ": " + fileName(frame)
                                   : " did not load; showing " + state.input().cloud->name())));
  });
  bar->hide();
  return bar;
}

QWidget* makeSequencePlot(const NormalsState& state, SequencePlayer& player) {
  QFrame* card = makeCard();
  auto* chart = new XyChart;
  chart->setObjectName("frameTimes");
  (new QVBoxLayout(card))->addWidget(chart);
  QObject::connect(chart, &XyChart::chosen, &player, &SequencePlayer::showFrame);
  QObject::connect(&player, &SequencePlayer::changed, chart, [chart, &state, &player] {
    if (const auto& sequence = player.sequence()) chart->setChart(chartOf(*sequence, *state.report()));
  });
  return card;
}

}  // namespace voxelscope
