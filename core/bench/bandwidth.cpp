#include "core/bench/bandwidth.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <cstring>
#include <map>
#include <mutex>

namespace voxelscope {
namespace {

/// Only a run in tiles has steps on the host beside those of its streams.
double hostShare(const Trace& trace) {
  double ms = 0;
  for (const Span& span : trace) ms += span.lane == "host" ? span.endMs - span.startMs : 0;
  return lanesOf(trace).size() > 1 ? ms / endMs(trace) : 0;
}

}  // namespace

double measureHostCeiling(int threads, RedrawWatch* redraws, const Task& task) {
  constexpr std::size_t kBytes = std::size_t{256} << 20U;
  requireMemory(8.0 * kBytes, "measuring the memory's bandwidth");
  const std::vector<char> from(kBytes, 1);
  std::vector<char> to(kBytes);
  ThreadLimit limit(threads);
  const auto copy = [&] {
    const Stopwatch watch;
    limit.run([&] {
      Chunks(kBytes, threads).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
        std::memcpy(&to[begin], &from[begin], end - begin);
      });
    });
    return Lap{watch.ms(), {}};
  };
  const PassStatistics pass =
      repeat(copy, {.warmup = 1, .iterations = 5, .redraws = redraws}, "Measuring a plain copy", task);
  return Bandwidth{{}, 2.0 * kBytes, pass.ms.median}.achieved();
}

double hostCeiling(int threads, RedrawWatch* redraws, const Task& task) {
  static std::mutex mutex;
  static std::map<int, double> known;
  const std::lock_guard lock(mutex);
  double& ceiling = known[threads];
  if (ceiling == 0) refusalOf([&] { ceiling = measureHostCeiling(threads, redraws, task); });
  return ceiling;
}

std::vector<Bandwidth> bandwidthsOf(const Timings& timings, Traffic traffic, const GpuCeilings& gpu,
                                    double host) {
  const auto [in, out] = traffic;
  std::vector<Bandwidth> rows{{"whole run", in + out, timings.total.median, host}};
  if (timings.gpu)
    rows = {{"upload", in, stageMs(timings, "upload"), gpu.upload},
            {"kernels", in + out, timings.gpu->device.median, gpu.device},
            {"download", out, stageMs(timings, "download"), gpu.download}};
  std::erase_if(rows, [](const Bandwidth& row) { return !(row.ms > 0); });
  return rows;
}

void addBandwidths(Timings& timings, Traffic traffic, const CeilingSource* gpu, int threads,
                   const Repetition& repetition, const Task& task) {
  const bool onHost = gpu == nullptr && repetition.measuresHostCeiling;
  timings.bandwidths = bandwidthsOf(timings, traffic, gpu != nullptr ? gpu->ceilings() : GpuCeilings(),
                                    onHost ? hostCeiling(threads, repetition.redraws, task) : 0);
}

double stageMs(const Timings& timings, std::string_view name) {
  const auto stage = std::ranges::find(timings.stages, name, &StageStatistics::name);
  return stage != timings.stages.end() ? stage->ms.median : 0;
}

double transferShare(const Timings& gpu) {
  double all = 0;
  for (const StageStatistics& stage : gpu.stages) all += stage.ms.median;
  return all > 0 ? (stageMs(gpu, "upload") + stageMs(gpu, "download")) / all : 0;
}

std::vector<std::string> verdictOf(const std::vector<NamedTimings>& runs) {
  const auto onGpu =
      std::ranges::find_if(runs, [](const NamedTimings& run) { return run.timings.gpu.has_value(); });
  return onGpu != runs.end() ? verdictOf(onGpu->timings, runs) : std::vector<std::string>();
}

std::vector<std::string> verdictOf(const Timings& gpu, const std::vector<NamedTimings>& others) {
  const double transfers = 100 * transferShare(gpu);
  std::vector<std::string> sentences;
  if (const double tiling = 100 * hostShare(gpu.trace); tiling > 50) {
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
        other.timings.total.median < (fastest != nullptr ? fastest->timings : gpu).total.median)
      fastest = &other;
  }
  if (fastest != nullptr)
    sentences.push_back(fmt::format("The CPU is faster here: {} takes {} from host to host, and the GPU {}.",
                                    fastest->backend, formatDuration(fastest->timings.total.median),
                                    formatDuration(gpu.total.median)));
  return sentences;
}

}  // namespace voxelscope
