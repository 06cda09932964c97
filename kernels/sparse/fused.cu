// The cuda, cuda-tf32 and cuda-fp16 backends: rule books, and one kernel a layer that gathers and multiplies.

#include "kernels/sparse/backward.cuh"
#include "kernels/sparse/site_lists.hpp"
#include "kernels/sparse/strided_books.cuh"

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
  FusedPipeline(const SparseJob& job, Instructions instructions)
      : m_job(job), m_layers(job, instructions), m_books(job.steps.size()), m_sites(job.levels()) {}

  void begin(const DeviceTensor& input, Timeline& timeline) override {
    m_sites[0] = input;
    m_hashedLevel.reset();
    m_layers.buffers[0].load(input.features, placesOf(input.count, m_job.channelsOf(0)), input.count,
                             timeline.stream());
  }

  void buildBook(std::size_t index, Timeline& timeline) override {
    const SparseStep& step = m_job.steps[index];
    const DeviceSites inputs = m_sites[step.level];
    DeviceBook& book = m_books[index];
    if (step.type == LayerType::Inverse) {
      book.turn(m_books[step.other - 1].rows(), m_sites[step.outLevel].count, timeline.stream());
    } else if (step.makesSites() && StridedBooks::suits(inputs, step)) {
      m_sites[step.outLevel] = m_strided.build(inputs, step, m_lists.listOf(step.outLevel), book, timeline);
    } else {
      buildByHash(index, timeline);
    }
    if (step.weights) book.sortRows(timeline.stream());
  }

  void compute(const Operation& operation, Timeline& timeline) override {
    const SparseStep& step = m_job.steps[operation.step];
    m_layers.compute(
        operation, step,
        hasTaps(step.type) ? m_books[step.book].rows() : BookRows{nullptr, m_sites[step.level].count, 0},
        timeline.stream());
  }

  DeviceTensor output(const Operation& operation, Timeline& timeline) override {
    const SparseStep& step = m_job.steps[operation.step];
    const DeviceSites sites = m_sites[step.outLevel];
    return {sites, m_layers.buffers[operation.out].unload(placesOf(sites.count, step.outChannels),
                                                          m_layers.unpadded, timeline.stream())};
  }

  DeviceBackward* backward() override {
    return m_backward ? &*m_backward : &m_backward.emplace(m_job, m_layers, m_books);
  }

  std::size_t memoryBytes() const override {
    std::size_t bytes = m_layers.memoryBytes() + m_lists.memoryBytes() + m_strided.memoryBytes() +
                        m_slots.bytes() + (m_backward ? m_backward->memoryBytes() : 0);
    for (const auto& book : m_books) bytes += book.bytes();
    return bytes;
  }

  const char* route() const override {
    const bool plain = std::is_same_v<T, float> || (std::is_same_v<T, Tf32> && architectureOf(fillBook) < 80);
    return plain ? "fused" : "fused, on tensor cores";
  }

private:
  void buildByHash(std::size_t index, Timeline& timeline) {
    const SparseStep& step = m_job.steps[index];
    const cudaStream_t stream = timeline.stream();
    const DeviceSites inputs = m_sites[step.level];
    if (std::exchange(m_hashedLevel, step.level) != step.level) {
      const std::size_t slots = SiteTable::slotsFor(inputs.count);
      m_table = {inputs.sites, m_slots.reserve(slots), static_cast<std::uint32_t>(slots - 1)};
      CUDA_CALL(cudaMemsetAsync(m_table.rows, 0xff, slots * sizeof(std::int32_t), stream));
      launch(fillTable, inputs.count, stream, m_table, inputs.count);
    }
    if (step.makesSites()) m_sites[step.outLevel] = m_lists.activatedByHash(inputs, step, timeline);
    const DeviceSites outputs = m_sites[step.outLevel];
    std::int32_t* book = m_books[index].reshape(outputs.count, step.window.taps());
    if (outputs.count == 0) return;
    const dim3 blocks((outputs.count + kLaunchBlock - 1) / kLaunchBlock,
                      step.window.taps() / step.window.kernel.x);
    fillBook<<<blocks, kLaunchBlock, 0, stream>>>(m_table, outputs, step.window, book);
    checkLaunch();
  }

  SparseJob m_job;
  PaddedLayers<T> m_layers;
  std::vector<DeviceBook> m_books;
  SiteLists m_lists;
  StridedBooks m_strided;
  /// By level.
  std::vector<DeviceSites> m_sites;
  Array<std::int32_t> m_slots;
  SiteTable m_table{};
  std::optional<std::size_t> m_hashedLevel;
  std::optional<FusedBackward<T>> m_backward;
};

}  // namespace

std::unique_ptr<SparsePipeline> makeFusedPipeline(const SparseJob& job, Precision precision,
                                                  Instructions instructions) {
  if (precision == Precision::Float16) return std::make_unique<FusedPipeline<__half>>(job, instructions);
  if (precision == Precision::Tf32) return std::make_unique<FusedPipeline<Tf32>>(job, instructions);
  return std::make_unique<FusedPipeline<float>>(job, instructions);
}

}  // namespace voxelscope::gpu
