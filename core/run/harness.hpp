#pragma once

#include "core/run/backend.hpp"
#include "core/run/sides.hpp"
#include "core/timing/bandwidth.hpp"

namespace voxelscope {

/// Runs one backend on frame after frame, and times it when asked. `P` is a pipeline's traits: see
/// core/run/traits.hpp.
template <class P>
class Harness {
public:
  using Job = typename P::Job;
  using Run = typename P::Run;

  Harness(typename P::Backend backend, int threads) : m_backend(std::move(backend)), m_threads(threads) {}

  const std::string& backend() const { return m_backend.name; }

  /// The answer, untimed. The runner is kept if it can take this frame, and the first call on record then
  /// stays that runner's own. Throws Declined if the backend cannot do it.
  Run compute(const Job& job, const Task& task = {}) {
    Run run;
    run.backend = m_backend.name;
    run.threads = threadsUsed(m_backend.processor, m_threads);
    m_backend.requireAvailable();
    P::admit(m_backend, job, run.threads);
    task.report("Running " + m_backend.name, 0);
    const Stopwatch watch;
    // A runner whose first call was cut short would make this one look like a quick first call.
    if (!m_firstCallMs || !m_runner->take(P::inputOf(job))) {
      m_runner.reset();
      m_firstCallMs.reset();
      m_runner = m_backend.prepare(P::inputOf(job), m_threads);
    }
    m_job = job;
    m_lap = P::compute(*m_runner, m_job, run, task);
    run.firstCallMs = m_firstCallMs.emplace(m_firstCallMs.value_or(watch.ms()));
    run.memoryBytes = m_runner->memoryBytes();
    return run;
  }

  /// Adds its timings to the run that compute() gave last.
  void time(Run& run, const Repetition& repetition, const Task& task = {}) {
    if (repetition.answerAlone) {
      run.timings = timingsOf(summarisePass({P::lapAlone(*m_runner, m_lap, task)}));
      return;
    }
    Timings timings = P::time(*m_runner, m_job, run, timer(repetition, task));
    addBandwidths(timings, P::traffic(m_job, run), m_runner->gpuPasses(), run.threads, repetition, task);
    run.timings = std::move(timings);
  }

  /// These two follow compute(), for passes of a caller's own.
  typename P::Runner& runner() { return *m_runner; }
  PassTimer timer(const Repetition& repetition, const Task& task) {
    return {m_backend.name, m_runner->gpuPasses(), repetition, task};
  }

private:
  typename P::Backend m_backend;
  int m_threads;
  std::unique_ptr<typename P::Runner> m_runner;
  std::optional<double> m_firstCallMs;
  Job m_job{};
  Lap m_lap;
};

}  // namespace voxelscope
