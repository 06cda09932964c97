#include "core/base/parallel.hpp"
#include "core/sparse/host_pipeline.hpp"

namespace voxelscope {
namespace {

class HostRunner final : public SparseRunner {
public:
  HostRunner(SparseJob job, int threads, std::unique_ptr<HostPipeline> pipeline)
      : SparseRunner(std::move(job)), m_threads(threads), m_pipeline(std::move(pipeline)) {}

  Lap run(const Task& task) override { return forward(Watched::Result, task); }

  SparseTensorPtr result() const override { return m_result; }

  std::vector<SparseTensorPtr> outputs(const Task& task) override {
    std::vector<SparseTensorPtr> all;
    forward(Watched::EveryLayer, task, &all);
    m_result = all.back();
    return all;
  }

  Gradients gradients(const Tensor& seed, const Task& task) override {
    Gradients all{std::vector<TensorPtr>(m_job.steps.size() + 1),
                  std::vector<ParameterGradients>(m_job.steps.size())};
    train(seed, task, &all);
    return all;
  }

  Lap trainingStages(const Tensor& seed, const Task& task) override { return train(seed, task, nullptr); }

  std::size_t memoryBytes() const override { return m_pipeline->memoryBytes(); }

private:
  Lap train(const Tensor& seed, const Task& task, Gradients* all) {
    HostBackward* backward = m_pipeline->backward();
    if (backward == nullptr) throw Declined("it has no backward pass");
    const Stopwatch whole;
    Lap lap = forward(Watched::ForBackward, task);
    m_threads.run([&] {
      backward->seed(seed);
      for (const Reversal& reversal : reversalsOf(m_job)) {
        const Stopwatch watch;
        if (reversal.preparesBook) backward->prepareBook(reversal.step, task);
        const double bookMs = watch.ms();
        const ParameterGradients own = backward->reverse(reversal, task);
        lap.stages.push_back({layerStage(reversal.step, LayerPart::Backward), watch.ms() - bookMs});
        if (reversal.preparesBook)
          lap.stages.push_back({layerStage(reversal.step, LayerPart::BackwardBook), bookMs});
        if (all == nullptr) continue;
        all->ofSteps[reversal.step] = own;
        all->ofValues[reversal.step + 1] =
            std::make_shared<const Tensor>(backward->gradientOf(reversal.step + 1));
      }
      if (all != nullptr) all->ofValues[0] = std::make_shared<const Tensor>(backward->gradientOf(0));
    });
    lap.ms = whole.ms();
    return lap;
  }

  Lap forward(Watched watched, const Task& task, std::vector<SparseTensorPtr>* all = nullptr) {
    const std::vector<Operation> schedule = scheduleOf(m_job, watched);
    StageTime layout{"layout"};
    StageTime books{"rule books"};
    StageTime layers{"layers"};
    Lap lap;
    const Stopwatch whole;
    const auto time = [&](StageTime& stage, const auto& work) {
      const double start = whole.ms();
      work();
      const double ms = whole.ms() - start;
      lap.trace.push_back({"host", stage.name, SpanKind::Compute, 0, start, start + ms});
      stage.ms += ms;
      return ms;
    };
    m_threads.run([&] {
      time(layout, [&] { m_pipeline->begin(m_job.input); });
      for (const Operation& operation : schedule) {
        const std::size_t i = operation.step;
        if (m_job.steps[i].buildsBook)
          lap.stages.push_back(
              {layerStage(i, LayerPart::Book), time(books, [&] { m_pipeline->buildBook(i, task); })});
        lap.stages.push_back(
            {layerStage(i, LayerPart::Forward), time(layers, [&] { m_pipeline->compute(operation, task); })});
        if (all != nullptr) all->push_back(m_pipeline->output(operation));
      }
      if (watched == Watched::Result) time(layout, [&] { m_result = m_pipeline->output(schedule.back()); });
    });
    lap.ms = whole.ms();
    lap.stages.insert(lap.stages.end(), {layout, books, layers});
    return lap;
  }

  SparseTensorPtr m_result;
  ThreadLimit m_threads;
  std::unique_ptr<HostPipeline> m_pipeline;
};

}  // namespace

std::unique_ptr<SparseRunner> makeHostRunner(const SparseJob& job, int threads,
                                             std::unique_ptr<HostPipeline> pipeline) {
  return std::make_unique<HostRunner>(job, threads, std::move(pipeline));
}

}  // namespace voxelscope
