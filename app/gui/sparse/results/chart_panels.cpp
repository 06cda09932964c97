#include "app/gui/sparse/results/sparse_results.hpp"
#include "core/base/text.hpp"
#include "core/sparse/report/text.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QLabel>
#include <QPushButton>

namespace voxelscope {
namespace {

using Style = ChartSeries::Style;

/// A chart with a point for each layer that has a value above 0.
class LayerChart {
public:
  LayerChart(const SparseReport& report, const QString& title, std::function<std::string(double)> format)
      : m_report(report),
        m_chart{{"layer; 0 is the input", [](double x) { return formatNumber(x); }, false},
                {title, std::move(format)}} {}

  LayerChart& add(const QString& name, const std::function<double(std::size_t)>& valueOf, double ofInput = 0,
                  Style style = Style::Line) {
    ChartSeries series{name, seriesColour(m_chart.series.size()), style};
    if (ofInput > 0) series.points.push_back({0, ofInput, toQt("the input: " + m_chart.y.format(ofInput))});
    for (std::size_t i = 0; i < m_report.layers(); ++i) {
      if (const double value = valueOf(i); value > 0)
        series.points.push_back({static_cast<double>(i + 1), value,
                                 toQt(layerName(i, m_report.job.steps[i]) + ": " + m_chart.y.format(value)),
                                 i});
    }
    if (!series.points.empty()) m_chart.series.push_back(std::move(series));
    return *this;
  }

