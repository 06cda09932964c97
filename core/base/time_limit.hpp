#pragma once

#include <string>

namespace voxelscope {

/// Throws Declined, with `remedy`, if one run is expected to take over half an hour: timing it would take
/// hours.
void requireTimely(double seconds, const std::string& remedy);

/// Formats a long wait in minutes, hours or days.
std::string formatWait(double seconds);

}  // namespace voxelscope
