#pragma once

#include <cstddef>

namespace voxelscope {

/// The fraction that `part` is of `whole`, or 0 if the whole is nothing.
inline double shareOf(std::size_t part, std::size_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace voxelscope
