#include "core/timing/machine.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>
#include <pcl/pcl_config.h>
#include <sys/utsname.h>

#include <fstream>

namespace voxelscope {
namespace {

std::string cpuModel() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t value = line.find(": ");
    if (line.starts_with("model name") && value != std::string::npos) return line.substr(value + 2);
  }
  return "unknown CPU";
}

std::string systemName() {
  utsname system{};
  return uname(&system) == 0 ? fmt::format("{} {} {}", system.sysname, system.release, system.machine)
                             : "unknown";
}

/// The best that is both compiled in and supported, which is the one that Highway dispatches to.
std::string simdName() {
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

}  // namespace

std::string Machine::cpuSummary() const {
  const std::string instructions = simd.starts_with("AVX3") ? "AVX-512" : simd;  // Highway's name for it.
  return fmt::format("{}, {}, {}", cpu, formatCount(threads, "thread"), instructions);
}

std::string Machine::summary() const {
  const std::string host = cpuSummary();
  return (gpu.usable() ? fmt::format("{}, CUDA {}; {}", gpu.name, gpu.runtime, host) : host) +
         (recorded ? " (recorded)" : "");
}

Machine describeMachine(GpuInfo gpu) {
  return {cpuModel(),     availableThreads(),  simdName(),          systemName(),
          std::move(gpu), voxelscopeVersion(), VOXELSCOPE_COMPILER, PCL_VERSION_PRETTY};
}

std::string voxelscopeVersion() {
  return VOXELSCOPE_VERSION;
}

}  // namespace voxelscope
