#pragma once

#include "core/normals/auto_fit.hpp"
#include "core/normals/neighbourhood.hpp"

#include <array>
#include <string>

// The inner loops of the cpu backend, compiled for several instruction sets and chosen at run time.
// They give the same bits as the scalar rules in Lattice and Moments.
namespace voxelscope {

/// Arrays that these loops read must have this many readable floats after their end.
inline constexpr std::size_t kSimdPadding = 16;

struct QuantisedBlock {
  static constexpr std::size_t kPoints = 256;
  using Column = std::array<std::int32_t, kPoints>;

  alignas(64) Column cellX, cellY, cellZ, offsetX, offsetY, offsetZ;
};

/// Finds the cell and in-cell offset of up to kPoints points, leaving out unusable ones. Returns how many
/// remain.
std::size_t quantise(const Vec3f* points, std::size_t count, const Lattice& lattice, QuantisedBlock& block);

/// A bit for each of up to 64 points that lies from `low` up to but not including `high`, measured in cells.
std::uint64_t whichAreWithin(const Vec3f* points, std::size_t count, const Lattice& lattice, Vec3f low,
                             Vec3f high);

/// Positions by axis. For sumNeighbours, kSimdPadding infinities must follow them.
struct Candidates {
  const float* x;
  const float* y;
  const float* z;
  std::size_t count;

  Vec3f operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
};

/// Sums the candidates that are neighbours of `centre`.
template <class Sums>
Sums sumOneByOne(Vec3f centre, const Candidates& candidates, const Sphere& sphere) {
  Sums moments;
  for (std::size_t i = 0; i < candidates.count; ++i) {
    const Vec3f offset = candidates[i] - centre;
    if (sphere.contains(offset)) moments.add(offset, sphere.scale);
  }
  return moments;
}

/// The same with SIMD, for a neighbourhood that is not wide.
NarrowMoments sumNeighbours(Vec3f centre, const Candidates& candidates, const Sphere& sphere);

WindowSums sumWindow(Vec3f centre, const Candidates& candidates, const FitWindow& window);

}  // namespace voxelscope
