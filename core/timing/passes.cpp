#include "core/timing/passes.hpp"

namespace voxelscope {

PassStatistics PassTimer::laps(const std::function<Lap()>& run) const {
  return repeat(run, repetition, "Timing " + backend, task);
}

PassStatistics PassTimer::primedLaps(const std::function<Lap()>& run) const {
  run();
  return laps(run);
}

Statistics PassTimer::times(const std::function<double()>& run) const {
  return primedLaps([&] { return Lap{run(), {}}; }).ms;
}

Timings PassTimer::timings(const std::function<Lap()>& run, TransferPasses* gpu) const {
  PassStatistics total = laps(run);
  if (gpu == nullptr) return {total.ms, std::move(total.stages), std::nullopt, std::move(total.trace)};
  GpuTimings passes{times([&] { return gpu->deviceMs(); }), times([&] { return gpu->pageableTotalMs(); }),
                    times([&] { return gpu->copiesMs(); }), Transfer::PinnedCopies, gpu->route()};
  PassStatistics staged = primedLaps([&] { return gpu->stages(); });
  return {total.ms, std::move(staged.stages), std::move(passes), std::move(staged.trace)};
}

}  // namespace voxelscope
