#include "core/sparse/backend.hpp"

#include "core/base/text.hpp"
#include "core/sparse/host_pipeline.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

template <auto kMake>
std::unique_ptr<SparseRunner> prepareOnHost(const SparseJob& job, int threads) {
  return makeHostRunner(job, threads, kMake(job));
}

}  // namespace

std::string layerStage(std::size_t step, LayerPart part) {
  return fmt::format("#{} {}", step, static_cast<int>(part));
}

std::optional<Statistics> timeOfPart(const std::vector<StageStatistics>& stages, std::size_t step,
                                     LayerPart part) {
  const auto stage = std::ranges::find(stages, layerStage(step, part), &StageStatistics::name);
  return stage != stages.end() ? std::optional(stage->ms) : std::nullopt;
}

bool SparseRunner::take(const SparseJob& job) {
  if (!m_job.sameNetAs(job)) return false;
  m_job.input = job.input;
  return true;
}

std::vector<SparseBackend> hostSparseBackends() {
  using enum Processor;
  return {{{"cpu", "Rule books by merging sorted sites, and SIMD products, on all threads.", Threads,
            prepareOnHost<makeCpuPipeline>},
           "cpu-dense"},
          {{"reference", "The definition as plain loops, summed in float64 on one thread.", OneThread,
            prepareOnHost<makeReferencePipeline>, Purpose::Definition},
           "cpu-dense"},
          {{"cpu-dense", "A dense convolution of the whole grid with the same SIMD products, then masked.",
            Threads, prepareOnHost<makeCpuDensePipeline>, Purpose::Teaching},
           "cpu-dense"}};
}

std::size_t requireDenseRoom(const SparseJob& job, std::size_t valueBytes, std::size_t (*padded)(std::size_t),
                             double available) {
  double cells = job.input->space.cells();
  double values = cells * static_cast<double>(padded(job.input->channels()));
  for (const SparseStep& step : job.steps) {
    cells = std::max(cells, step.out.cells());
    values = std::max(values, step.out.cells() * static_cast<double>(padded(step.outChannels)));
  }
  const double bytes = 2 * (values * static_cast<double>(valueBytes) + cells);
  if (bytes > available)
    throw Declined(
        fmt::format("the dense grid would need {} GB of memory, and {} GB can be used. Narrow the range",
                    formatNumber(bytes / 1e9), formatNumber(available / 1e9)));
  if (cells > 2e9) throw Declined("the dense grid has over 2e9 cells. Narrow the range");
  return static_cast<std::size_t>(values);
}

}  // namespace voxelscope
