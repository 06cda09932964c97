#include "core/base/parallel.hpp"
#include "core/normals/orient/orient.hpp"
#include "core/normals/orient/patches.hpp"
#include "core/normals/traits.hpp"
#include "core/normals/workload.hpp"

namespace voxelscope {
namespace {

/// On every thread, since one takes longer to copy a million voxels than a GPU takes to orient them.
NormalsResult copyOf(const NormalsResult& result) {
  const auto& [source, library, settings, origin, viewpoint, gridCorner, voxels, counts, points, notes, tiles,
               doubtful, rule, coordinates, viewRotation] = result;
  Buffer<Voxel> copied(voxels.size());
  parallelForItems(copied.size(), [&](std::size_t i) { copied[i] = result.voxels[i]; });
  return {source, library, settings, origin,   viewpoint, gridCorner,  std::move(copied), counts,
          points, notes,   tiles,    doubtful, rule,      coordinates, viewRotation};
}

/// Orients a copy of the fit. The copy is made outside the time, since an estimator orients in place.
std::pair<NormalsResultPtr, double> oriented(const NormalsResult& fit, const OrientStage& stage,
                                             NormalsRunner& runner, ThreadLimit& threads, const Task& task) {
  const auto result = std::make_shared<NormalsResult>();
  threads.run([&] { *result = copyOf(fit); });
  const Stopwatch watch;
  threads.run([&] { orientNormals(*result, *stage.cloud, stage.plan, task, runner.orienter()); });
  return {result, watch.ms()};
}

Timings timeWithOrienting(NormalsRunner& runner, const NormalsSettings& settings, const OrientStage& stage,
                          const NormalsResult& fit, const PassTimer& timer) {
  GpuPasses* gpu = runner.gpuPasses();
  Timings timings = gpu != nullptr ? timer.timings({}) : Timings();
  const Transfer transfer = timings.gpu ? timings.gpu->transfer : Transfer::PinnedCopies;
  ThreadLimit threads(stage.threads);
  // The fit goes in as one more stage, so that its figures are of the very runs that count.
  PassStatistics whole = timer.laps([&] {
    Lap lap =
        gpu != nullptr ? Lap{gpu->totalMs(transfer, timer.task()), {}} : runner.run(settings, timer.task());
    const double orientMs = oriented(fit, stage, runner, threads, timer.task()).second;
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

}  // namespace

void NormalsTraits::admit(const Backend& backend, const Job& job, int threads) {
  validate(job.settings);
  requireTimely(backend, threads, *job.cloud, job.settings);
}

Lap NormalsTraits::compute(Runner& runner, const Job& job, Run& run, const Task& task) {
  Lap lap = runner.run(job.settings, task);
  run.result = runner.result(task);
  if (job.orient) {
    // A GPU's run has no stages of its own.
    if (lap.stages.empty()) lap.stages.push_back({"normals", lap.ms});
    ThreadLimit threads(job.orient->threads);
    const auto [result, orientMs] = oriented(*run.result, *job.orient, runner, threads, task);
    run.result = result;
    lap.stages.push_back({kOrientStage, orientMs});
    lap.ms += orientMs;
  }
  if (!job.flips.empty()) run.result = withPatchesFlipped(*run.result, job.flips, task);
  return lap;
}

Timings NormalsTraits::time(Runner& runner, const Job& job, Run&, const PassTimer& timer) {
  if (job.orient)
    return timeWithOrienting(runner, job.settings, *job.orient, *runner.result(timer.task()), timer);
  return timer.timings([&] { return runner.run(job.settings, timer.task()); });
}

Traffic NormalsTraits::traffic(const Job& job, const Run& run) {
  return {static_cast<double>(job.cloud->points.size() * sizeof(Vec3f)),
          static_cast<double>(run.result->voxels.size() * sizeof(Voxel)),
          job.orient ? "whole fit" : "whole run"};
}

Statistics timeTotal(NormalsHarness& harness, const NormalsSettings& settings, const Repetition& repetition,
                     const Task& task) {
  return harness.timer(repetition, task).total([&] { return harness.runner().run(settings, task); });
}

}  // namespace voxelscope
