#include "core/base/recycler.hpp"
#include "kernels/runtime/device_runner.hpp"
#include "kernels/runtime/host_input.hpp"
#include "kernels/sparse/pipeline.hpp"

namespace voxelscope::gpu {
namespace {

struct HostTensor {
  Buffer<Site> sites;
  Tensor features;

  explicit HostTensor(std::pmr::memory_resource* memory)
      : sites(memory), features{{}, Buffer<float>(memory)} {}
};

SparseTensorPtr asSparseTensor(const std::shared_ptr<HostTensor>& host, const SiteSpace& space) {
  return std::make_shared<const SparseTensor>(
      SparseTensor{space, {host, &host->sites}, {host, &host->features}});
}

class GpuRunner final : public SparseRunner, public DeviceRunner {
public:
  GpuRunner(const SparseJob& job, std::unique_ptr<SparsePipeline> pipeline)
      : SparseRunner(job), m_folded(scheduleOf(job, Watched::Result)), m_pipeline(std::move(pipeline)) {
    takeInput();
  }

  bool take(const SparseJob& job) override {
    if (!SparseRunner::take(job)) return false;
    takeInput();
    return true;
  }

  Lap run(const Task& task) override { return {totalMs(Transfer::PinnedCopies, task), {}}; }
  SparseTensorPtr result() const override { return m_result; }

  std::vector<SparseTensorPtr> outputs(const Task& task) override {
    std::vector<SparseTensorPtr> all;
    Timeline& timeline = timelineOf(0);
    startAfresh(task);
    for (const Operation& operation : scheduleOf(m_job, Watched::EveryLayer)) {
      const SparseStep& step = m_job.steps[operation.step];
      task.throwIfCancelled();
      runOperation(operation, timeline);
      m_output = m_pipeline->output(operation, timeline);
      const auto host = std::make_shared<HostTensor>(std::pmr::new_delete_resource());
      copyOutput(*host, step, timeline);
      timeline.wait();
      all.push_back(asSparseTensor(host, step.out));
    }
    m_result = all.back();
    return all;
  }

  Lap layerStages(const Task& task) override { return forwardStages(m_folded, task); }

  Gradients gradients(const Tensor& seed, const Task& task) override {
    DeviceBackward& backward = seeded(seed);
    Timeline& timeline = timelineOf(0);
    const auto fetch = [&timeline](const float* values, const std::vector<std::size_t>& shape) {
      Tensor tensor = Tensor::ofShape(shape);
      copyAsync(tensor.values.data(), values, tensor.values.size(), timeline.stream());
      timeline.wait();
      return std::make_shared<const Tensor>(std::move(tensor));
    };
    const auto ofValue = [&](std::size_t value) {
      const DeviceTensor gradient = backward.gradientOf(value, timeline);
      return fetch(gradient.features, {gradient.count, m_job.channelsOf(value)});
    };
    startAfresh(task);
    for (const Operation& operation : scheduleOf(m_job, Watched::ForBackward))
      runOperation(operation, timeline);
    backward.seed(m_seed.data(), timeline);
    Gradients all{std::vector<TensorPtr>(m_job.steps.size() + 1),
                  std::vector<ParameterGradients>(m_job.steps.size())};
    for (const Reversal& reversal : reversalsOf(m_job)) {
      task.throwIfCancelled();
      const SparseStep& step = m_job.steps[reversal.step];
      if (reversal.preparesBook) backward.prepareBook(reversal.step, timeline);
      const auto [ofWeights, ofBias] = backward.reverse(reversal, timeline);
      if (ofWeights != nullptr)
        all.ofSteps[reversal.step][0] =
            fetch(ofWeights, step.weights ? step.weights->shape : std::vector{step.outChannels});
      if (ofBias != nullptr) all.ofSteps[reversal.step][1] = fetch(ofBias, {step.outChannels});
      all.ofValues[reversal.step + 1] = ofValue(reversal.step + 1);
    }
    all.ofValues[0] = ofValue(0);
    return all;
  }

  Lap trainingStages(const Tensor& seed, const Task& task) override {
    const Stopwatch watch;
    DeviceBackward& backward = seeded(seed);
    Lap lap = forwardStages(scheduleOf(m_job, Watched::ForBackward), task);
    coldMs([&](Timeline& timeline) { backward.seed(m_seed.data(), timeline); });
    for (const Reversal& reversal : reversalsOf(m_job)) {
      task.throwIfCancelled();
      const std::size_t i = reversal.step;
      if (reversal.preparesBook)
        lap.stages.push_back({layerStage(i, LayerPart::BackwardBook),
                              coldMs([&](Timeline& timeline) { backward.prepareBook(i, timeline); })});
      lap.stages.push_back({layerStage(i, LayerPart::Backward),
                            coldMs([&](Timeline& timeline) { backward.reverse(reversal, timeline); })});
    }
    lap.ms = watch.ms();
    return lap;
  }

