#pragma once

#include "core/cloud/raw_cloud.hpp"

namespace voxelscope {

/// Bytes of another type, or out of step, have exponents that no coordinate has.
inline bool isWild(double coordinate) {
  const double size = std::abs(coordinate);
  return size > 0 && (size < 1e-25 || (size > 1e15 && size < 1e38));
}

/// Returns a phrase for each sign, in the points themselves, that their file is not what its header says.
std::vector<std::string> signsOfDamage(const RawCloud& cloud);

}  // namespace voxelscope
