#pragma once

#include "core/timing/repeat.hpp"
#include "core/timing/traffic.hpp"

namespace voxelscope {

/// How input reaches the GPU and results come back.
enum class Transfer {
  /// Kernels read and write pinned host memory themselves.
  Mapped,
  PinnedCopies,
  PageableCopies,
};

std::string_view transferName(Transfer transfer);

enum class Processor { OneThread, Threads, Gpu };

/// What a run records when it is offered so many: 0 on a GPU.
int threadsUsed(Processor processor, int threads);

struct GpuTimings {
  /// All GPU work, with input and result on the device.
  Statistics device;
  /// The total from and to ordinary memory.
  Statistics pageable;
  /// The floor for a total with copies: pinned copies of the same input and result.
  Statistics copies;
  /// The fastest pinned transfer, which the total is for.
  Transfer transfer;
  std::string route;
};

/// The stage on the host that follows any backend's fit, where the orientation needs one.
inline constexpr const char* kOrientStage = "orient";

struct Timings {
  /// Wall clock from host input to the result as a caller gets it.
  Statistics total;
  /// For a GPU these come from a pass of their own with pinned copies, so they need not add up to the total.
  std::vector<StageStatistics> stages;
  std::optional<GpuTimings> gpu;
  /// One run of the pass that the stages are from.
  Trace trace = {};
  std::vector<Bandwidth> bandwidths = {};
  /// The total without the stage that orients normals, where there is one. Of the GPU's figures, none
  /// includes that stage.
  std::optional<Statistics> fit = {};

  /// What the backend itself took.
  const Statistics& own() const { return fit ? *fit : total; }
};

inline Timings timingsOf(PassStatistics pass) {
  return {pass.ms, std::move(pass.stages), std::nullopt, std::move(pass.trace)};
}

using NamedStatistics = std::vector<std::pair<std::string, Statistics>>;

struct NamedTimings {
  std::string backend;
  Timings timings;
};

/// B's median time over A's: above 1, A is faster.
struct Speedup {
  double ratio;
  /// "total", "fit" or "device".
  std::string kind;
  /// What was compared with what.
  std::string boundary;
  /// "cuda is 12x faster than pcl".
  std::string verdict;

  std::string sentence() const { return "By " + kind + " time, " + verdict + " (" + boundary + ")."; }
};

/// By total time; by fit time too if either has that, and by device time if either ran on a GPU.
std::vector<Speedup> speedupsBetween(const NamedTimings& a, const NamedTimings& b);

}  // namespace voxelscope
