#include "core/base/parallel.hpp"
#include "core/sparse/host_pipeline.hpp"

namespace voxelscope {
namespace {

class HostRunner final : public SparseRunner {
public:
  HostRunner(SparseJob job, int threads, std::unique_ptr<HostPipeline> pipeline)
      : SparseRunner(std::move(job)), m_threads(threads), m_pipeline(std::move(pipeline)) {}

  Lap run(const Task& task) override { return runKeeping(nullptr, task); }

  SparseTensorPtr result() const override { return m_result; }

  std::vector<SparseTensorPtr> outputs(const Task& task) override {
    std::vector<SparseTensorPtr> all;
    runKeeping(&all, task);
    m_result = all.back();
    return all;
  }

  std::size_t memoryBytes() const override { return m_pipeline->memoryBytes(); }

private:
  Lap runKeeping(std::vector<SparseTensorPtr>* all, const Task& task) {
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
      for (std::size_t i = 0; i < m_job.steps.size(); ++i) {
        if (m_job.steps[i].buildsBook)
          lap.stages.push_back({layerStage(i, true), time(books, [&] { m_pipeline->buildBook(i, task); })});
        lap.stages.push_back({layerStage(i, false), time(layers, [&] { m_pipeline->compute(i, task); })});
        if (all != nullptr) all->push_back(m_pipeline->output(i));
      }
      if (all == nullptr) time(layout, [&] { m_result = m_pipeline->output(m_job.steps.size() - 1); });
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
