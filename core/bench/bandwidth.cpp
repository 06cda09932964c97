#include "core/bench/bandwidth.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <cstring>

namespace voxelscope {

double measureHostCeiling(int threads) {
  constexpr std::size_t kBytes = std::size_t{256} << 20U;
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
  return Bandwidth{{}, 2.0 * kBytes, repeat(copy, {.warmup = 1, .iterations = 5}, {}, {}).ms.median}
      .achieved();
}

double stageMs(const Timings& timings, std::string_view name) {
  const auto stage = std::ranges::find(timings.stages, name, &StageStatistics::name);
  return stage != timings.stages.end() ? stage->ms.median : 0;
}

std::vector<std::string> verdictOf(const Timings& gpu, const std::vector<NamedTimings>& others) {
  double all = 0;
  for (const StageStatistics& stage : gpu.stages) all += stage.ms.median;
  const double transfers = 100 * (stageMs(gpu, "upload") + stageMs(gpu, "download")) / all;
  std::vector<std::string> sentences;
  if (transfers > 50) {
    sentences.push_back(
        fmt::format("Transfers take {:.0f}% of the stages' time: optimise the transfers.", transfers));
  } else if (transfers < 30) {
    sentences.push_back(
        fmt::format("Computing takes {:.0f}% of the stages' time: tune the kernel.", 100 - transfers));
  } else {
    sentences.push_back(fmt::format(
        "Transfers take {:.0f}% of the stages' time and computing the rest: neither dominates.", transfers));
  }
  for (const auto& [backend, timings] : others) {
    if (!timings.gpu && timings.total.median < gpu.total.median)
      sentences.push_back(
          fmt::format("The CPU is faster here: {} takes {} from host to host, and the GPU {}.", backend,
                      formatDuration(timings.total.median), formatDuration(gpu.total.median)));
  }
  return sentences;
}

}  // namespace voxelscope
