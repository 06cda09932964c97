#pragma once

#include "core/bench/bandwidth.hpp"
#include "core/bench/image_timing.hpp"
#include "core/bench/machine.hpp"

namespace voxelscope {

struct ImageReport {
  Machine machine;
  std::string name;
  ImageJob job;
  double loadMs = 0;
  /// Side A, and then any side B.
  std::vector<ImageRun> runs = {};
  std::optional<ImageDifference> difference = {};
  GpuCeilings gpuCeilings = {};
  /// For each of the runs that is on a CPU, with its threads.
  std::vector<double> hostCeilings = {};

  /// The pixels' bytes over each step's time. Padding is not counted.
  std::vector<Bandwidth> bandwidths(std::size_t side) const;
  /// Of the first GPU run; empty if there is none.
  std::vector<std::string> verdict() const;
  std::vector<Speedup> speedups() const;
};

std::string imageText(const ImageReport& report);
std::string imageJson(const ImageReport& report);
/// In the Trace Event format that Perfetto and chrome://tracing open, with a process for each side.
std::string chromeTrace(const ImageReport& report);

}  // namespace voxelscope
