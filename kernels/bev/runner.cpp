#include "core/base/parallel.hpp"
#include "kernels/bev/pipeline.hpp"
#include "kernels/runtime/device_runner.hpp"
#include "kernels/runtime/host_input.hpp"

namespace voxelscope::gpu {
namespace {

class GpuRunner final : public BevRunner, public DeviceRunner {
public:
  GpuRunner(const BevJob& job, int threads, std::unique_ptr<BevPipeline> pipeline)
      : BevRunner(job), m_threads(threads), m_pipeline(std::move(pipeline)) {
    const BevMap& map = nextMapFor(Transfer::PinnedCopies);
    m_map.reserve(map.features.values.size());
    m_counts.reserve(map.counts.size());
    takeInputs();
  }

  bool take(const BevJob& job) override {
    if (!BevRunner::take(job)) return false;
    takeInputs();
    return true;
  }

  bool buildTable(const Task& task) override {
    bool built = false;
    timelineOf(0).begin(Timeline::Detail::Nothing);
    m_threads.run([&] { built = m_pipeline->buildTable(frame(), timelineOf(0), task); });
    return built;
  }

  BevMapPtr result() const override { return m_maps.at(m_lastWasPageable ? 1 : 0).last(); }

  std::optional<double> poolMs() override {
    bool pooled = false;
    const Lap lap = timeCold(Timeline::Detail::Whole,
                             [&](Timeline& timeline) { pooled = m_pipeline->poolAgain(frame(), timeline); });
    return pooled ? std::optional(lap.ms) : std::nullopt;
  }

  std::size_t memoryBytes() const override {
    return m_inputs[0].bytes() + m_inputs[1].bytes() + m_map.bytes() + m_counts.bytes() +
           m_pipeline->memoryBytes();
  }

  std::size_t memoryInUse() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    CUDA_CALL(cudaMemGetInfo(&free, &total));
    return total - free;
  }

  GpuPasses* gpuPasses() override { return this; }

private:
  Lap runFrame(const Task& task) override { return {totalMs(Transfer::PinnedCopies, task), {}}; }

  DeviceFrame frame() const {
    return {m_inputs[0].data(), m_inputs[1].data(), m_map.data(), m_counts.data(), m_job};
  }

  void takeInputs() {
    for (std::size_t i = 0; i < m_inputs.size(); ++i) {
      m_hostInputs[i].take(m_job.inputs()[i]);
      m_inputs[i].reserve(m_hostInputs[i].size());
    }
    invalidate();
  }

  BevMap& nextMapFor(Transfer transfer) {
    m_lastWasPageable = transfer == Transfer::PageableCopies;
    return m_maps.at(m_lastWasPageable ? 1 : 0).next([&] { return m_job.blankMap(memoryFor(transfer)); });
  }

  void stageInput(Transfer transfer) override {
    for (HostInput<float>& input : m_hostInputs) input.in(transfer);
  }

  void upload(const Turn& turn) override {
    for (std::size_t i = 0; i < m_inputs.size(); ++i)
      copyAsync(m_inputs[i].data(), m_hostInputs[i].in(turn.transfer), m_hostInputs[i].size(),
                turn.timeline.stream());
  }

  void compute(const Turn& turn) override { m_pipeline->run(frame(), turn.timeline); }

  void download(const Turn& turn) override {
    BevMap& map = nextMapFor(turn.transfer);
    copyAsync(map.features.values.data(), m_map.data(), map.features.values.size(), turn.timeline.stream());
    copyAsync(map.counts.data(), m_counts.data(), map.counts.size(), turn.timeline.stream());
  }

  std::string method() const override { return m_pipeline->route(); }

  ThreadLimit m_threads;
  std::unique_ptr<BevPipeline> m_pipeline;
  std::array<HostInput<float>, 2> m_hostInputs;
  std::array<Array<float>, 2> m_inputs;
  Array<float> m_map;
  Array<std::uint32_t> m_counts;
  /// In pinned memory, and in ordinary memory.
  std::array<Recycler<BevMap>, 2> m_maps;
  bool m_lastWasPageable = false;
};

}  // namespace

std::unique_ptr<BevRunner> prepareTunedBev(const BevJob& job, int threads) {
  return std::make_unique<GpuRunner>(
      job, threads,
      job.settings.method == BevMethod::Lidar ? makePillarPipeline(job) : makeGatherPipeline(job));
}

std::unique_ptr<BevRunner> prepareBasicBev(const BevJob& job, int threads) {
  if (job.settings.method != BevMethod::LiftMax)
    throw Declined("the direct version is of lift-max alone. Use the cuda backend");
  return std::make_unique<GpuRunner>(job, threads, makeScatterPipeline(job));
}

}  // namespace voxelscope::gpu
