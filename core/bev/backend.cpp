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

std::size_t BevRunner::memoryInUse() const {
  return residentBytes();
}

std::vector<BevBackend> hostBevBackends() {
  return {{"cpu", BevBackend::Processor::Threads, prepareBevCpu,
           "A table built once, and a gather on all threads."},
          {"reference", BevBackend::Processor::OneThread, prepareBevReference,
           "The definition as plain loops on one thread, with no table."}};
}

}  // namespace voxelscope
