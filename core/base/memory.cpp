#include "core/base/memory.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <memory>

namespace voxelscope {

std::size_t residentBytes() {
  std::size_t total = 0;
  std::size_t resident = 0;
  if (!(std::ifstream("/proc/self/statm") >> total >> resident))
    throw Error("this system does not say how much memory a process holds");
  return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

std::size_t peakResidentBytes(bool restart) {
#ifdef __GLIBC__
  if (restart) malloc_trim(0);  // Otherwise memory that was freed earlier would be used again unseen.
#endif
  if (restart && !(std::ofstream("/proc/self/clear_refs") << "5" << std::flush))
    throw Error("this system cannot restart its record of a process's peak memory");
  std::ifstream status("/proc/self/status");
  std::size_t kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kilobytes) return kilobytes * 1024;
  }
  throw Error("this system does not say how much memory a process has held");
}

void preferHugePages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 1U << 21U;
  // It is only advice, so a refusal changes nothing.
  if (bytes >= 2 * kHugePage && std::align(kHugePage, kHugePage, data, bytes) != nullptr)
    madvise(data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

double physicalMemory() {
  static const double bytes = [] {
    const long pages = sysconf(_SC_PHYS_PAGES);
    double least =
        pages > 0 ? static_cast<double>(pages) * static_cast<double>(sysconf(_SC_PAGESIZE)) : INFINITY;
    // A container is killed at its own limit, whatever the host has.
    for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
      if (double limit = 0; std::ifstream(path) >> limit && limit > 0) least = std::min(least, limit);
    }
    return least;
  }();
  return bytes;
}

void requireMemory(double bytes, const std::string& purpose) {
  const double installed = physicalMemory();
  if (bytes <= installed) return;
  throw Error(fmt::format("{} would need {} GB of memory, and this machine has {} GB", purpose,
                          formatNumber(bytes / 1e9), formatNumber(installed / 1e9)));
}

}  // namespace voxelscope
