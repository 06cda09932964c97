#pragma once

#include "core/report/common_text.hpp"
#include "widgets/charts/timing_card.hpp"
#include "widgets/theme/theme.hpp"

namespace voxelscope {

/// A row of the timing card for each side of a report. `settingsOf(side)` says what a backend ran with.
template <class Report>
std::vector<TimingRow> timingRowsOf(const Report& report, bool answering,
                                    const std::function<std::string(std::size_t)>& settingsOf) {
  std::vector<TimingRow> rows;
  for (std::size_t i = 0; i < report.sides.size(); ++i) {
    const auto& [side, run, refusal] = report.sides[i];
    if (!report.has(i)) continue;
    const bool read = refusal.empty() && !side.isBackend();
    TimingRow& row = rows.emplace_back(
        untimedRow(i, side.shortName(), answering, read ? "this side is read, not computed" : refusal));
    if (!run || !side.isBackend()) continue;
    row.processor = toQt(processorText(run->threads));
    row.settings = toQt("; " + settingsOf(i));
    row.timings = run->timings;
    row.firstCallMs = run->firstCallMs;
    row.details = toQt(timingDetails(*run, run->furtherFigures()));
    if (report.sides.size() > 2 && i != 1) row.speedup = ratiosText(speedups(report, i));
  }
  return rows;
}

}  // namespace voxelscope
