#include "core/normals/motion/icp.hpp"

#include "core/base/parallel.hpp"
#include "core/cloud/survey.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/geometry/subset.hpp"

#include <utility>

namespace voxelscope {
namespace {

constexpr double kFirstReachOfSize = 0.1;
constexpr double kLastReachInVoxels = 3;
constexpr double kKernelOfReach = 0.25;
/// Two normals that are over 60 degrees apart are not of one surface.
constexpr double kLeastAgreement = 0.5;
constexpr std::size_t kFewestPairs = 6;

struct Stage {
  std::size_t mostVoxels;
  int mostIterations;
  /// It ends once a step moves the source by less than this share of the reach.
  double settled;
};
constexpr Stage kCoarse{2'000, 30, 1e-2};
constexpr Stage kLast{50'000, 100, 2e-3};

struct Surfel {
  Vec3f centroid;
  Vec3f normal;
};

std::vector<Surfel> stableVoxels(const NormalsResult& result) {
  std::vector<Surfel> surfels;
  surfels.reserve(result.counts.ok);
  for (const Voxel& voxel : result.voxels) {
    if (voxel.status() == Status::Ok && voxel.hasNormal()) surfels.push_back({voxel.centroid, voxel.normal});
  }
  return surfels;
}

Box<double> bulkOf(const std::vector<Surfel>& surfels) {
  const Subset some(surfels.size(), kCoarse.mostVoxels);
  std::vector<Vec3f> points(some.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = surfels[some[i]].centroid;
  return findBulk(points);
}

Pose shiftBy(Vec3d offset) {
  return {.translation = offset};
}

/// Its poses lead from the source's centroids to the target's, each as they are stored.
class Icp {
public:
  Icp(std::vector<Surfel> source, std::vector<Surfel> target, double voxel)
      : m_source(std::move(source)),
        m_target(std::move(target)),
        m_tree(m_target, voxel),
        m_sourceBulk(bulkOf(m_source)),
        m_targetBulk(bulkOf(m_target)),
        m_partners(m_source.size()) {}

  double size() const { return length(m_targetBulk.max - m_targetBulk.min); }

  /// Returns whether it settled.
  bool run(const Stage& stage, double reach, Registration& found, const Task& task) {
    // A few pairs can swap partners for ever, so a return to any earlier pose counts too.
    std::vector<Pose> earlier;
    while (std::cmp_less(earlier.size(), stage.mostIterations)) {
      task.throwIfCancelled();
      const PlaneConstraints constraints = pair(found.transform, reach, stage.mostVoxels);
      if (constraints.pairs() < kFewestPairs) return false;
      const PlaneConstraints::Step step = constraints.solve();
      const double angle = length(step.turn);
      const Pose turn = angle > 0 ? Pose::rotation(step.turn / angle, angle) : Pose();
      earlier.push_back(found.transform);
      found.transform =
          shiftBy(middle() + step.shift).after(turn).after(shiftBy(-middle())).after(found.transform);
      found.unconstrained = step.loose;
      ++found.iterations;
      const auto isNear = [&](const Pose& pose) {
        return gap(pose, found.transform) < stage.settled * reach;
      };
      if (std::ranges::any_of(earlier, isNear)) return true;
    }
    return false;
  }

private:
  Vec3d middle() const { return (m_targetBulk.min + m_targetBulk.max) / 2.0; }

  /// The farthest that the two put a corner of the source's bulk apart.
  double gap(const Pose& a, const Pose& b) const {
    const auto& [low, high] = m_sourceBulk;
    double farthest = 0;
    for (const Vec3d corner :
         {low, Vec3d{high.x, high.y, low.z}, Vec3d{high.x, low.y, high.z}, Vec3d{low.x, high.y, high.z}})
      farthest = std::max(farthest, length(a(corner) - b(corner)));
    return farthest;
  }

  PlaneConstraints pair(const Pose& pose, double reach, std::size_t mostVoxels) {
    const Subset used(m_source.size(), mostVoxels);
    const Chunks chunks = Chunks::ofSize(used.size(), 500);
    std::vector<PlaneConstraints> parts(chunks.count());
    chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const Surfel& own = m_source[used[i]];
        const Vec3d point = pose(own.centroid.as<double>());
        // The last partner is mostly still the nearest, and no other can be farther.
        const double bound =
            1.001 * length(point.as<float>() - m_target[m_partners[used[i]]].centroid) + 0.001 * reach;
        const auto nearest = m_tree.closest(point.as<float>(), std::min(reach, bound));
        if (!nearest) continue;
        const Surfel& partner = m_target[m_partners[used[i]] = nearest->index()];
        const Vec3d normal = partner.normal.as<double>();
        const Vec3d ownNormal = pose.rotate(own.normal.as<double>());
        const double agreement = dot(normal, ownNormal);
        if (std::abs(agreement) < kLeastAgreement) continue;
        const double distance = dot(point - partner.centroid.as<double>(), normal);
        const double scaled = distance / (kKernelOfReach * reach);
        const double root = 1 / (1 + scaled * scaled);
        parts[chunk].add(point - middle(), normal, agreement < 0 ? -ownNormal : ownNormal, distance,
                         root * root);
      }
    });
    for (std::size_t i = 1; i < parts.size(); ++i) parts[0].add(parts[i]);
    return parts[0];
  }

  std::vector<Surfel> m_source;
  std::vector<Surfel> m_target;
  PointTree m_tree;
  Box<double> m_sourceBulk;
  Box<double> m_targetBulk;
  /// Of each source voxel, when it was last paired.
  std::vector<std::uint32_t> m_partners;
};

}  // namespace

Registration registerVoxels(const NormalsResult& source, const NormalsResult& target,
                            const IcpOptions& options, const Task& task) {
  const double voxel = std::max(source.settings.voxel, target.settings.voxel);
  Registration found{options.start};
  found.firstReach = found.lastReach =
      std::min(kLastReachInVoxels * voxel, options.reach > 0 ? options.reach : INFINITY);
  std::vector<Surfel> moving = stableVoxels(source);
  std::vector<Surfel> fixed = stableVoxels(target);
  if (moving.empty() || fixed.empty()) return found;

  Icp icp(std::move(moving), std::move(fixed), voxel);
  found.firstReach =
      std::max(found.lastReach, options.reach > 0 ? options.reach : kFirstReachOfSize * icp.size());
  found.transform = shiftBy(-target.origin).after(options.start).after(shiftBy(source.origin));
  const int stages = static_cast<int>(std::ceil(std::log2(found.firstReach / found.lastReach)));
  for (int stage = 0; stage <= stages; ++stage)
    icp.run(kCoarse, std::max(std::ldexp(found.firstReach, -stage), found.lastReach), found, task);
  found.converged = icp.run(kLast, found.lastReach, found, task);
  found.transform = shiftBy(target.origin).after(found.transform).after(shiftBy(-source.origin));
  return found;
}

Residuals residualsOf(const NormalsResult& source, const NormalsResult& target, const Pose& pose,
                      double reach, const Task& task) {
  const std::vector<Surfel> planes = stableVoxels(target);
  const PointTree tree(planes, target.settings.voxel);
  Residuals residuals{std::vector<float>(source.voxels.size(), quietNan())};
  const auto measure = [&](std::size_t i) {
    task.throwIfCancelled();
    const Vec3f point = (pose(source.position(source.voxels[i])) - target.origin).as<float>();
    if (const auto nearest = tree.closest(point, reach))
      residuals.distances[i] =
          std::abs(dot(point - planes[nearest->index()].centroid, planes[nearest->index()].normal));
  };
  parallelForItems(source.voxels.size(), measure, 1024);
  double squares = 0;
  double pairs = 0;
  for (const double distance : residuals.distances) {
    if (std::isnan(distance)) continue;
    squares += distance * distance;
    ++pairs;
  }
  residuals.rmse = std::sqrt(squares / pairs);
  residuals.paired = pairs / std::max(1.0, static_cast<double>(source.voxels.size()));
  return residuals;
}

}  // namespace voxelscope
