#include "core/normals/timing.hpp"

#include "core/base/parallel.hpp"
#include "core/normals/orient/orient.hpp"
#include "core/normals/workload.hpp"
#include "core/timing/bandwidth.hpp"
#include "core/timing/passes.hpp"

namespace voxelscope {
namespace {

std::pair<Statistics, Transfer> fastestTotal(GpuPasses& gpu, const NormalsSettings& settings,
                                             const PassTimer& timer) {
  std::pair fastest(summarise({}), Transfer::PinnedCopies);
  for (const Transfer transfer : gpu.pinnedTransfers()) {
    const Statistics total = timer.times([&] { return gpu.totalMs(settings, transfer, timer.task); });
    if (fastest.first.count == 0 || total.median < fastest.first.median) fastest = {total, transfer};
  }
  return fastest;
}

Timings timeOnGpu(GpuPasses& gpu, const NormalsSettings& settings, const PassTimer& timer) {
  const auto [total, fastest] = fastestTotal(gpu, settings, timer);
  PassStatistics staged = timer.primedLaps([&] { return gpu.stages(settings, timer.task); });
  Timings timings{total, std::move(staged.stages), std::nullopt, std::move(staged.trace)};
  timings.gpu = {timer.times([&] { return gpu.deviceMs(settings, timer.task); }),
                 timer.times([&] { return gpu.totalMs(settings, Transfer::PageableCopies, timer.task); }),
                 timer.times([&] { return gpu.copiesMs(); }), fastest, gpu.route()};
  return timings;
}

}  // namespace

BackendSession::BackendSession(NormalsBackend backend, CloudPtr cloud, int threads)
    : m_backend(std::move(backend)),
      m_cloud(std::move(cloud)),
      m_threads(threadsUsed(m_backend.processor, threads)),
      m_orientThreads(std::make_unique<ThreadLimit>(threads)) {}

NormalsRun BackendSession::compute(const NormalsSettings& settings, const Task& task,
                                   std::optional<OrientStage> orient) {
  validate(settings);
  requireTimely(m_backend, m_threads, *m_cloud, settings);
  task.report("Running " + m_backend.name, 0);
  const Stopwatch watch;
  if (!m_runner) m_runner = m_backend.prepare(m_cloud, m_threads);
  m_runner->run(settings, task);
  const double firstCallMs = watch.ms();
  NormalsResultPtr result = m_runner->result(task);
  m_voxels = result->voxels.size();
  m_orient = std::move(orient);
  m_fit = m_orient ? result : nullptr;
  double orientMs = 0;
  if (m_orient) std::tie(result, orientMs) = oriented(*m_orient, task);
  return {m_backend.name, m_threads, std::move(result), firstCallMs + orientMs, std::nullopt};
}

std::pair<NormalsResultPtr, double> BackendSession::oriented(const OrientStage& stage, const Task& task) {
  const auto result = std::make_shared<NormalsResult>(*m_fit);
  const Stopwatch watch;
  m_orientThreads->run([&] { orientNormals(*result, *stage.cloud, stage.plan, task); });
  return {result, watch.ms()};
}

Timings BackendSession::timeWithOrienting(const NormalsSettings& settings, const OrientStage& stage,
                                          const PassTimer& timer) {
  GpuPasses* gpu = m_runner->gpuPasses();
  Timings timings = gpu != nullptr ? timeOnGpu(*gpu, settings, timer) : Timings();
  const Transfer transfer = timings.gpu ? timings.gpu->transfer : Transfer::PinnedCopies;
  // The fit goes in as one more stage, so that its figures are of the very runs that count.
  PassStatistics whole = timer.laps([&] {
    Lap lap = gpu != nullptr ? Lap{gpu->totalMs(settings, transfer, timer.task), {}}
                             : m_runner->run(settings, timer.task);
    const double orientMs = oriented(stage, timer.task).second;
    lap.stages.insert(lap.stages.end(), {{kOrientStage, orientMs}, {"fit", lap.ms}});
    lap.ms += orientMs;
    return lap;
  });
  // A GPU's fit has a pass of its own, in which it does not idle between runs.
  timings.fit = gpu != nullptr ? timings.total : whole.stages.back().ms;
  whole.stages.pop_back();
  timings.total = whole.ms;
  timings.stages.insert(timings.stages.end(), whole.stages.begin(), whole.stages.end());

  std::erase_if(whole.trace,
                [](const Span& span) { return span.name == "fit" || span.name == kOrientStage; });
  if (gpu == nullptr) timings.trace = whole.trace;
  const double fitEndMs = endMs(timings.trace);
  timings.trace.push_back(
      {"host", kOrientStage, SpanKind::Compute, 0, fitEndMs, fitEndMs + whole.stages.back().ms.median});
  return timings;
}

Timings BackendSession::time(const NormalsSettings& settings, const Repetition& repetition,
                             const Task& task) {
  if (!m_runner) compute(settings, task);
  const PassTimer timer{m_backend.name, repetition, task};
  GpuPasses* gpu = m_runner->gpuPasses();
  Timings timings;
  if (m_orient) {
    timings = timeWithOrienting(settings, *m_orient, timer);
  } else if (gpu != nullptr) {
    timings = timeOnGpu(*gpu, settings, timer);
  } else {
    timings = timer.timings([&] { return m_runner->run(settings, task); }, nullptr);
  }
  const Traffic traffic{static_cast<double>(m_cloud->points.size() * sizeof(Vec3f)),
                        static_cast<double>(m_voxels * sizeof(Voxel))};
  addBandwidths(timings, traffic, gpu, m_threads, repetition, task);
  return timings;
}

Statistics BackendSession::timeTotal(const NormalsSettings& settings, const Repetition& repetition,
                                     const Task& task) {
  GpuPasses* gpu = m_runner ? m_runner->gpuPasses() : nullptr;
  if (gpu == nullptr) return time(settings, repetition, task).total;
  return fastestTotal(*gpu, settings, {m_backend.name, repetition, task}).first;
}

std::vector<Speedup> speedups(const NormalsRun& a, const NormalsRun& b) {
  for (const NormalsRun* run : {&a, &b}) {
    if (run->result && run->result->settings.keepsPoints) return {};
  }
  if (!a.timings || !b.timings) return {};
  return speedupsBetween({a.backend, *a.timings}, {b.backend, *b.timings});
}

}  // namespace voxelscope
