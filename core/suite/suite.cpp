#include "core/suite/suite.hpp"

namespace voxelscope {

const Measurement* SuiteReport::find(std::string_view workload, std::string_view subject,
                                     std::string_view measure) const {
  for (const WorkloadResult& result : workloads) {
    for (const Measurement& entry : result.measurements) {
      if (result.name == workload && entry.subject == subject && entry.measure == measure) return &entry;
    }
  }
  return nullptr;
}

}  // namespace voxelscope
