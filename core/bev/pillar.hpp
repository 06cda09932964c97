#pragma once

#include "core/geometry/plane_fit.hpp"
#include "core/map/grid.hpp"

namespace voxelscope {

/// The highest z; the mean intensity; points per square metre; and the slope, in degrees from level, of the
/// plane through the points of the 3 x 3 cells around.
enum PillarChannel : std::uint32_t { kHeight, kIntensity, kDensity, kSlope, kPillarChannels };

/// Where those points are too few, or along a line. A 0 would pass for level ground.
inline constexpr float kNoSlope = -1;

/// Sums over a cell's points, as offsets from its centre at the lowest z. It starts as all zeros.
struct PillarSums {
  enum Term { kCount, kX, kY, kZ, kXX, kXY, kXZ, kYY, kYZ, kZZ, kWithIntensity, kIntensities, kTerms };

  // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array is not for device code.
  double terms[kTerms];
  /// Above the lowest z, and so never negative.
  double top;

  static VOXELSCOPE_SHARED PillarSums of(Vec3d p, float intensity) {
    const bool known = std::isfinite(intensity);
    return {{1, p.x, p.y, p.z, p.x * p.x, p.x * p.y, p.x * p.z, p.y * p.y, p.y * p.z, p.z * p.z,
             known ? 1.0 : 0.0, known ? intensity : 0.0},
            p.z};
  }

  VOXELSCOPE_SHARED void add(const PillarSums& other) {
    for (int term = 0; term < kTerms; ++term) terms[term] += other.terms[term];
    top = greater(top, other.top);
  }

  /// As offsets from a centre that lies (x, y) before this one's.
  VOXELSCOPE_SHARED PillarSums shifted(double x, double y) const {
    PillarSums moved = *this;
    double* t = moved.terms;
    t[kX] += x * t[kCount];
    t[kY] += y * t[kCount];
    t[kXX] += x * (terms[kX] + t[kX]);
    t[kYY] += y * (terms[kY] + t[kY]);
    t[kXY] += x * terms[kY] + y * t[kX];
    t[kXZ] += x * t[kZ];
    t[kYZ] += y * t[kZ];
    return moved;
  }

  VOXELSCOPE_SHARED float slope() const {
    const double* t = terms;
    const auto spread = [t](Term product, Term a, Term b) { return t[product] - t[a] * t[b] / t[kCount]; };
    const double trace = spread(kXX, kX, kX) + spread(kYY, kY, kY) + spread(kZZ, kZ, kZ);
    if (t[kCount] < kFewestForPlane || !(trace > 1e-12 * (t[kXX] + t[kYY] + t[kZZ]))) return kNoSlope;
    const auto unit = [&](Term product, Term a, Term b) {
      return static_cast<float>(spread(product, a, b) / trace);
    };
    const PlaneFit fit = fitPlane({unit(kXX, kX, kX), unit(kXY, kX, kY), unit(kXZ, kX, kZ), unit(kYY, kY, kY),
                                   unit(kYZ, kY, kZ), unit(kZZ, kZ, kZ)});
    if (isPlaneAmbiguous(fit.l0, fit.l1, fit.l2)) return kNoSlope;
    return 57.29578F * std::atan2(std::sqrt(fit.normal.x * fit.normal.x + fit.normal.y * fit.normal.y),
                                  std::fabs(fit.normal.z));
  }
};

/// Writes one cell's channels into a [channels, y, x] map, and returns its number of points.
VOXELSCOPE_SHARED std::uint32_t finishPillar(const BevGrid& grid, const PillarSums* sums, std::uint32_t cell,
                                             float* map) {
  using enum PillarSums::Term;
  const double* own = sums[cell].terms;
  const auto channel = [&](std::uint32_t index) -> float& {
    return map[std::size_t{index} * grid.cells() + cell];
  };
  if (own[kCount] == 0) {
    for (std::uint32_t index = 0; index < kPillarChannels; ++index) channel(index) = 0;
    return 0;
  }
  const int row = static_cast<int>(cell) / grid.columns;
  const int column = static_cast<int>(cell) % grid.columns;
  PillarSums around{};
  for (int y = greater(0, row - 1); y < lesser(grid.rows, row + 2); ++y) {
    for (int x = greater(0, column - 1); x < lesser(grid.columns, column + 2); ++x)
      around.add(sums[y * grid.columns + x].shifted((x - column) * grid.cell, (y - row) * grid.cell));
  }
  channel(kHeight) = static_cast<float>(grid.zMin + sums[cell].top);
  channel(kIntensity) =
      own[kWithIntensity] > 0 ? static_cast<float>(own[kIntensities] / own[kWithIntensity]) : 0;
  channel(kDensity) = static_cast<float>(own[kCount] / (grid.cell * grid.cell));
  channel(kSlope) = around.slope();
  return static_cast<std::uint32_t>(own[kCount]);
}

}  // namespace voxelscope
