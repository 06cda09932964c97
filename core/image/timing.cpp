#include "core/image/timing.hpp"

namespace voxelscope {

ImageRun runImageBackend(const ImageBackend& backend, const ImageJob& job, int threads,
                         const Repetition& repetition, const Task& task,
                         const std::function<void(const ImageRun&)>& onResult) {
  validate(job.settings);
  ImageRun run{backend.name, threadsUsed(backend.processor, threads)};
  task.report("Running " + backend.name, 0);
  const Stopwatch watch;
  const std::unique_ptr<ImageRunner> runner = backend.prepare(job, threads);
  runner->run(task);
  run.firstCallMs = watch.ms();
  run.result = std::make_shared<const Converted>(runner->result());
  if (onResult) onResult(run);

  const PassTimer timer{backend.name, repetition, task};
  ImageGpuPasses* gpu = runner->gpuPasses();
  run.timings = timer.timings([&] { return runner->run(task); }, gpu);
  if (gpu != nullptr) run.uploadsMs = timer.times([&] { return gpu->uploadsMs(); });
  if (run.timings.gpu && !job.settings.pinned) run.timings.gpu->transfer = Transfer::PageableCopies;
  if (gpu != nullptr) run.gpuCeilings = gpu->ceilings();
  const auto traced = [&] {
    Trace trace = runner->trace(task);
    return Lap{endMs(trace), {}, std::move(trace)};
  };
  run.trace = gpu != nullptr ? timer.laps(traced).trace : run.timings.trace;
  run.timings.trace = run.trace;
  return run;
}

}  // namespace voxelscope
