#pragma once

#include "core/base/random.hpp"
#include "core/geometry/vec3.hpp"

#include <algorithm>

namespace voxelscope {

/// At most `most` of `total` items, evenly spread but jittered, so that scan lines do not alias.
class Subset {
public:
  Subset(std::size_t total, std::size_t most) : m_total(total), m_size(std::min(total, most)) {}

  std::size_t size() const { return m_size; }
  bool complete() const { return m_size == m_total; }

  std::size_t operator[](std::size_t i) const {
    if (complete()) return i;
    const std::size_t begin = i * m_total / m_size;
    return begin + scramble(i) % ((i + 1) * m_total / m_size - begin);
  }

private:
  std::size_t m_total;
  std::size_t m_size;
};

/// Hashes a position, so that points can be chosen by their values and their order does not matter.
inline std::uint64_t hashOf(Vec3f point) {
  const auto bits = [](float value) -> std::uint64_t { return static_cast<std::uint32_t>(floatBits(value)); };
  return scramble(scramble(bits(point.x) << 32U | bits(point.y)) + bits(point.z) + 1);
}

}  // namespace voxelscope
