#pragma once

#include "core/geometry/tree_view.hpp"
#include "core/normals/voxel_fit.hpp"

// The method "auto", which the CPU and the GPU share. It sees its neighbours only through integer sums, so
// their order cannot change a bit. docs/normals.md explains the steps.
namespace voxelscope {

/// A ball around a point, in which neighbours count for less the farther they are. It may be cut down to a
/// slab through the point.
struct FitWindow {
  static constexpr float kFullWeight = 255;

  VOXELSCOPE_SHARED explicit FitWindow(float reach, Vec3f slabNormal = {}, float halfWidth = 1)
      : radius(reach),
        radiusSquared(reach * reach),
        inverseSquared(1 / radiusSquared),
        scale(65536 / reach),
        across(slabNormal / halfWidth) {}

  VOXELSCOPE_SHARED bool contains(Vec3f offset) const {
    const float height = dot(offset, across);
    return dot(offset, offset) < radiusSquared && height * height < 1;
  }

  VOXELSCOPE_SHARED float weightOf(Vec3f offset) const {
    const float height = dot(offset, across);
    const float nearness = (1 - dot(offset, offset) * inverseSquared) * (1 - height * height);
    return nearness * nearness * kFullWeight;
  }

  float radius, radiusSquared, inverseSquared;
  /// It takes offsets to 16 bits and a sign, so 64-bit sums hold eight million neighbours.
  float scale;
  Vec3f across;
};

/// Its variances are in units of the window's squared radius.
struct WindowPlane : PlaneFit {
  /// In neighbours of full weight.
  float weight;
  std::uint32_t count;

  VOXELSCOPE_SHARED bool isSound() const { return count >= 5 && l1 >= 0.02F * l2 && l1 > 0; }
};

struct WindowSums {
  std::uint32_t count = 0;
  std::int64_t weight = 0;
  Vec3<std::int64_t> first{};
  Symmetric3<std::int64_t> second{};

  VOXELSCOPE_SHARED void addIfWithin(Vec3f offset, const FitWindow& window) {
    if (!window.contains(offset)) return;
    const std::int32_t w = rounded(window.weightOf(offset));
    const Vec3<std::int32_t> at{rounded(offset.x * window.scale), rounded(offset.y * window.scale),
                                rounded(offset.z * window.scale)};
    const Vec3<std::int64_t> weighted = (at * w).as<std::int64_t>();
    ++count;
    weight += w;
    first = first + weighted;
    second.xx += weighted.x * at.x;
    second.xy += weighted.x * at.y;
    second.xz += weighted.x * at.z;
    second.yy += weighted.y * at.y;
    second.yz += weighted.y * at.z;
    second.zz += weighted.z * at.z;
  }

  /// The window's own centre is always among its neighbours, so there is some weight.
  VOXELSCOPE_SHARED WindowPlane plane() const {
    const auto w = static_cast<double>(weight);
    const Vec3d s = first.as<double>();
    const auto central = [w](std::int64_t sum, double a, double b) {
      return w * static_cast<double>(sum) - a * b;
    };
    const Symmetric3<double> c{central(second.xx, s.x, s.x), central(second.xy, s.x, s.y),
                               central(second.xz, s.x, s.z), central(second.yy, s.y, s.y),
                               central(second.yz, s.y, s.z), central(second.zz, s.z, s.z)};
    const double inverse = c.trace() > 0 ? 1 / c.trace() : 0;
    const auto unit = [inverse](double value) { return static_cast<float>(value * inverse); };
    const PlaneFit fit = fitPlane({unit(c.xx), unit(c.xy), unit(c.xz), unit(c.yy), unit(c.yz), unit(c.zz)});
    const auto trace = static_cast<float>(c.trace() / (w * w * 0x1p32));
    return {{fit.normal, greater(fit.l0, 0.0F) * trace, fit.l1 * trace, fit.l2 * trace},
            static_cast<float>(weight) / FitWindow::kFullWeight,
            count};
  }

private:
  static VOXELSCOPE_SHARED std::int32_t rounded(float value) {
    return floatBits(value + 0x1.8p23F) - 0x4b400000;
  }
};

/// Searches the tree for each window. The cpu backend has a quicker way.
struct TreeWindows {
  VOXELSCOPE_SHARED WindowPlane operator()(const FitWindow& window) const {
    WindowSums sums;
    tree.search(centre, window.radiusSquared,
                [&](Vec3f offset, float, std::uint32_t) { sums.addIfWithin(offset, window); });
    return sums.plane();
  }

