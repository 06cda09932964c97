#include "kernels/runtime/ceilings.hpp"
#include "kernels/runtime/device.hpp"
#include "kernels/sparse/pipeline.hpp"

namespace voxelscope::gpu {
namespace {

struct HostTensor {
  Buffer<Site> sites;
  Buffer<float> features;

  explicit HostTensor(std::pmr::memory_resource* memory = std::pmr::new_delete_resource())
      : sites(memory), features(memory) {}
};

class GpuRunner final : public SparseRunner, public SparseGpuPasses {
public:
  /// The input is copied to pinned memory here, outside any timing, as if it had been made there.
  GpuRunner(SparseJob job, std::unique_ptr<SparsePipeline> pipeline)
      : m_job(std::move(job)), m_pipeline(std::move(pipeline)) {
    const SparseTensor& input = *m_job.input;
    m_pinnedInput.sites.assign(input.sites->begin(), input.sites->end());
    m_pinnedInput.features.assign(input.features->values.begin(), input.features->values.end());
    m_input = {{m_sites.reserve(input.size()), static_cast<std::uint32_t>(input.size())},
               m_features.reserve(input.features->values.size())};
  }

  Lap run(const Task& task) override {
    task.throwIfCancelled();
    return {totalMs(true, true), {}};
  }

  std::vector<SparseTensorPtr> outputs(const Task& task) override {
    std::vector<SparseTensorPtr> all;
    m_timeline.begin(Timeline::Detail::Nothing);
    upload(true);
    m_pipeline->begin(m_input, m_timeline);
    for (const SparseStep& step : m_job.steps) {
      task.throwIfCancelled();
      runStep(all.size());
      m_output = m_pipeline->output(all.size(), m_timeline);
      HostTensor host;
      download(host, step);
      all.push_back(makeSparseTensor(step.out, std::make_shared<const Buffer<Site>>(std::move(host.sites)),
                                     {{m_output.count, step.outChannels}, std::move(host.features)}));
    }
    // Pinning the result's memory is part of the first call, and not of a timed one.
    download(m_pinnedResult, m_job.steps.back());
    return all;
  }

  std::size_t memoryBytes() const override {
    return m_sites.bytes() + m_features.bytes() + m_pipeline->memoryBytes();
  }

  SparseGpuPasses* gpuPasses() override { return this; }
  double pageableTotalMs() override { return totalMs(false, true); }
  double copiesMs() override { return totalMs(true, false); }
  std::string route() const override { return m_pipeline->route(); }
  GpuCeilings ceilings() const override { return knownCeilings(); }
  double deviceMs() override {
    return coldMs([&] { runNet(); });
  }

  Lap stages() override {
    m_timeline.flushCache();
    m_timeline.begin(Timeline::Detail::Stages);
    upload(true);
    runNet();
    download(m_pinnedResult, m_job.steps.back());
    return m_timeline.lap();
  }

  Lap layerStages() override {
    const Stopwatch watch;
    Lap lap;
    coldMs([&] { m_pipeline->begin(m_input, m_timeline); });
    for (std::size_t i = 0; i < m_job.steps.size(); ++i) {
      if (m_job.steps[i].buildsBook)
        lap.stages.push_back({layerStage(i, true), coldMs([&] { m_pipeline->buildBook(i, m_timeline); })});
      lap.stages.push_back({layerStage(i, false), coldMs([&] { m_pipeline->compute(i, m_timeline); })});
    }
    lap.ms = watch.ms();
    return lap;
  }

private:
  template <class Work>
  double coldMs(const Work& work) {
    m_timeline.flushCache();
    m_timeline.begin(Timeline::Detail::Whole);
    work();
    m_timeline.wait();
    return m_timeline.lap().ms;
  }

  void runStep(std::size_t step) {
    if (m_job.steps[step].buildsBook) {
      m_timeline.beginStage("rule books");
      m_pipeline->buildBook(step, m_timeline);
      m_timeline.endStage();
    }
    m_timeline.beginStage("layers");
    m_pipeline->compute(step, m_timeline);
    m_timeline.endStage();
  }

  void runNet() {
    m_timeline.beginStage("layout");
    m_pipeline->begin(m_input, m_timeline);
    m_timeline.endStage();
    for (std::size_t step = 0; step < m_job.steps.size(); ++step) runStep(step);
    m_timeline.beginStage("layout");
    m_output = m_pipeline->output(m_job.steps.size() - 1, m_timeline);
    m_timeline.endStage();
  }

  double totalMs(bool pinned, bool computes) {
    const Stopwatch watch;
    m_timeline.begin(Timeline::Detail::Nothing);
    upload(pinned);
    if (computes) runNet();
    download(pinned ? m_pinnedResult : m_pageableResult, m_job.steps.back());
    return watch.ms();
  }

  void upload(bool pinned) {
    const SparseTensor& input = *m_job.input;
    m_timeline.beginStage("upload");
    copyAsync(m_sites.data(), (pinned ? m_pinnedInput.sites : *input.sites).data(), input.size(),
              m_timeline.stream());
    copyAsync(m_features.data(), (pinned ? m_pinnedInput.features : input.features->values).data(),
              input.features->values.size(), m_timeline.stream());
    m_timeline.endStage();
  }

  void download(HostTensor& host, const SparseStep& step) {
    resizeScratch(host.sites, m_output.count);
    resizeScratch(host.features, m_output.count * step.outChannels);
    m_timeline.beginStage("download");
    copyAsync(host.sites.data(), m_output.sites, host.sites.size(), m_timeline.stream());
    copyAsync(host.features.data(), m_output.features, host.features.size(), m_timeline.stream());
    m_timeline.endStage();
    m_timeline.wait();
  }

  SparseJob m_job;
  Timeline m_timeline;
  std::unique_ptr<SparsePipeline> m_pipeline;
  HostTensor m_pinnedInput{pinnedMemory()};
  HostTensor m_pinnedResult{pinnedMemory()};
  HostTensor m_pageableResult;
  Array<Site> m_sites;
  Array<float> m_features;
  DeviceTensor m_input{};
  DeviceTensor m_output{};
};

}  // namespace

std::unique_ptr<SparseRunner> makeSparseRunner(const SparseJob& job,
                                               std::unique_ptr<SparsePipeline> pipeline) {
  return std::make_unique<GpuRunner>(job, std::move(pipeline));
}

}  // namespace voxelscope::gpu
