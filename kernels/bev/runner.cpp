#include "core/base/parallel.hpp"
#include "kernels/bev/pipeline.hpp"
#include "kernels/runtime/ceilings.hpp"
#include "kernels/runtime/device.hpp"

namespace voxelscope::gpu {
namespace {

class GpuRunner final : public BevRunner, public BevGpuPasses {
public:
  /// The frame is copied to pinned memory here, outside any timing, as if it had been made there.
  GpuRunner(const BevJob& job, int threads, std::unique_ptr<BevPipeline> pipeline)
      : m_job(job),
        m_threads(threads),
        m_pipeline(std::move(pipeline)),
        m_map(job.blankMap()),
        m_pinnedMap(m_map.features.values.size(), pinnedMemory()) {
    for (std::size_t i = 0; i < m_inputs.size(); ++i) {
      const std::span<const float> input = job.inputs()[i];
      m_pinnedInputs[i] = Buffer<float>(input.begin(), input.end(), pinnedMemory());
      m_inputs[i].reserve(input.size());
    }
    m_frame = {m_inputs[0].data(), m_inputs[1].data(), m_deviceMap.reserve(m_pinnedMap.size()),
               m_counts.reserve(m_map.counts.size())};
  }

  bool buildTable(const Task& task) override {
    bool built = false;
    m_timeline.begin(Timeline::Detail::Nothing);
    m_threads.run([&] { built = m_pipeline->buildTable(m_frame, m_timeline, task); });
    return built;
  }

  Lap run(const Task& task) override {
    task.throwIfCancelled();
    return {totalMs(true, true), {}};
  }

  BevMap result() override {
    m_timeline.begin(Timeline::Detail::Nothing);
    copyAsync(m_map.counts.data(), m_counts.data(), m_map.counts.size(), m_timeline.stream());
    download(false);
    return m_map;
  }

  std::size_t memoryBytes() const override {
    return m_inputs[0].bytes() + m_inputs[1].bytes() + m_deviceMap.bytes() + m_counts.bytes() +
           m_pipeline->memoryBytes();
  }

  std::size_t memoryInUse() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    CUDA_CALL(cudaMemGetInfo(&free, &total));
    return total - free;
  }

  BevGpuPasses* gpuPasses() override { return this; }
  double pageableTotalMs() override { return totalMs(false, true); }
  double copiesMs() override { return totalMs(true, false); }
  std::string route() const override { return m_pipeline->route(); }
  GpuCeilings ceilings() const override { return knownCeilings(); }

  double deviceMs() override {
    beginCold(Timeline::Detail::Whole);
    m_pipeline->run(m_frame, m_timeline);
    m_timeline.wait();
    return m_timeline.lap().ms;
  }

  std::optional<double> poolMs() override {
    beginCold(Timeline::Detail::Whole);
    const bool pooled = m_pipeline->poolAgain(m_frame, m_timeline);
    m_timeline.wait();
    return pooled ? std::optional(m_timeline.lap().ms) : std::nullopt;
  }

  Lap stages() override {
    beginCold(Timeline::Detail::Stages);
    upload(true);
    m_pipeline->run(m_frame, m_timeline);
    download(true);
    return m_timeline.lap();
  }

private:
  void beginCold(Timeline::Detail detail) {
    m_timeline.flushCache();
    m_timeline.begin(detail);
  }

  double totalMs(bool pinned, bool computes) {
    const Stopwatch watch;
    m_timeline.begin(Timeline::Detail::Nothing);
    upload(pinned);
    if (computes) m_pipeline->run(m_frame, m_timeline);
    download(pinned);
    return watch.ms();
  }

  void upload(bool pinned) {
    m_timeline.beginStage("upload");
    for (std::size_t i = 0; i < m_inputs.size(); ++i)
      copyAsync(m_inputs[i].data(), pinned ? m_pinnedInputs[i].data() : m_job.inputs()[i].data(),
                m_pinnedInputs[i].size(), m_timeline.stream());
    m_timeline.endStage();
  }

  void download(bool pinned) {
    m_timeline.beginStage("download");
    copyAsync(pinned ? m_pinnedMap.data() : m_map.features.values.data(), m_deviceMap.data(),
              m_pinnedMap.size(), m_timeline.stream());
    m_timeline.endStage();
    m_timeline.wait();
  }

  BevJob m_job;
  ThreadLimit m_threads;
  Timeline m_timeline;
  std::unique_ptr<BevPipeline> m_pipeline;
  BevMap m_map;
  Buffer<float> m_pinnedMap;
  std::array<Buffer<float>, 2> m_pinnedInputs;
  std::array<Array<float>, 2> m_inputs;
  Array<float> m_deviceMap;
  Array<std::uint32_t> m_counts;
  DeviceFrame m_frame{};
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
