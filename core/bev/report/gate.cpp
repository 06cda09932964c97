#include "core/bev/report/gate.hpp"

#include "core/base/text.hpp"
#include "core/bev/report/text.hpp"

#include <fmt/core.h>

namespace voxelscope {

std::vector<std::string> MapGate::failures(const BevReport& report) const {
  if (!report.difference) return {"The maps could not be compared."};
  const BevDifference& difference = *report.difference;
  if (difference.usedCells == 0) return {"Both maps are empty, so nothing was compared."};
  std::vector<std::string> broken;
  const auto judge = [&broken](const char* what, double value, const std::optional<double>& limit,
                               const char* unit) {
    if (limit && value > *limit)
      broken.push_back(
          fmt::format("The {0} is {1:.6g}{3}, over the limit of {2}{3}.", what, value, *limit, unit));
  };
  judge("largest difference", difference.largest, largest, "");
  judge("relative difference", difference.relative, relative, "");
  judge("share of cells that differ by more than rounding", 100 * difference.offShare(), offPercent, "%");
  if (difference.nonFiniteMismatches > 0)
    broken.push_back("Not finite on one side only: " + formatCount(difference.nonFiniteMismatches, "value") +
                     ".");
  const std::vector<std::string> causes = diagnosisSentences(report);
  if (!broken.empty()) broken.insert(broken.begin(), causes.begin(), causes.end());
  return broken;
}

}  // namespace voxelscope
