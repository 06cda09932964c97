// The cuda and cuda-fp16 backends: hashed rule books, and one kernel a layer that gathers and multiplies.

#include "kernels/sparse/padded_layers.cuh"
#include "kernels/sparse/site_lists.hpp"

namespace voxelscope::gpu {
namespace {

__global__ void fillTable(SiteTable table, std::uint32_t count) {
  const auto row = static_cast<std::int32_t>(threadIndex());
  if (threadIndex() >= count) return;
  std::uint32_t slot = table.firstSlot(table.sites[row]);
  while (atomicCAS(&table.rows[slot], kNoRow, row) != kNoRow) slot = table.nextSlot(slot);
}

/// A thread takes one output site and one line of taps along x, whose slots are neighbours.
__global__ void fillBook(SiteTable inputs, DeviceSites outputs, KernelWindow window, std::int32_t* book) {
  if (threadIndex() >= outputs.count) return;
  const Site out = outputs.sites[threadIndex()];
  const int first = static_cast<int>(blockIdx.y) * window.kernel.x;
  for (Vec3i tap = window.placeOf(first); tap.x < window.kernel.x; ++tap.x)
    book[static_cast<std::size_t>(first + tap.x) * outputs.count + threadIndex()] =
        inputs.find(window.inputOf(out, tap));
}

template <class T>
class FusedPipeline final : public SparsePipeline {
public:
  explicit FusedPipeline(const SparseJob& job) : m_job(job), m_layers(job), m_books(job.steps.size()) {}

  void begin(const DeviceTensor& input, Timeline& timeline) override {
    m_sites = input;
    m_hashedLevel.reset();
    m_layers.load(input.features, placesOf(input.count, m_job.input->channels()), input.count,
                  timeline.stream());
  }

  void buildBook(std::size_t index, Timeline& timeline) override {
    const SparseStep& step = m_job.steps[index];
    const cudaStream_t stream = timeline.stream();
    if (std::exchange(m_hashedLevel, step.level) != step.level) {
      const std::size_t slots = SiteTable::slotsFor(m_sites.count);
      m_table = {m_sites.sites, m_slots.reserve(slots), static_cast<std::uint32_t>(slots - 1)};
      CUDA_CALL(cudaMemsetAsync(m_table.rows, 0xff, slots * sizeof(std::int32_t), stream));
      launch(fillTable, m_sites.count, stream, m_table, m_sites.count);
    }
    if (changesSites(step.type)) m_sites = m_lists.activatedByHash(m_sites, step, timeline);
    if (m_sites.count == 0) return;
    std::int32_t* book = m_books[index].reserve(std::size_t{m_sites.count} * step.window.taps());
    const dim3 blocks((m_sites.count + kLaunchBlock - 1) / kLaunchBlock,
                      step.window.taps() / step.window.kernel.x);
    fillBook<<<blocks, kLaunchBlock, 0, stream>>>(m_table, m_sites, step.window, book);
    check(cudaGetLastError(), "a kernel launch");
  }

  void compute(std::size_t index, Timeline& timeline) override {
    const SparseStep& step = m_job.steps[index];
    m_layers.compute(index, step, BookRows{m_books[step.book].data(), m_sites.count, step.window.taps()},
                     timeline.stream());
  }

  DeviceTensor output(std::size_t index, Timeline& timeline) override {
    return {m_sites,
            m_layers.unload(placesOf(m_sites.count, m_job.steps[index].outChannels), timeline.stream())};
  }

  std::size_t memoryBytes() const override {
    std::size_t bytes = m_layers.memoryBytes() + m_lists.memoryBytes() + m_slots.bytes();
    for (const auto& book : m_books) bytes += book.bytes();
    return bytes;
  }

  const char* route() const override { return sizeof(T) == 2 ? "fused, on tensor cores" : "fused"; }

private:
  SparseJob m_job;
  PaddedLayers<T> m_layers;
  std::vector<Array<std::int32_t>> m_books;
  SiteLists m_lists;
  DeviceSites m_sites{};
  Array<std::int32_t> m_slots;
  SiteTable m_table{};
  std::optional<std::size_t> m_hashedLevel;
};

}  // namespace

std::unique_ptr<SparsePipeline> makeFusedPipeline(const SparseJob& job, Precision precision) {
  if (precision == Precision::Float16) return std::make_unique<FusedPipeline<__half>>(job);
  return std::make_unique<FusedPipeline<float>>(job);
}

}  // namespace voxelscope::gpu
