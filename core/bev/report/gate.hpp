#pragma once

#include "core/bev/report/report.hpp"

namespace voxelscope {

/// Limits on the difference between two maps.
struct MapGate {
  std::optional<double> largest;
  std::optional<double> relative;
  /// Of the cells in use, those that differ by more than rounding.
  std::optional<double> offPercent;

  bool isSet() const { return largest || relative || offPercent; }
  /// A sentence for each limit that is broken, after any diagnosis.
  std::vector<std::string> failures(const BevReport& report) const;
};

}  // namespace voxelscope