  Chart chart() const { return m_chart; }

private:
  const SparseReport& m_report;
  Chart m_chart;
};

Chart timeChart(const SparseReport& report) {
  LayerChart chart(report, "median time", formatDuration);
  for (std::size_t side = 0; side < 2; ++side) {
    const SparseRun* run = report.run(side);
    if (run == nullptr || run->layerTimes.empty()) continue;
    chart.add(toQt(run->backend), [run](std::size_t i) { return run->layerTimes[i].compute.median; });
    chart.add(
        "its rule books",
        [run](std::size_t i) { return run->layerTimes[i].book.value_or(Statistics()).median; }, 0,
        Style::Rings);
  }
  return chart.chart();
}

Chart errorChart(const SparseReport& report) {
  // Other sites, or a value that is not finite, are drawn as an error of 1 or more.
  const auto shown = [](double error) { return std::isfinite(error) ? error : 1; };
  const std::vector<std::optional<double>> alone = report.diagnosis.value_or(SparseDiagnosis()).alone;
  const double tolerance = report.comparedLayer() ? report.request.tolerance : 0;
  return LayerChart(report, "relative error; 1 where the sites differ", formatError)
      .add("through the net",
           [&](std::size_t i) {
             return report.difference(i) != nullptr ? shown(report.difference(i)->error()) : 0;
           })
      .add(
          "run alone", [&](std::size_t i) { return i < alone.size() ? shown(alone[i].value_or(0)) : 0; }, 0,
          Style::LargeRings)
      .add(
          "tolerance", [tolerance](std::size_t) { return tolerance; }, tolerance, Style::Trace)
      .chart();
}

Chart backwardChart(const SparseReport& report) {
  LayerChart chart(report, "median time, no layer fusion", formatDuration);
  if (const BackwardRun* run = report.backward(0))
    chart.add("forward", [run](std::size_t i) { return run->layers[i].forward.median; })
        .add("backward", [run](std::size_t i) { return run->layers[i].backward.median; });
  return chart.chart();
}

Chart chartOf(const SparseReport& report, LayerMeasure measure) {
  const auto fact = [&facts = *report.facts](auto LayerFacts::*member) {
    return [&facts, member](std::size_t i) { return static_cast<double>(facts[i].*member); };
  };
  const SparseTensor& input = *report.voxels.tensor;
  const auto sites = static_cast<double>(input.size());
  const auto budget = static_cast<double>(report.request.siteBudget);
  switch (measure) {
    case LayerMeasure::Sites:
      return LayerChart(report, "active sites", formatLarge)
          .add("sites", fact(&LayerFacts::sites), sites)
          .add(
              "grows",
              [&](std::size_t i) { return report.facts->at(i).grows ? fact(&LayerFacts::sites)(i) : 0; }, 0,
              Style::LargeRings)
          .add("in the fullest frame",
               [&](std::size_t i) {
                 return input.space.batches > 1 ? fact(&LayerFacts::sitesInFullestFrame)(i) : 0;
               })
          .add(
              "budget", [budget](std::size_t) { return budget; }, budget, Style::Trace)
          .chart();
    case LayerMeasure::Occupancy:
      return LayerChart(report, "share of the grid that is active", formatShare)
          .add({}, fact(&LayerFacts::occupancy), sites / input.space.cells())
          .chart();
    case LayerMeasure::Pairs:
      return LayerChart(report, "rule-book pairs", formatLarge).add({}, fact(&LayerFacts::pairs)).chart();
    case LayerMeasure::MultiplyAdds:
      return LayerChart(report, "multiply-adds", formatLarge)
          .add("sparse", fact(&LayerFacts::multiplyAdds))
          .add("dense", [&](std::size_t i) { return report.job.steps[i].denseMultiplyAdds(); })
          .chart();
    case LayerMeasure::Memory:
      return LayerChart(report, "bytes of float32 output and rule book", formatLarge)
          .add("sparse", fact(&LayerFacts::bytes))
          .add("dense",
               [&](std::size_t i) {
                 return report.job.steps[i].out.cells() *
                        static_cast<double>(report.job.steps[i].outChannels * sizeof(float));
               })
          .chart();
    case LayerMeasure::Error: return errorChart(report);
    case LayerMeasure::BackwardTime: return backwardChart(report);
    default: return timeChart(report);
  }
}

Chart chartOf(const OccupancySweep& sweep) {
  Chart chart{{"occupancy", formatShare},
              {"median time", formatDuration},
              {{toQt(sweep.backend + " with its rule book"), seriesColour(0)},
               {"with the book reused", seriesColour(2)},
               {toQt(sweep.rival), seriesColour(1)}}};
  for (const OccupancySweep::Point& p : sweep.points) {
    const std::array times{p.book + p.sparse, p.sparse, p.dense};
    for (std::size_t i = 0; i < times.size(); ++i)
      chart.series[i].points.push_back(
          {p.occupancy, times.at(i), toQt(formatDuration(times.at(i)) + " at " + formatShare(p.occupancy))});
  }
  if (const auto at = sweep.crossover(true); at > 0) chart.marker = at;
  return chart;
}

}  // namespace

QWidget* makeLayerChartPanel(const SparseState& state, SparseDisplay& display) {
  QFrame* card = makeCard();
  QComboBox* measure = makeChoice("measure", "What is charted",
                                  {"Active sites", "Occupancy", "Pairs", "Multiply-adds", "Memory", "Time",
                                   "Error to B", "Backward time"});
  auto* view = new XyChart;
  view->setObjectName("layerChart");
  measure->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  layOutCard(*card, "Layer by layer", {measure}, view, {});
  const auto show = [&state, &display, measure, view] {
    const SparseChoices& choices = display.choices();
    measure->setCurrentIndex(static_cast<int>(choices.measure));
    Chart chart =
        state.report() && state.report()->facts ? chartOf(*state.report(), choices.measure) : Chart();
    chart.marker = static_cast<double>(choices.layer + 1);
    chart.whenEmpty = state.answering() ? "Waiting…" : "Nothing to chart.";
    view->setChart(std::move(chart));
  };
  QObject::connect(&state, &SparseState::stateChanged, card, show);
  QObject::connect(&display, &SparseDisplay::changed, card, show);
  QObject::connect(measure, &QComboBox::activated, &display, [&display](int index) {
    display.choose(&SparseChoices::measure, static_cast<LayerMeasure>(index));
  });
  QObject::connect(view, &XyChart::chosen, &display,
                   [&display](std::size_t layer) { display.choose(&SparseChoices::layer, layer); });
  return card;
}

QWidget* makeCrossoverPanel(SparseState& state) {
  QFrame* card = makeCard();
  QComboBox* channels = makeChoice("crossoverChannels", "Channels of the layer that is timed",
                                   {"16 channels", "32 channels", "64 channels"});
  QPushButton* start = makeButton(
      "Measure", "sweep", "Time side A against the dense backend of the same processor and precision");
  auto* view = new XyChart;
  view->setObjectName("crossover");
  channels->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  QLabel* words = makeParagraph("crossoverText", 1);
  layOutCard(*card, "When does dense win?", {channels, start}, view, {words});
  QObject::connect(start, &QPushButton::clicked, &state,
                   [&state, channels] { state.sweep(std::size_t{16} << channels->currentIndex()); });
  QObject::connect(&state, &SparseState::stateChanged, card, [&state, start, view, words] {
    start->setEnabled(state.report() && !state.jobs().busy());
    const std::optional<OccupancySweep> sweep = state.report() ? state.report()->sweep : std::nullopt;
    Chart chart = sweep ? chartOf(*sweep) : Chart();
    chart.whenEmpty = "Measure times one layer, sparse and dense, as its grid fills up.";
    view->setChart(std::move(chart));
    words->setText(sweep ? toQt(sweep->verdict() + " " + sweep->method()) : "");
  });
  return card;
}

}  // namespace voxelscope
