#include "core/bev/timing.hpp"

#include "core/timing/bandwidth.hpp"

namespace voxelscope {

BevSession::BevSession(const BevBackend& backend, const BevJob& job, int threads, const Task& task)
    : m_run{backend.name, threadsUsed(backend.processor, threads)} {
  task.report("Running " + backend.name, 0);
  const Stopwatch watch;
  m_runner = backend.prepare(job, threads);
  m_hasTable = m_runner->buildTable(task);
  m_runner->run(task);
  m_run.firstCallMs = watch.ms();
  m_run.map = std::make_shared<const BevMap>(m_runner->result());
  m_run.memoryBytes = m_runner->memoryBytes();
  m_traffic = {static_cast<double>(job.inputs()[0].size_bytes() + job.inputs()[1].size_bytes()),
               static_cast<double>(m_run.map->features.values.size() * sizeof(float))};
}

void BevSession::time(const Repetition& repetition, const Task& task) {
  const auto table = [&] {
    const Stopwatch watch;
    m_runner->buildTable(task);
    return Lap{watch.ms(), {}};
  };
  // Building it hundreds of times would only hold up the figures that matter.
  if (m_hasTable)
    m_run.tableMs =
        repeat(table,
               {.warmup = 0, .budgetMs = repetition.budgetMs / 4, .redraws = repetition.redraws, .fewest = 1},
               "Timing the table", task)
            .ms;

  const PassTimer timer{m_run.backend, repetition, task};
  BevGpuPasses* gpu = m_runner->gpuPasses();
  m_run.timings = timer.timings([&] { return m_runner->run(task); }, gpu);
  addBandwidths(*m_run.timings, m_traffic, gpu, m_run.threads, repetition, task);
  if (gpu != nullptr && gpu->poolMs())
    m_run.poolMs = timer.times([&] { return gpu->poolMs().value_or(NAN); });
}

void BevSession::soak(std::size_t frames, const RedrawWatch* redraws, const Task& task) {
  constexpr std::size_t kFramesPerReport = 50;
  // Sized first, so that the record does not count as growth.
  Soak soak{std::vector<double>(frames), std::vector<std::size_t>(frames)};
  for (std::size_t frame = 0; frame < frames; ++frame) {
    if (frame % kFramesPerReport == 0)
      task.report("Soaking " + m_run.backend, static_cast<double>(frame) / static_cast<double>(frames));
    for (bool disturbed = true; disturbed;) {
      const std::uint64_t mark = redraws != nullptr ? redraws->waitForRest(task) : 0;
      soak.latenciesMs[frame] = m_runner->run(task).ms;
      disturbed = redraws != nullptr && !redraws->quietSince(mark);
    }
    soak.memoryBytes[frame] = m_runner->memoryInUse();
  }
  m_run.soak = std::move(soak);
}

}  // namespace voxelscope
