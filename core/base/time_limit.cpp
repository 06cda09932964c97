#include "core/base/time_limit.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxelscope {

void requireTimely(double seconds, const std::string& remedy) {
  constexpr double kLongestRun = 1800;
  if (seconds > kLongestRun)
    throw Declined("each run would take roughly " + formatWait(seconds) + ". " + remedy);
}

std::string formatWait(double seconds) {
  const double hours = seconds / 3600;
  if (hours < 2) return formatNumber(seconds / 60, 1) + " minutes";
  return hours < 48 ? formatNumber(hours, 1) + " hours" : formatNumber(hours / 24, 1) + " days";
}

}  // namespace voxelscope
