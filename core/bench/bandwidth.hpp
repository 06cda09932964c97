#pragma once

#include "core/bench/normals_timing.hpp"

namespace voxelscope {

/// What plain copies reach on this machine, in GB/s. Copies within one memory count bytes read and written.
struct GpuCeilings {
  double upload = 0;
  double download = 0;
  double device = 0;
};

/// By memcpy on so many threads, between buffers too large for a cache.
double measureHostCeiling(int threads);

struct Bandwidth {
  std::string what;
  double bytes = 0;
  double ms = 0;
  double ceiling = 0;

  double achieved() const { return bytes / ms / 1e6; }
};

/// The median of the stages of this name, or 0.
double stageMs(const Timings& timings, std::string_view name);

struct NamedTimings {
  std::string backend;
  Timings timings;
};

/// What to work on next, as sentences, for a GPU run. `others` may hold CPU runs of the same job.
std::vector<std::string> verdictOf(const Timings& gpu, const std::vector<NamedTimings>& others);

}  // namespace voxelscope
