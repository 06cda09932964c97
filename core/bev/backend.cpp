#include "core/bev/backend.hpp"

#include "core/base/memory.hpp"
#include "core/bev/cpu/runners.hpp"

namespace voxelscope {

namespace {

std::unique_ptr<BevRunner> prepareBevCpu(const BevJob& job, int threads) {
  if (job.settings.lifts()) return makeLiftingRunner(job, threads);
  return job.settings.method == BevMethod::Lidar ? makePillarRunner(job, threads)
                                                 : makeLookupRunner(job, threads);
}

}  // namespace

bool BevRunner::take(const BevJob& job) {
  if (!m_job.sameGeometryAs(job)) return false;
  m_job = job;
  return true;
}

Lap BevRunner::run(const Task& task) {
  if (!m_ran) buildTable(task);
  m_ran = true;
  return runFrame(task);
}

std::size_t BevRunner::memoryInUse() const {
  return residentBytes();
}

std::vector<BevBackend> hostBevBackends() {
  return {{{"cpu", "A table built once, and a gather on all threads.", Processor::Threads, prepareBevCpu}},
          {{"reference", "The definition as plain loops on one thread, with no table.", Processor::OneThread,
            prepareBevReference, Purpose::Definition}}};
}

}  // namespace voxelscope
