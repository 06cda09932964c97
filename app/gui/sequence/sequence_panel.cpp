#include "app/gui/sequence/sequence_panel.hpp"

#include "core/base/text.hpp"
#include "core/report/common_text.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/table_list.hpp"
#include "widgets/theme/icons.hpp"
#include "widgets/theme/theme.hpp"

#include <QHeaderView>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>

namespace voxelscope {
namespace {

std::string timelineText(const Sequence& sequence, std::size_t wanted) {
  const std::string number = std::to_string(sequence.numberOf(wanted));
  if (!sequence.frames[wanted].refusal.empty())
    return "Frame " + number + " did not load; showing frame " +
           std::to_string(sequence.numberOf(sequence.current));
  const std::string& name = sequence.frames[wanted].name;
  return "Frame " + number + " (" + std::to_string(sequence.numberOf(0)) + " to " +
         std::to_string(sequence.numberOf(sequence.frames.size() - 1)) + ")" +
         (name.ends_with(", frame " + number) ? "" : ": " + nameOfFiles({name}));
}

/// The axis marks whole numbers, which a share would not have.
double plotted(double value, const FrameFigure& figure) {
  return figure.unit == FrameFigure::Unit::Share ? 100 * value : value;
}

ChartSeries lineOf(const Sequence& sequence, const FrameSeries& series, const std::string& name,
                   std::size_t colour) {
  ChartSeries line{toQt(name), seriesColour(colour)};
  for (std::size_t i = 0; i < series.values.size(); ++i) {
    const double value = series.values[i];
    const std::size_t number = sequence.numberOf(i);
    line.points.push_back({static_cast<double>(number), plotted(value, series.figure),
                           std::isnan(value)
                               ? QString()
                               : toQt("Frame " + std::to_string(number) + ": " + series.figure.text(value)),
                           i});
  }
  return line;
}

class SequencePlot : public QFrame {
public:
  explicit SequencePlot(SequencePlayer& player)
      : m_player(player),
        m_chart(new XyChart),
        m_summary(new TableList("frameFigures")),
        m_worst(makeButton("Go to the worst frame", "worstFrame",
                           "The worst of the frames measured so far, by the plotted value")),
        m_count(makeLabel({}, "muted")) {
    setProperty("role", "card");
    m_chart->setObjectName("frameChart");
    m_count->setObjectName("framesMeasured");
    m_summary->setToolTip("Click a figure to plot it");
    m_summary->setMinimumWidth(120);
    m_summary->header()->setStretchLastSection(false);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(10, 8, 10, 6);
    grid->addWidget(m_chart, 0, 0, 2, 1);
    grid->addWidget(m_summary, 0, 1, 1, 2);
    grid->addWidget(m_count, 1, 1);
    grid->addWidget(m_worst, 1, 2);
    grid->setColumnStretch(0, 2);
    grid->setColumnStretch(1, 1);
    connect(m_chart, &XyChart::chosen, &player, &SequencePlayer::showFrame);
    connect(&player, &SequencePlayer::changed, this, &SequencePlot::refresh);
    connect(m_summary, &QTreeWidget::currentItemChanged, this, [this] {
      if (const int row = m_summary->row(); row >= 0) m_chosen = m_series.at(row).figure.key;
      showChart();
    });
    connect(m_worst, &QPushButton::clicked, this,
            [this] { m_player.showFrame(m_series.at(chosenRow()).worst().value_or(0)); });
  }

private:
  void showEvent(QShowEvent*) override { refresh(); }

  std::size_t chosenRow() const {
    const auto chosen =
        std::ranges::find(m_series, m_chosen, [](const FrameSeries& each) { return each.figure.key; });
    return chosen == m_series.end() ? 0 : chosen - m_series.begin();
  }

  void refresh() {
    const auto& sequence = m_player.sequence();
    if (!sequence || !isVisible()) return;
    m_series = sequence->allSeries();
    m_summary->setTable(sequenceSummary(*sequence));
    m_summary->setRow(static_cast<int>(chosenRow()));
    m_summary->setMinimumWidth(std::min(width() * 3 / 5, m_summary->wantedWidth()));
    m_count->setText(toQt(formatCount(sequence->times(0).statistics().count) + " of " +
                          formatCount(sequence->frames.size()) + " measured"));
    m_worst->setEnabled(!m_series.empty());
    showChart();
  }

