#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace voxelscope {

/// SplitMix64's finaliser.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31U);
}

/// A generator that is cheap enough to seed once for each ray. Unlike <random>'s distributions, it gives the
/// same numbers with every standard library.
class Random {
public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : m_state(scramble(scramble(seed + kStep) + stream)) {}

  std::uint64_t next() { return scramble(m_state += kStep); }
  std::uint64_t below(std::uint64_t limit) { return next() % limit; }
  float unit() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }
  float between(float low, float high) { return low + (high - low) * unit(); }
  bool chance(float probability) { return unit() < probability; }

  float gaussian() {
    const float magnitude = std::sqrt(-2 * std::log(1 - unit()));
    return magnitude * std::cos(2 * std::numbers::pi_v<float> * unit());
  }

private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15ULL;
  std::uint64_t m_state;
};

}  // namespace voxelscope
