#pragma once

#include "core/normals/cpu/nearby_points.hpp"

namespace voxelscope {

/// Picks a point's nearest from those nearby, with SIMD and no sorting.
class NearestList {
public:
  /// Lists those whose squared distance is under `below`, and returns how many there are.
  std::uint32_t list(Vec3f centre, const NearbyPoints& nearby, float below);
  /// Of the last list, keeps the `most` nearest. Returns the squared distance of the farthest of them.
  float keep(std::uint32_t most, const NearbyPoints& nearby);
  /// Those that were kept.
  Candidates candidates() const { return {m_x.data(), m_y.data(), m_z.data(), m_count}; }

private:
  std::uint32_t m_count = 0;
  float m_below = 0;
  Buffer<float> m_squared;
  /// Among those nearby.
  Buffer<std::int32_t> m_places;
  Buffer<float> m_x, m_y, m_z;
};

}  // namespace voxelscope
