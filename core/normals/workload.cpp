#include "core/normals/workload.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/base/time_limit.hpp"
#include "core/geometry/subset.hpp"
#include "core/normals/adaptive.hpp"
#include "core/normals/lattice.hpp"

#include <map>
#include <mutex>

namespace voxelscope {
namespace {

constexpr double kSampledPoints = 20'000;
constexpr std::size_t kProbes = 200;

/// A point of each of about `share` of the occupied cells, in an order that is random but repeatable.
std::vector<Vec3f> sampleCells(const Cloud& cloud, double voxel, double share) {
  const Lattice lattice(voxel, cloud.origin);
  const auto limit = static_cast<std::uint64_t>(share * 0x1p53);
  std::map<std::uint64_t, Vec3f> cells;
  std::mutex adding;
  parallelForItems(cloud.points.size(), [&](std::size_t i) {
    const Vec3f index = lattice.indexOf(lattice.toFrame(cloud.points[i]));
    const std::uint64_t hash = hashOf(index);
    if (hash >> 11U >= limit || !Lattice::inRange(index)) return;
    const std::lock_guard lock(adding);
    cells.try_emplace(hash, index * lattice.voxel());
  });
  std::vector<Vec3f> sample;
  sample.reserve(cells.size());
  for (const auto& [hash, corner] : cells) sample.push_back(corner);
  return sample;
}

}  // namespace

double expectedPairs(const Cloud& cloud, const NormalsSettings& settings) {
  const double share = std::min(1.0, kSampledPoints / static_cast<double>(cloud.finitePoints + 1));
  const std::vector<Vec3f> sample = sampleCells(cloud, settings.voxel, share);
  const Vec3d sensor = settings.orientation.sensor(cloud.viewpoint) - cloud.origin;
  const std::size_t probes = std::min(kProbes, sample.size());
  double near = 0;
  for (std::size_t i = 0; i < probes; ++i) {
    const double radius = settings.method == Method::Growing
                              ? AdaptiveEstimator::grownRadius(settings, sample[i], sensor)
                              : largestRadius(settings);
    near += static_cast<double>(std::ranges::count_if(sample,
                                                      [&](Vec3f other) {
                                                        return dot(other - sample[i], other - sample[i]) <
                                                               radius * radius;
                                                      }) -
                                1);
  }
  return probes == 0
             ? 0
             : static_cast<double>(sample.size()) / share * (1 + near / static_cast<double>(probes) / share);
}

bool isSurelyTimely(const NormalsBackend& backend, int threads, std::size_t points,
                    const NormalsSettings& settings) {
  constexpr double kSurelyQuickSeconds = 600;
  if (settings.method == Method::Auto || uses(settings.method, kNeighboursParameter)) return true;
  const auto voxels = static_cast<double>(points);
  const double mostCells = std::pow(2 * largestRadius(settings) / settings.voxel + 1, 3);
  return voxels * std::min(voxels, mostCells) <
         kSurelyQuickSeconds * backend.pairsPerSecond * std::max(1, threads);
}

void requireTimely(const NormalsBackend& backend, int threads, const Cloud& cloud,
                   const NormalsSettings& settings) {
  if (isSurelyTimely(backend, threads, cloud.finitePoints, settings)) return;
  const double rate = backend.pairsPerSecond * std::max(1, threads);
  const double pairs = expectedPairs(cloud, settings);
  requireTimely(pairs / rate, "That radius gives the voxels about " + formatNumber(pairs / 1e9, 2) +
                                  " billion neighbours in all; use a smaller one, or a larger voxel");
}

}  // namespace voxelscope
