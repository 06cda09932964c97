// The words of bandwidth.hpp.

#include "core/base/text.hpp"
#include "core/timing/bandwidth.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

/// Only a run in tiles has steps on the host beside those of its streams.
double hostShare(const Trace& trace) {
  double ms = 0;
  for (const Span& span : trace)
    ms += span.lane == "host" && span.name != kOrientStage ? span.endMs - span.startMs : 0;
  return lanesOf(trace).size() > 1 ? ms / endMs(trace) : 0;
}

}  // namespace

double transferShare(const Timings& gpu) {
  double all = 0;
  for (const StageStatistics& stage : gpu.stages) all += stage.name != kOrientStage ? stage.ms.median : 0;
  return all > 0 ? (stageMs(gpu, "upload") + stageMs(gpu, "download")) / all : 0;
}

std::string disturbanceOf(const Timings& timings) {
  if (!timings.gpu) return {};
  // Events, a flushed cache and copies in place of mapped memory do lengthen a pass, but by less than this.
  const double longestCredibleMs = 3 * timings.total.median + 0.1;
  for (const auto& [pass, ms] :
       {std::pair("The stages", endMs(timings.trace)), {"The device's work", timings.gpu->device.median}}) {
    if (ms > longestCredibleMs)
      return fmt::format("{} took {}× the total, so the GPU was probably shared. Run again.", pass,
                         formatNumber(ms / timings.total.median, 2));
  }
  return {};
}

std::vector<std::string> verdictOf(const std::vector<NamedTimings>& runs) {
  const auto onGpu =
      std::ranges::find_if(runs, [](const NamedTimings& run) { return run.timings.gpu.has_value(); });
  return onGpu != runs.end() ? verdictOf(onGpu->timings, runs) : std::vector<std::string>();
}

std::vector<std::string> verdictOf(const Timings& gpu, const std::vector<NamedTimings>& others) {
  if (std::string disturbance = disturbanceOf(gpu); !disturbance.empty()) return {std::move(disturbance)};
  const double transfers = 100 * transferShare(gpu);
  std::vector<std::string> sentences;
  if (const double orienting = 100 * stageMs(gpu, kOrientStage) / gpu.total.median; orienting > 50) {
    sentences.push_back(fmt::format(
        "Orienting takes {:.0f}% of the total. Facing the viewpoint needs no such stage.", orienting));
  } else if (const double tiling = 100 * hostShare(gpu.trace); tiling > 50) {
    sentences.push_back(fmt::format(
        "The host cuts and joins tiles for {:.0f}% of the run: with more GPU memory it would not have to.",
        tiling));
  } else if (transfers > 50) {
    sentences.push_back(
        fmt::format("Transfers take {:.0f}% of the stages' time: optimise the transfers.", transfers));
  } else if (transfers < 30) {
    sentences.push_back(
        fmt::format("Computing takes {:.0f}% of the stages' time: tune the kernel.", 100 - transfers));
  } else {
    sentences.push_back(fmt::format(
        "Transfers take {:.0f}% of the stages' time and computing the rest: neither dominates.", transfers));
  }
  const NamedTimings* fastest = nullptr;
  for (const NamedTimings& other : others) {
    if (!other.timings.gpu &&
        other.timings.own().median < (fastest != nullptr ? fastest->timings : gpu).own().median)
      fastest = &other;
  }
  if (fastest == nullptr) return sentences;
  const Statistics& cpu = fastest->timings.own();
  sentences.push_back(fmt::format("The CPU is {} here: {} takes {} from host to host, and the GPU {}.",
                                  cpu.p75 > gpu.own().p25 ? "about as fast" : "faster", fastest->backend,
                                  formatDuration(cpu.median), formatDuration(gpu.own().median)));
  return sentences;
}

}  // namespace voxelscope
