#pragma once

#include "core/bench/bev_timing.hpp"
#include "core/bench/machine.hpp"
#include "core/bev/frame.hpp"

namespace voxelscope {

/// The one record that the table and the JSON show.
struct BevReport {
  Machine machine;
  BevFrame frame;
  double loadMs = 0;
  /// Side A, then side B.
  std::vector<BevRun> runs = {};
  std::optional<BevDifference> difference = {};
  /// A's map with another stacked on it.
  BevMapPtr fused = {};

  std::vector<std::string> warnings() const;
  std::vector<Speedup> speedups() const;
};

std::string bevText(const BevReport& report);
std::string bevJson(const BevReport& report);

}  // namespace voxelscope