  std::size_t memoryBytes() const override {
    return m_sites.bytes() + m_features.bytes() + m_seed.bytes() + m_pipeline->memoryBytes();
  }
  GpuPasses* gpuPasses() override { return this; }

private:
  void takeInput() {
    const SparseTensor& input = *m_job.input;
    m_hostSites.take(*input.sites);
    m_hostFeatures.take(input.features->values);
    m_input = {{m_sites.reserve(input.size()), static_cast<std::uint32_t>(input.size())},
               m_features.reserve(m_hostFeatures.size())};
    invalidate();
  }

  void startAfresh(const Task& task) {
    stageInput(Transfer::PinnedCopies);
    wallMs(kUpload, Transfer::PinnedCopies, task);
    invalidate();
    m_pipeline->begin(m_input, timelineOf(0));
  }

  DeviceBackward& seeded(const Tensor& seed) {
    if (m_pipeline->backward() == nullptr) throw Declined("it has no backward pass");
    gpu::upload(m_seed, seed.values);
    return *m_pipeline->backward();
  }

  double coldMs(const std::function<void(Timeline&)>& work) {
    return timeCold(Timeline::Detail::Whole, work).ms;
  }

  Lap forwardStages(const std::vector<Operation>& schedule, const Task& task) {
    const Stopwatch watch;
    Lap lap;
    invalidate();
    coldMs([&](Timeline& timeline) { m_pipeline->begin(m_input, timeline); });
    for (const Operation& operation : schedule) {
      task.throwIfCancelled();
      const std::size_t i = operation.step;
      if (m_job.steps[i].buildsBook)
        lap.stages.push_back({layerStage(i, LayerPart::Book),
                              coldMs([&](Timeline& timeline) { m_pipeline->buildBook(i, timeline); })});
      lap.stages.push_back({layerStage(i, LayerPart::Forward),
                            coldMs([&](Timeline& timeline) { m_pipeline->compute(operation, timeline); })});
    }
    lap.ms = watch.ms();
    return lap;
  }

  void runOperation(const Operation& operation, Timeline& timeline) {
    const std::size_t step = operation.step;
    if (m_job.steps[step].buildsBook) {
      timeline.beginStage("rule books");
      m_pipeline->buildBook(step, timeline);
      timeline.endStage();
    }
    timeline.beginStage("layers");
    m_pipeline->compute(operation, timeline);
    timeline.endStage();
  }

  void copyOutput(HostTensor& host, const SparseStep& step, const Timeline& timeline) const {
    host.features.shape = {m_output.count, step.outChannels};
    resizeScratch(host.sites, m_output.count);
    resizeScratch(host.features.values, m_output.count * step.outChannels);
    copyAsync(host.sites.data(), m_output.sites, host.sites.size(), timeline.stream());
    copyAsync(host.features.values.data(), m_output.features, host.features.values.size(), timeline.stream());
  }

  void stageInput(Transfer transfer) override {
    m_hostSites.in(transfer);
    m_hostFeatures.in(transfer);
  }

  void upload(const Turn& turn) override {
    copyAsync(m_sites.data(), m_hostSites.in(turn.transfer), m_hostSites.size(), turn.timeline.stream());
    copyAsync(m_features.data(), m_hostFeatures.in(turn.transfer), m_hostFeatures.size(),
              turn.timeline.stream());
  }

  void compute(const Turn& turn) override {
    Timeline& timeline = turn.timeline;
    timeline.beginStage("layout");
    m_pipeline->begin(m_input, timeline);
    timeline.endStage();
    for (const Operation& operation : m_folded) runOperation(operation, timeline);
    timeline.beginStage("layout");
    m_output = m_pipeline->output(m_folded.back(), timeline);
    timeline.endStage();
  }

  void download(const Turn& turn) override {
    m_result.reset();
    Recycler<HostTensor>& results =
        turn.transfer == Transfer::PageableCopies ? m_ordinaryResults : m_pinnedResults;
    copyOutput(results.next([&] { return HostTensor(memoryFor(turn.transfer)); }), m_job.steps.back(),
               turn.timeline);
    m_result = asSparseTensor(results.last(), m_job.steps.back().out);
  }

  std::string method() const override { return m_pipeline->route(); }

  std::vector<Operation> m_folded;
  std::unique_ptr<SparsePipeline> m_pipeline;
  HostInput<Site> m_hostSites;
  HostInput<float> m_hostFeatures;
  Array<Site> m_sites;
  Array<float> m_features;
  Array<float> m_seed;
  DeviceTensor m_input{};
  DeviceTensor m_output{};
  Recycler<HostTensor> m_pinnedResults;
  Recycler<HostTensor> m_ordinaryResults;
  SparseTensorPtr m_result;
};

}  // namespace

std::unique_ptr<SparseRunner> makeSparseRunner(const SparseJob& job,
                                               std::unique_ptr<SparsePipeline> pipeline) {
  return std::make_unique<GpuRunner>(job, std::move(pipeline));
}

}  // namespace voxelscope::gpu
