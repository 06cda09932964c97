#include "core/base/memory.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

namespace voxelscope {

std::size_t residentBytes() {
  std::size_t total = 0;
  std::size_t resident = 0;
  if (!(std::ifstream("/proc/self/statm") >> total >> resident))
    throw Error("this system does not say how much memory a process holds");
  return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

double physicalMemory() {
  const long pages = sysconf(_SC_PHYS_PAGES);
  return pages > 0 ? static_cast<double>(pages) * static_cast<double>(sysconf(_SC_PAGESIZE)) : INFINITY;
}

void requireMemory(double bytes, const std::string& purpose) {
  const double installed = physicalMemory();
  if (bytes <= installed) return;
  throw Error(fmt::format("{} would need {} GB of memory, and this machine has {} GB", purpose,
                          formatNumber(bytes / 1e9), formatNumber(installed / 1e9)));
}

}  // namespace voxelscope
