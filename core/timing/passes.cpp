#include "core/timing/passes.hpp"

namespace voxelscope {

PassTimer::~PassTimer() {
  if (m_gpu != nullptr) m_gpu->endPasses();
}

PassStatistics PassTimer::laps(const std::function<Lap()>& run) const {
  return repeat(run, m_repetition, "Timing " + m_backend, m_task);
}

Statistics PassTimer::times(const std::function<double()>& run) const {
  run();
  return laps([&] { return Lap{run(), {}}; }).ms;
}

std::pair<Statistics, Transfer> PassTimer::fastestTotal() const {
  std::pair fastest(summarise({}), Transfer::PinnedCopies);
  for (const Transfer transfer : m_gpu->transfers()) {
    const Statistics total = times([&] { return m_gpu->totalMs(transfer, m_task); });
    if (fastest.first.count == 0 || total.median < fastest.first.median) fastest = {total, transfer};
  }
  return fastest;
}

Statistics PassTimer::total(const std::function<Lap()>& run) const {
  return m_gpu != nullptr ? fastestTotal().first : laps(run).ms;
}

Timings PassTimer::timings(const std::function<Lap()>& run) const {
  if (m_gpu == nullptr) return timingsOf(laps(run));
  const auto [total, transfer] = fastestTotal();
  m_gpu->stages(m_task);
  Timings timings = timingsOf(laps([&] { return m_gpu->stages(m_task); }));
  timings.total = total;
  timings.gpu = {times([&] { return m_gpu->deviceMs(m_task); }),
                 times([&] { return m_gpu->totalMs(Transfer::PageableCopies, m_task); }),
                 times([&] { return m_gpu->copiesMs(); }), transfer, m_gpu->route()};
  return timings;
}

}  // namespace voxelscope
