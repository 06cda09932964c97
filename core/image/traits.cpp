#include "core/image/traits.hpp"

namespace voxelscope {

void ImageTraits::admit(const Backend& backend, const Job& job, int) {
  validate(job.settings);
  if (backend.has(job.settings.op)) return;
  throw Declined(backend.scope == Backend::Scope::Conversions
                     ? "it only converts colours"
                     : "it is for blur, sobel and histogram, since a conversion has nothing to share");
}

Lap ImageTraits::compute(Runner& runner, const Job&, Run& run, const Task& task) {
  Lap lap = runner.run(task);
  run.result = std::make_shared<const Converted>(runner.result());
  return lap;
}

Timings ImageTraits::time(Runner& runner, const Job&, Run& run, const PassTimer& timer) {
  Timings timings = timer.timings([&] { return runner.run(timer.task()); });
  if (!timings.gpu) return timings;
  run.uploadsMs = timer.times([&] { return runner.uploadsMs().value_or(NAN); });
  run.gpuCeilings = runner.gpuPasses()->ceilings();
  // The stages are of one frame at a time, and would hide how the streams overlap.
  const auto traced = [&] {
    Trace trace = runner.trace(timer.task());
    return Lap{endMs(trace), {}, std::move(trace)};
  };
  timings.trace = timer.laps(traced).trace;
  return timings;
}

}  // namespace voxelscope
