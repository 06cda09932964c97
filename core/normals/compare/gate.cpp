#include "core/normals/compare/gate.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace voxelscope {

std::vector<std::string> AccuracyGate::failures(const Comparison& comparison, double uncoveredShare) const {
  const Statistics& angles = stableOnly ? comparison.stable : comparison.all;
  if (angles.count == 0) return {"No pair of normals could be compared."};

  std::vector<std::string> broken;
  for (const auto& [name, value, limit] : {std::tuple("mean", angles.mean, meanDegrees),
                                           {"P95", angles.p95, p95Degrees},
                                           {"largest", angles.max, maxDegrees}}) {
    if (limit && value > *limit)
      broken.push_back(fmt::format("The {} angle is {:.6g}°, over the limit of {}°.", name, value, *limit));
  }
  const std::size_t missing = comparison.unmatched() + comparison.invalidOnOneSide;
  const double percent =
      100 * static_cast<double>(missing) / static_cast<double>(comparison.matched + comparison.unmatched());
  if (const double limit = missingPercent.value_or(kDefaultMissingPercent); percent > limit) {
    broken.push_back(
        fmt::format("Unmatched, or with a normal on one side only: {} ({:.3g}%), over the limit of {}%.",
                    formatCount(missing, "voxel"), percent, limit));
  } else if (percent + 100 * uncoveredShare > limit) {
    broken.push_back(
        fmt::format("Left out of the file, or with a normal on one side only: {:.3g}% of the input's voxels, "
                    "over the limit of {}%.",
                    percent + 100 * uncoveredShare, limit));
  }
  const std::size_t flips = flipsPercent ? comparison.signFlips : comparison.clearFlips;
  const double flipped = 100 * static_cast<double>(flips) / static_cast<double>(comparison.all.count);
  if (const double limit = flipsPercent.value_or(kDefaultFlipsPercent); !ignoresSigns && flipped > limit)
    broken.push_back(fmt::format("There are {} ({:.3g}%), over the limit of {}%.{}",
                                 formatCount(flips, flipsPercent ? "sign flip" : "clear sign flip"), flipped,
                                 limit, flipsPercent ? "" : " If signs do not matter, give --ignore-signs."));
  return broken;
}

}  // namespace voxelscope
