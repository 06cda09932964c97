// The dense rivals: every cell of the grid is computed, and a mask stands in for the rule books.

#include "kernels/sparse/padded_layers.cuh"
#include "kernels/sparse/site_lists.hpp"

namespace voxelscope::gpu {
namespace {

__global__ void markSites(DeviceSites sites, SiteSpace space, std::uint8_t* mask) {
  if (threadIndex() < sites.count) mask[space.keyOf(sites.sites[threadIndex()])] = 1;
}

__global__ void poolMask(const __grid_constant__ GridRows rows, const std::uint8_t* in, std::uint8_t* out) {
  if (threadIndex() >= rows.count) return;
  const auto reader = rows.of(threadIndex());
  std::uint8_t any = 0;
  for (int tap = 0; tap < rows.taps; ++tap) {
    if (const std::int32_t read = reader(tap); read != kNoRow) any |= in[read];
  }
  out[threadIndex()] = any;
}

template <class T>
class DensePipeline final : public SparsePipeline {
public:
  explicit DensePipeline(const SparseJob& job) : m_job(job), m_layers(job) {
    requireChain(job);
    requireDenseRoom(job, sizeof(T), gpuRowLength, 0.9 * static_cast<double>(freeDeviceBytes()));
  }

  void begin(const DeviceTensor& input, Timeline& timeline) override {
    const SiteSpace& space = m_job.input->space;
    const auto cells = static_cast<std::size_t>(space.cells());
    m_input = input;
    m_layers.buffers[0].load(input.features,
                             placesOf(input.count, m_job.input->channels(), input.sites, space), cells,
                             timeline.stream());
    CUDA_CALL(cudaMemsetAsync(m_masks[0].reserve(cells), 0, cells, timeline.stream()));
    launch(markSites, input.count, timeline.stream(), m_input, space, m_masks[0].data());
  }

  void buildBook(std::size_t index, Timeline& timeline) override {
    const SparseStep& step = m_job.steps[index];
    if (!step.makesSites()) return;
    std::uint8_t* mask = m_masks[step.outLevel % 2].reserve(static_cast<std::size_t>(step.out.cells()));
    const GridRows rows = rowsOf(step);
    launch(poolMask, rows.count, timeline.stream(), rows, m_masks[step.level % 2].data(), mask);
  }

  void compute(const Operation& operation, Timeline& timeline) override {
    const SparseStep& step = m_job.steps[operation.step];
    m_layers.compute(operation, step, rowsOf(step), timeline.stream());
  }

  DeviceTensor output(const Operation& operation, Timeline& timeline) override {
    const SparseStep& step = m_job.steps[operation.step];
    const DeviceSites sites =
        step.outLevel == 0 ? m_input : m_lists.masked(rowsOf(step).mask, step.out, timeline);
    return {sites, m_layers.buffers[operation.out].unload(
                       placesOf(sites.count, step.outChannels, sites.sites, step.out), m_layers.unpadded,
                       timeline.stream())};
  }

  std::size_t memoryBytes() const override {
    return m_layers.memoryBytes() + m_lists.memoryBytes() + m_masks[0].bytes() + m_masks[1].bytes();
  }

  const char* route() const override { return sizeof(T) == 2 ? "dense, on tensor cores" : "dense"; }

private:
  GridRows rowsOf(const SparseStep& step) const {
    return {step.window,
            step.in,
            step.out,
            m_masks[step.outLevel % 2].data(),
            static_cast<std::uint32_t>(step.out.cells()),
            step.window.taps()};
  }

  SparseJob m_job;
  PaddedLayers<T> m_layers;
  SiteLists m_lists;
  DeviceSites m_input{};
  std::array<Array<std::uint8_t>, 2> m_masks;
};

}  // namespace

std::unique_ptr<SparsePipeline> makeDensePipeline(const SparseJob& job, Precision precision) {
  if (precision == Precision::Float16) return std::make_unique<DensePipeline<__half>>(job);
  return std::make_unique<DensePipeline<float>>(job);
}

}  // namespace voxelscope::gpu
