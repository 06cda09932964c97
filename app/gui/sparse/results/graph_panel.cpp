#include "app/gui/sparse/results/sparse_results.hpp"
#include "core/sparse/report/text.hpp"
#include "widgets/charts/net_graph.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QLabel>

namespace voxelscope {
namespace {

QColor colourOf(const SparseReport& report, std::size_t layer) {
  const double tolerance = report.request.tolerance;
  if (const auto& found = report.diagnosis;
      found && layer < found->alone.size() && found->alone[layer] > tolerance)
    return theme().error;
  if (const SparseDifference* d = report.difference(layer); d != nullptr && d->error() > tolerance)
    return theme().warning;
  const LayerType type = report.job.steps[layer].type;
  return hasTaps(type) ? seriesColour(0) : (joinsTwo(type) ? seriesColour(2) : theme().muted);
}

std::string describeLayer(const SparseReport& report, std::size_t layer) {
  const SparseStep& step = report.job.steps[layer];
  return std::to_string(layer + 1) + " " + printable(step.name) + (step.name.empty() ? "" : ": ") +
         layerText(report.request.net.layers[layer]) + ", " +
         formatCount(report.facts->at(layer).sites, "site") + " of " +
         formatCount(step.outChannels, "channel");
}

void showGraph(NetGraph& graph, const SparseReport& report) {
  QStringList rows;
  const auto rowOf = [&rows](const SiteSpace& space) {
    const QString shape = toQt(zyxText(space.shape, "×"));
    if (!rows.contains(shape)) rows << shape;
    return static_cast<std::size_t>(rows.indexOf(shape));
  };
  std::vector<NetGraph::Node> nodes{{rowOf(report.job.spaceOf(0)), {}, theme().text, true, "The input"}};
  for (std::size_t i = 0; i < report.layers(); ++i) {
    const SparseStep& step = report.job.steps[i];
    nodes.push_back({rowOf(step.out), step.operands(), colourOf(report, i),
                     hasTaps(step.type) || joinsTwo(step.type), toQt(describeLayer(report, i))});
  }
  graph.setGraph(std::move(nodes), rows);
}

}  // namespace

QWidget* makeGraphPanel(const SparseState& state, SparseDisplay& display) {
  QFrame* card = makeCard();
  auto* graph = new NetGraph;
  graph->setObjectName("graph");
  QLabel* chosen = makeParagraph("graphLayer");
  QLabel* key = makeParagraph("graphKey", 1, "muted");
  layOutCard(*card, "The net, by resolution", {}, graph, {chosen, key});
  const auto show = [&state, &display, graph, chosen, key] {
    const SparseReportPtr& report = state.report();
    if (!report || !report->facts) return;
    const std::size_t layer = std::min(display.choices().layer, report->layers() - 1);
    showGraph(*graph, *report);
    graph->setCurrent(layer + 1);
    chosen->setText(toQt(describeLayer(*report, layer)));
    key->setText(report->firstBadLayer()
                     ? "Red layers differ from B even when they are run alone. Amber ones only inherit it."
                     : "Blue layers have a rule book, and green ones join two branches. What the chosen one "
                       "does not depend on is dimmed.");
  };
  QObject::connect(&state, &SparseState::stateChanged, card, show);
  QObject::connect(&display, &SparseDisplay::changed, card, show);
  QObject::connect(graph, &NetGraph::chosen, &display, [&display](std::size_t node) {
    display.choose(&SparseChoices::layer, std::max<std::size_t>(node, 1) - 1);
  });
  return card;
}

}  // namespace voxelscope