  void showChart() {
    const Sequence& sequence = m_player.sequence().value();
    const FrameSeries series = m_series.empty() ? sequence.times(0) : m_series[chosenRow()];
    const bool timed = series.figure.key == sequence.times(0).figure.key ||
                       series.figure.key == sequence.times(1).figure.key;
    using Unit = FrameFigure::Unit;
    Chart chart{{"frame", [](double frame) { return formatNumber(frame, 9); }, false},
                {timed ? "host to host" : toQt(series.figure.label),
                 [figure = series.figure](double value) {
                   return figure.unit == Unit::Share ? formatNumber(value) + "%" : figure.text(value);
                 },
                 series.figure.unit == Unit::Milliseconds || series.figure.unit == Unit::Degrees},
                {},
                static_cast<double>(sequence.numberOf(sequence.current)),
                "Play the sequence to measure its frames."};
    for (std::size_t side = 0; timed && side < 2; ++side) {
      if (const FrameSeries times = sequence.times(side); times.worst())
        chart.series.push_back(
            lineOf(sequence, times, sideLetter(side) + ": " + m_player.labels()[side], side));
    }
    if (!timed) chart.series.push_back(lineOf(sequence, series, {}, 0));
    m_chart->setChart(std::move(chart));
  }

  SequencePlayer& m_player;
  XyChart* m_chart;
  TableList* m_summary;
  QPushButton* m_worst;
  QLabel* m_count;
  /// One for each row of the table.
  std::vector<FrameSeries> m_series;
  std::string m_chosen;
};

}  // namespace

QWidget* makeTimeline(SequencePlayer& player, const QString& chooseText,
                      const std::function<void()>& choose) {
  QFrame* bar = makeCard("timeline");
  QToolButton* previous = makeToolButton("previous", "previousFrame", "The frame before", QKeySequence(","));
  QToolButton* play = makeToolButton("run", "play", "Play or pause", QKeySequence("P"));
  QToolButton* next = makeToolButton("next", "nextFrame", "The next frame", QKeySequence("."));
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName("frameSlider");
  slider->setToolTip("Go to a frame; the settings and the camera stay");
  slider->setMinimumHeight(18);
  auto* label = new ElidedLabel(Qt::ElideMiddle);
  label->setObjectName("frameLabel");
  label->setFixedWidth(270);
  QPushButton* source = makeButton(chooseText, "frameSource", "How the frames are read, and which of them");
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins(6, 2, 6, 2);
  for (QWidget* part : std::initializer_list<QWidget*>{previous, play, next, slider, label, source})
    row->addWidget(part);

  QObject::connect(previous, &QToolButton::triggered, slider,
                   [slider] { slider->setValue(slider->value() - 1); });
  QObject::connect(next, &QToolButton::triggered, slider,
                   [slider] { slider->setValue(slider->value() + 1); });
  QObject::connect(play, &QToolButton::triggered, &player,
                   [&player] { player.setPlaying(!player.playing()); });
  QObject::connect(slider, &QSlider::valueChanged, &player,
                   [&player](int frame) { player.showFrame(frame); });
  QObject::connect(source, &QPushButton::clicked, bar, choose);
  QObject::connect(&player, &SequencePlayer::changed, bar, [=, &player] {
    const auto& sequence = player.sequence();
    bar->setVisible(sequence.has_value());
    if (!sequence) return;
    const QSignalBlocker quiet(slider);
    slider->setRange(0, static_cast<int>(sequence->frames.size()) - 1);
    slider->setValue(static_cast<int>(player.wanted()));
    play->defaultAction()->setIcon(icon(player.playing() ? "pause" : "run"));
    label->setFullText(toQt(timelineText(*sequence, player.wanted())));
  });
  bar->hide();
  return bar;
}

QWidget* makeSequencePlot(SequencePlayer& player) {
  return new SequencePlot(player);
}

}  // namespace voxelscope
