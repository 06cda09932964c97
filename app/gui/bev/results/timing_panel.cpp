#include "app/gui/bev/results/result_panels.hpp"
#include "app/gui/shell/timing_rows.hpp"
#include "core/base/text.hpp"
#include "core/bev/report/text.hpp"
#include "widgets/charts/timing_card.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

namespace voxelscope {
namespace {

Table costsOf(const BevReport& report) {
  const auto median = [](const std::optional<Statistics>& ms, const char* otherwise) {
    return ms ? formatDuration(ms->median) : otherwise;
  };
  Table table{{"", "lookup table, built once", "pool alone", "memory"}};
  for (std::size_t side = 0; side < 2; ++side) {
    const BevRun* run = report.run(side);
    if (run == nullptr || !run->timings) {
      table.push_back({" "});
      continue;
    }
    table.push_back({sideLetter(side) + "  " + run->backend, median(run->tableMs, "none"),
                     median(run->poolMs, "–"),
                     formatBytes(run->memoryBytes) + (run->threads == 0 ? " on the GPU" : " on the host")});
  }
  return table;
}

std::vector<std::string> wordsOf(const BevReport& report) {
  std::vector<std::string> sentences = speedupSentences(report);
  std::vector<std::string> before;
  for (const StageStatistics& stage : report.frame.preparation)
    before.push_back(stage.name + " " + formatDuration(stage.ms.median));
  if (!before.empty() && report.chain().empty())
    sentences.push_back("Before each frame, on the CPU and not in the total: " + joined(before, ", ") + ".");
  return sentences;
}

}  // namespace

QWidget* makeBevTimingPanel(const BevState& state) {
  auto* costs = new TableLabel;
  costs->setObjectName("costs");
  costs->setToolTip(
      "<p><b>lookup table</b>: finding which pixels feed each cell, which is not in the total. "
      "<b>pool alone</b>: the GPU's time with features and map channel-last, as a network would keep them. "
      "<b>memory</b>: the backend's buffers and lookup table.</p>");
  auto* card = new TimingCard(costs);
  QObject::connect(&state, &BevState::stateChanged, card, [&state, card, costs] {
    if (!state.report()) return;
    const BevReport& report = *state.report();
    const auto settingsOf = [&](std::size_t) { return settingsText(report.frame.job.settings); };
    card->setTimings(timingRowsOf(report, state.answering(), settingsOf), wordsOf(report));
    const Table chain = chainTable(report);
    costs->setTable(chain.empty() ? costsOf(report) : chain);
    costs->setVisible(report.computed() || !chain.empty());
  });
  return card;
}

}  // namespace voxelscope