  TreeView tree;
  Vec3f centre;
};

inline constexpr float kAutoScaleStep = 1.41F;
inline constexpr int kMostAutoScales = 12;
/// A window grows no further once it holds so many.
inline constexpr std::uint32_t kEnoughForAuto = 700;

/// The distance to the farthest of a point's nearest. Where those are all copies of it, `grain` stands in.
template <std::uint32_t kCount, class Tree>
VOXELSCOPE_SHARED float reachOfNearest(const Tree& tree, Vec3f centre, float grain) {
  const float reach = std::sqrt(tree.template squaredReach<kCount>(centre));
  return reach > 1e-4F * grain ? lesser(reach, 1e15F) : grain;
}

/// The noise is the spread about the plane at the smallest scale that looks flat. A few hundred points vote,
/// chosen by their values, in bins that are 2% wide.
struct NoiseVotes {
  static constexpr std::uint32_t kBins = 4096;

  static VOXELSCOPE_SHARED bool isVoter(Vec3f point, std::uint32_t points) {
    std::uint32_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
      hash = (hash ^ static_cast<std::uint32_t>(floatBits(point[axis]))) * 0x9e3779b1U;
      hash ^= hash >> 15U;
    }
    return hash % (points / 512 + 1) == 0;
  }

  template <class Tree, class PlaneIn>
  static VOXELSCOPE_SHARED std::uint32_t binFor(const Tree& tree, Vec3f centre, float grain,
                                                const PlaneIn& planeIn) {
    constexpr float kFlat = 0.24F;
    float radius = reachOfNearest<32>(tree, centre, grain);
    float flattest = 2;
    float variance = 0;
    for (int scale = 0; scale < kMostAutoScales && flattest > kFlat; ++scale, radius *= kAutoScaleStep) {
      const WindowPlane plane = planeIn(FitWindow(radius));
      if (plane.isSound() && plane.l0 < flattest * plane.l1) {
        flattest = plane.l0 / plane.l1;
        variance = plane.l0 * radius * radius;
      }
      if (plane.count > kEnoughForAuto) break;
    }
    return static_cast<std::uint32_t>(floatBits(variance)) >> 19U;
  }

  /// A standard deviation. It lies below the median, since edges and bends only ever add to a vote.
  static float noiseOf(const std::uint32_t* bins) {
    std::uint64_t votes = 0;
    for (std::uint32_t bin = 0; bin < kBins; ++bin) votes += bins[bin];
    std::uint64_t below = 0;
    for (std::uint32_t bin = 0; bin < kBins && votes > 0; ++bin) {
      below += bins[bin];
      if (5 * below > 2 * votes) return std::sqrt(floatFromBits(static_cast<std::int32_t>(bin << 19U)));
    }
    return 0;
  }
};

/// What was chosen for one point.
struct AutoChoice {
  FitWindow window{1};
  WindowPlane plane{};
  /// The squared error, in radians, that is expected of the plane.
  float risk = TreeView::kAnyDistance;
};

struct AutoFit {
  /// `planeIn(window)` fits the neighbours of `centre`.
  template <class Tree, class PlaneIn>
  VOXELSCOPE_SHARED AutoChoice choose(const Tree& tree, Vec3f centre, const PlaneIn& planeIn) const {
    const float nearest = reachOfNearest<8>(tree, centre, grain);
    const AutoChoice smooth = overScales(greater(nearest, 4.5F * noise), planeIn);
    if (smooth.risk < kNegligibleRisk) return smooth;
    return keepingEdges(smooth, 2.8F * nearest, planeIn);
  }

  template <class Tree, class PlaneIn>
  VOXELSCOPE_SHARED void fit(Voxel& voxel, const Tree& tree, const PlaneIn& planeIn) const {
    const WindowPlane plane = choose(tree, voxel.centroid, planeIn).plane;
    if (plane.count < kFewestNeighbours) return voxel.setNoNormal(plane.count);
    applyFit(voxel, plane, plane.count, facing);
  }

  float noise;
  float grain;
  Facing facing;

private:
  static constexpr float kNegligibleRisk = 1e-5F;

