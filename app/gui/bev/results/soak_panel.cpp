#include "app/gui/bev/results/result_panels.hpp"
#include "core/base/text.hpp"
#include "core/bev/report/text.hpp"
#include "core/display/colour_scale.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace voxelscope {
namespace {

std::string wholeNumber(double value) {
  return formatNumber(value);
}

Chart latencyChart(const Soak& soak) {
  constexpr std::size_t kBins = 36;
  const auto [fastest, slowest] = std::ranges::minmax(soak.latenciesMs);
  const ColourScale bins{.min = fastest, .max = slowest * 1.001, .logarithmic = true};
  std::array<std::size_t, kBins> counts{};
  for (const double ms : soak.latenciesMs)
    ++counts.at(std::min(kBins - 1, static_cast<std::size_t>(bins.position(ms) * kBins)));
  ChartSeries bars{{}, seriesColour(0), ChartSeries::Style::Bars};
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    const double ms = bins.valueAt((static_cast<double>(bin) + 0.5) / kBins);
    bars.points.push_back({ms, static_cast<double>(counts[bin]),
                           toQt(formatCount(counts[bin], "frame") + " near " + formatDuration(ms))});
  }
  return {{"latency, host to host", formatDuration}, {"frames", wholeNumber, false, true}, {std::move(bars)}};
}

Chart memoryChart(const BevRun& run, const Soak& soak) {
  ChartSeries line{{}, seriesColour(2), ChartSeries::Style::Trace};
  for (const std::size_t bytes : soak.memoryBytes)
    line.points.push_back({static_cast<double>(line.points.size() + 1), static_cast<double>(bytes) / 1e6,
                           toQt(formatBytes(bytes))});
  return {{"frame", wholeNumber, false},
          {run.threads == 0 ? "MB in use on the GPU" : "MB in use by this process", wholeNumber, false, true},
          {std::move(line)}};
}

}  // namespace

QWidget* makeSoakPanel(BevState& state) {
  QFrame* card = makeCard();
  QPushButton* start =
      makeButton(toQt("Run " + formatCount(BevState::kSoakFrames, "frame")), "soak",
                 "Run side A on this frame again and again, recording each latency and the memory in use");
  auto* charts = new QWidget;
  auto* row = new QHBoxLayout(charts);
  row->setContentsMargins({});
  const std::array views{new XyChart, new XyChart};
  views[0]->setObjectName("latency");
  views[1]->setObjectName("memory");
  for (XyChart* view : views) row->addWidget(view);
  QLabel* words = makeParagraph("soakText", 2);
  layOutCard(*card, "Side A, frame after frame", {start}, charts, {words});

  QObject::connect(start, &QPushButton::clicked, &state, &BevState::soak);
  QObject::connect(&state, &BevState::stateChanged, card, [&state, start, views, words] {
    const BevRun* run = state.report() ? state.report()->run(0) : nullptr;
    start->setEnabled(state.report() && !state.report()->sides[0].side.isFile());
    if (run != nullptr && run->soak) {
      views[0]->setChart(latencyChart(*run->soak));
      views[1]->setChart(memoryChart(*run, *run->soak));
      return words->setText(toQt(joined(soakText(*run), "\n")));
    }
    for (XyChart* view : views) view->setChart({});
    words->setText(state.soaking() ? "Soaking. The charts appear after the last frame."
                                   : "A soak shows how the latency is spread, and whether memory grows.");
  });
  return card;
}

}  // namespace voxelscope
