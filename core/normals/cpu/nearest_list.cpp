#include "core/normals/cpu/nearest_list.hpp"

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/normals/cpu/nearest_list.cpp"
#include <hwy/foreach_target.h>

// This must follow foreach_target.h.
#include "core/normals/cpu/packing-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace voxelscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::uint32_t listBelow(Vec3f centre, Candidates nearby, float below, float* distances,
                        std::int32_t* places) {
  const PackedFloats f;
  const hn::RebindToSigned<decltype(f)> ints;
  std::size_t count = 0;
  auto own = hn::Iota(ints, 0);
  for (std::size_t i = 0; i < nearby.count; i += hn::Lanes(f)) {
    const auto dx = hn::Sub(hn::LoadU(f, nearby.x + i), hn::Set(f, centre.x));
    const auto dy = hn::Sub(hn::LoadU(f, nearby.y + i), hn::Set(f, centre.y));
    const auto dz = hn::Sub(hn::LoadU(f, nearby.z + i), hn::Set(f, centre.z));
    const auto squared = hn::Add(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), hn::Mul(dz, dz));
    const Packer near(hn::Lt(squared, hn::Set(f, below)));
    near.store(own, ints, places + count);
    near.store(squared, f, distances + count);
    count += near.count();
    own = hn::Add(own, hn::Set(ints, static_cast<std::int32_t>(hn::Lanes(f))));
  }
  hn::StoreU(hn::Set(f, INFINITY), f, distances + count);
  return static_cast<std::uint32_t>(count);
}

/// Shortens a list to little more than `wanted`.
std::uint32_t narrowList(float* distances, std::int32_t* places, std::uint32_t count, std::uint32_t wanted,
                         float limit) {
  const PackedFloats f;
  const hn::RebindToSigned<decltype(f)> ints;
  narrowLimit(limit, count, wanted, [&](float guess) HWY_ATTR {
    std::size_t within = 0;
    for (std::size_t i = 0; i < count; i += hn::Lanes(f))
      within += hn::CountTrue(f, hn::Le(hn::LoadU(f, distances + i), hn::Set(f, guess)));
    return static_cast<std::uint32_t>(within);
  });
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; i += hn::Lanes(f)) {
    const auto squared = hn::LoadU(f, distances + i);
    const Packer near(hn::Le(squared, hn::Set(f, limit)));
    near.store(hn::LoadU(ints, places + i), ints, places + kept);
    near.store(squared, f, distances + kept);
    kept += near.count();
  }
  return static_cast<std::uint32_t>(kept);
}

}  // namespace voxelscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxelscope {

HWY_EXPORT(listBelow);
HWY_EXPORT(narrowList);

std::uint32_t NearestList::list(Vec3f centre, const NearbyPoints& nearby, float below) {
  if (const std::size_t room = nearby.candidates().count + 2 * kSimdPadding; m_places.size() < room) {
    m_places.resize(2 * room, 0);
    for (Buffer<float>* column : {&m_squared, &m_x, &m_y, &m_z}) column->resize(2 * room);
  }
  m_below = below;
  return m_count = HWY_DYNAMIC_DISPATCH(listBelow)(centre, nearby.candidates(), below, m_squared.data(),
                                                   m_places.data());
}

float NearestList::keep(std::uint32_t most, const NearbyPoints& nearby) {
  std::uint32_t count =
      HWY_DYNAMIC_DISPATCH(narrowList)(m_squared.data(), m_places.data(), m_count, most, m_below);
  const auto neighbour = [&](std::uint32_t i) {
    return Neighbour::at(m_squared[i], nearby.indexOf(m_places[i]));
  };
  // Many are left over only where many tie.
  if (count > most + 8) {
    std::vector<Neighbour> all(count);
    for (std::uint32_t i = 0; i < count; ++i) all[i] = neighbour(i);
    std::nth_element(all.begin(), all.begin() + most, all.end());
    count = 0;
    for (std::uint32_t i = 0; i < all.size(); ++i) {
      const bool stays = neighbour(i) < all[most];
      std::tie(m_squared[count], m_places[count]) = std::pair(m_squared[i], m_places[i]);
      count += stays ? 1 : 0;
    }
  }
  for (; count > most; --count) {
    std::uint32_t farthest = 0;
    std::uint64_t largest = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      farthest = neighbour(i).bits > largest ? i : farthest;
      largest = std::max(largest, neighbour(i).bits);
    }
    std::tie(m_squared[farthest], m_places[farthest]) = std::pair(m_squared[count - 1], m_places[count - 1]);
  }
  const Candidates all = nearby.candidates();
  std::int32_t reach = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Vec3f position = all[m_places[i]];
    std::tie(m_x[i], m_y[i], m_z[i]) = std::tuple(position.x, position.y, position.z);
    reach = std::max(reach, floatBits(m_squared[i]));
  }
  m_count = count;
  for (Buffer<float>* axis : {&m_x, &m_y, &m_z}) std::fill_n(&(*axis)[count], kSimdPadding, INFINITY);
  return floatFromBits(reach);
}

}  // namespace voxelscope
#endif
