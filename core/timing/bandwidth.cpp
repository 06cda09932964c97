#include "core/timing/bandwidth.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"

#include <cstring>
#include <map>
#include <mutex>

namespace voxelscope {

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
  try {
    if (ceiling == 0) ceiling = measureHostCeiling(threads, redraws, task);
  } catch (const std::bad_alloc&) {
    return 0;
  } catch (const Error&) {
    return 0;
  }
  return ceiling;
}

std::vector<Bandwidth> bandwidthsOf(const Timings& timings, Traffic traffic, const GpuCeilings& gpu,
                                    double host) {
  const auto [in, out, work] = traffic;
  std::vector<Bandwidth> rows{{work, in + out, timings.own().median, host}};
  if (timings.gpu)
    rows = {{"upload", in, stageMs(timings, "upload"), gpu.upload},
            {"kernels", in + out, timings.gpu->device.median, gpu.device},
            {"download", out, stageMs(timings, "download"), gpu.download}};
  std::erase_if(rows, [](const Bandwidth& row) { return !(row.ms > 0); });
  return rows;
}

void addBandwidths(Timings& timings, Traffic traffic, const GpuPasses* gpu, int threads,
                   const Repetition& repetition, const Task& task) {
  const bool onHost = gpu == nullptr && repetition.measuresHostCeiling;
  timings.bandwidths = bandwidthsOf(timings, traffic, gpu != nullptr ? gpu->ceilings() : GpuCeilings(),
                                    onHost ? hostCeiling(threads, repetition.redraws, task) : 0);
}

double stageMs(const Timings& timings, std::string_view name) {
  const auto stage = std::ranges::find(timings.stages, name, &StageStatistics::name);
  return stage != timings.stages.end() ? stage->ms.median : 0;
}

}  // namespace voxelscope