  /// Noise tilts a small window, and an edge or a bend tilts a large one. A scale's risk adds up both.
  template <class PlaneIn>
  VOXELSCOPE_SHARED AutoChoice overScales(float radius, const PlaneIn& planeIn) const {
    AutoChoice best;
    Vec3f blend{};
    Vec3f lastNormal{};
    float lastDoubt = 1;
    for (int scale = 0; scale < kMostAutoScales; ++scale, radius *= kAutoScaleStep) {
      const FitWindow window(radius);
      const WindowPlane plane = planeIn(window);
      const float ofNoise = noise * noise * window.inverseSquared;
      const float gap1 = greater(plane.l1 - plane.l0, 1e-9F);
      const float gap2 = greater(plane.l2 - plane.l0, 1e-9F);
      // The noise of the cloud as a whole may be less than it is here.
      const float variance = greater(ofNoise, 0.42F * plane.l0) / plane.weight *
                             (plane.l1 / (gap1 * gap1) + plane.l2 / (gap2 * gap2));
      const float unexplained = greater(plane.l0 - ofNoise, 0.0F) / gap1;
      const float doubt = variance + unexplained * unexplained;
      // An even bend leaves the normal where it was, so it counts for less than one that turns it.
      const Vec3f turn = cross(lastNormal, plane.normal);
      const float turned = dot(turn, turn) / (dot(turn, turn) + lastDoubt + 1e-12F);
      const float risk =
          plane.isSound() ? lesser(doubt + 0.3F * unexplained * (0.28F + turned) + 1e-6F, 1.0F) : 2;
      lastNormal = plane.normal;
      lastDoubt = plane.isSound() ? doubt : 1;

      // Scales of nearly equal risk share the answer, which is steadier than the best alone.
      const float merit = (1e-3F / risk) * (1e-3F / risk);
      blend = blend + plane.normal * (dot(blend, plane.normal) < 0 ? -merit * merit : merit * merit);
      if (risk <= best.risk) best = {window, plane, risk};
      const bool pastTheBest = best.risk < 0.02F && risk > 1.5F * best.risk;
      if (pastTheBest || risk < kNegligibleRisk || plane.count > kEnoughForAuto) break;
    }
    if (best.risk < 1) best.plane.normal = normalized(blend);
    return best;
  }

  /// Beside an edge, a thin slab through the point holds far more neighbours when it lies in the point's own
  /// face than when it lies along the smooth normal. Slabs are started from five directions.
  template <class PlaneIn>
  VOXELSCOPE_SHARED AutoChoice keepingEdges(const AutoChoice& smooth, float radius,
                                            const PlaneIn& planeIn) const {
    constexpr int kStarts = 5;
    // Where the noise fills a slab, choosing a face is a gamble that costs more than it wins.
    if (24 * noise > radius) return smooth;
    const float thin = greater(6 * noise, 0.015F * radius);
    const WindowPlane ball = planeIn(FitWindow(radius));
    if (ball.l0 * radius * radius < 0.22F * thin * thin) return smooth;

    AutoChoice best = smooth;
    float support = 2 * planeIn(FitWindow(radius, smooth.plane.normal, thin)).weight;
    float rivalSupport = 0;
    const Vec3f u = perpendicular(ball.normal);
    for (int start = 0; start < kStarts; ++start) {
      const Vec3f tilt = (start < 3 ? u : cross(ball.normal, u)) * (start % 2 == 0 ? -0.7F : 0.7F);
      const AutoChoice face =
          narrowed(start == 0 ? smooth.plane.normal : normalized(ball.normal + tilt), radius, thin, planeIn);
      const float weight = face.plane.weight;
      if (face.plane.l1 <= 0.05F * face.plane.l2 || weight <= 0.25F * ball.weight) continue;
      if (std::fabs(dot(face.plane.normal, best.plane.normal)) < 0.9F)
        rivalSupport = greater(rivalSupport, lesser(weight, support));
      if (weight <= support) continue;
      best = face;
      support = weight;
    }
    // On the edge itself, either face would do, and the smooth normal lies between them.
    return 1.2F * rivalSupport > support ? smooth : best;
  }

  template <class PlaneIn>
  static VOXELSCOPE_SHARED AutoChoice narrowed(Vec3f normal, float radius, float thin,
                                               const PlaneIn& planeIn) {
    AutoChoice face;
    for (int step = 0; step < 3; ++step) {
      const float share = step == 0 ? 0.2F : (step == 1 ? 0.06F : 0);
      face.window = FitWindow(radius, normal, greater(thin, share * radius));
      face.plane = planeIn(face.window);
      if (face.plane.weight > 1.1F) normal = face.plane.normal;
    }
    return face;
  }
};

}  // namespace voxelscope
