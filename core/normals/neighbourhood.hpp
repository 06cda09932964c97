#pragma once

#include "core/cloud/cloud.hpp"
#include "core/geometry/bricks.hpp"
#include "core/normals/lattice.hpp"
#include "core/normals/settings.hpp"
#include "core/normals/voxel_fit.hpp"

namespace voxelscope {

/// Which centroids are neighbours, and how their offsets become integers.
struct Sphere {
  static constexpr int kNarrowBits = 22;
  static constexpr int kWideBits = 46;

  VOXELSCOPE_SHARED Sphere(double radius, bool wide)
      : radiusSquared(static_cast<float>(radius * radius)),
        scale(powerOfTwo((wide ? kWideBits : kNarrowBits) - 1 -
                         binaryExponent(static_cast<float>(radius * 1.00001)))) {}

  /// PCL's test: strict, in float32, with no fused multiply-add.
  VOXELSCOPE_SHARED bool contains(Vec3f offset) const { return dot(offset, offset) < radiusSquared; }

  float radiusSquared;
  /// A power of two that takes the radius to just under 2^22, or 2^46 if wide.
  float scale;
};

/// The sphere of a run's own radius, with the size of its sums and the side that its normals face.
struct Neighbourhood : Sphere {
  static constexpr std::size_t kMostNarrow = 1U << 19U;

  Neighbourhood(double radius, bool wideSums, Facing side)
      : Sphere(radius, wideSums), wide(wideSums), facing(side) {}

  /// 64-bit sums of 22-bit offsets cannot overflow with under 2^19 neighbours, which is what a sphere of 38
  /// voxels holds.
  static bool needsWideSums(const NormalsSettings& settings, std::size_t points) {
    if (settings.method == Method::Auto || uses(settings.method, kNeighboursParameter)) return false;
    return largestRadius(settings) > 38 * settings.voxel || (settings.keepsPoints && points >= kMostNarrow);
  }

  bool wide;
  Facing facing;
};

/// Integer sums over a neighbourhood: exact, so the order and grouping of the additions cannot matter.
template <class Offset, class Sum>
struct Moments {
  std::uint32_t count = 0;
  Vec3<Sum> first{};
  Symmetric3<Sum> second{};

  VOXELSCOPE_SHARED void add(Vec3f offset, float scale) {
    const Offset x = nearest(offset.x, scale);
    const Offset y = nearest(offset.y, scale);
    const Offset z = nearest(offset.z, scale);
    ++count;
    first = first + Vec3<Sum>{x, y, z};
    second.xx += Sum{x} * x;
    second.xy += Sum{x} * y;
    second.xz += Sum{x} * z;
    second.yy += Sum{y} * y;
    second.yz += Sum{y} * z;
    second.zz += Sum{z} * z;
  }

  VOXELSCOPE_SHARED void finish(Voxel& voxel, const Facing& facing) const {
    if (count < kFewestNeighbours) return voxel.setNoNormal(count);
    const double n = count;
    const Vec3d s{real(first.x), real(first.y), real(first.z)};
    const Symmetric3<double> c{n * real(second.xx) - s.x * s.x, n * real(second.xy) - s.x * s.y,
                               n * real(second.xz) - s.x * s.z, n * real(second.yy) - s.y * s.y,
                               n * real(second.yz) - s.y * s.z, n * real(second.zz) - s.z * s.z};
    const double inverseTrace = c.trace() > 0 ? 1 / c.trace() : 0;
    const Symmetric3<float> unit{
        static_cast<float>(c.xx * inverseTrace), static_cast<float>(c.xy * inverseTrace),
        static_cast<float>(c.xz * inverseTrace), static_cast<float>(c.yy * inverseTrace),
        static_cast<float>(c.yz * inverseTrace), static_cast<float>(c.zz * inverseTrace)};
    applyFit(voxel, fitPlane(unit), count, facing);
  }

private:
  static VOXELSCOPE_SHARED Offset nearest(float value, float scale) {
    if constexpr (sizeof(Offset) == sizeof(float)) {
      // Adding 1.5 * 2^23 leaves the rounded integer in the low bits, and GPUs add far faster than they
      // convert.
#ifdef __CUDA_ARCH__
      return floatBits(fmaf(value, scale, 0x1.8p23F)) - 0x4b400000;  // The product is exact either way.
#else
      return floatBits(value * scale + 0x1.8p23F) - 0x4b400000;
#endif
    } else {
      return static_cast<Offset>(std::rint(value * scale));
    }
  }

  static VOXELSCOPE_SHARED double real(Sum value) {
    if constexpr (sizeof(Sum) == sizeof(double)) {
      return static_cast<double>(value);
    } else {
      // By halves, so that it does not rest on two compilers' 128-bit conversions agreeing.
      const Sum magnitude = value < 0 ? -value : value;
      const double result = static_cast<double>(static_cast<std::uint64_t>(magnitude >> 64)) * 0x1p64 +
                            static_cast<double>(static_cast<std::uint64_t>(magnitude));
      return value < 0 ? -result : result;
    }
  }
};

using NarrowMoments = Moments<std::int32_t, std::int64_t>;
using WideMoments = Moments<std::int64_t, __int128_t>;

/// The rules of one run, which every backend follows.
struct NormalsRules {
  NormalsRules(const NormalsSettings& settings, const Cloud& cloud)
      : NormalsRules(settings, cloud, cloud.points.size()) {}
  /// For so many points that the cloud describes and does not hold.
  NormalsRules(const NormalsSettings& settings, const Cloud& cloud, std::size_t points)
      : lattice(settings.voxel, cloud.origin),
        sensor(settings.orientation.sensor(cloud.viewpoint) -
               Lattice::frameOrigin(settings.voxel, cloud.origin)),
        neighbourhood(settings.radius, Neighbourhood::needsWideSums(settings, points),
                      settings.orientation.isDirection() ? Facing{settings.orientation.vector.as<float>(), 0}
                                                         : Facing{sensor.as<float>(), 1}),
        bricks(settings.radius, settings.voxel) {}

  Lattice lattice;
  /// In the lattice frame.
  Vec3d sensor;
  Neighbourhood neighbourhood;
  Bricks bricks;
};

}  // namespace voxelscope
