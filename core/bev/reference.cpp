// Each method in its plainest form: no table, no change of layout, and sums in float64.

#include "core/bev/backend.hpp"
#include "core/bev/pillar.hpp"
#include "core/geometry/principal_axes.hpp"
#include "core/timing/statistics.hpp"

#include <numbers>

namespace voxelscope {
namespace {

float featureOf(const BevJob& job, const FeatureShape& shape, std::uint32_t pixel, std::size_t channel) {
  const std::size_t camera = pixel / shape.perCamera();
  return job.features
      ->values[(camera * shape.channels + channel) * shape.perCamera() + pixel % shape.perCamera()];
}

void lift(const BevJob& job, BevMap& map, const Task& task) {
  const bool sums = job.settings.method == BevMethod::LiftSum;
  const FeatureShape shape = job.shape();
  const std::vector<double> depths = job.settings.depthSamples();
  std::vector<double> pooled(map.features.values.size(), sums ? 0 : NAN);
  std::vector<double> features(shape.channels);
  for (std::uint32_t pixel = 0; pixel < shape.pixels(); ++pixel) {
    task.throwIfCancelled();
    const std::size_t camera = pixel / shape.perCamera();
    const Vec3d ray = job.rayOf(pixel);
    for (std::size_t channel = 0; channel < features.size(); ++channel)
      features[channel] = featureOf(job, shape, pixel, channel);
    for (std::size_t depth = 0; depth < depths.size(); ++depth) {
      const std::uint32_t cell =
          map.grid.cellOf(sampleAt(job.rig->cameras[camera].optics.toLidar, ray, depths[depth]));
      if (cell == BevGrid::kOutside) continue;
      ++map.counts[cell];
      const double weight =
          sums
              ? job.weights
                    ->values[(camera * depths.size() + depth) * shape.perCamera() + pixel % shape.perCamera()]
              : 1;
      for (std::size_t channel = 0; channel < features.size(); ++channel) {
        double& value = pooled[channel * map.grid.cells() + cell];
        value = sums ? value + weight * features[channel] : std::fmax(value, features[channel]);
      }
    }
  }
  for (std::size_t i = 0; i < pooled.size(); ++i)
    map.features.values[i] =
        sums ? static_cast<float>(pooled[i]) : finishedMax(static_cast<float>(pooled[i]));
}

void lookUp(const BevJob& job, BevMap& map, const Task& task) {
  const FeatureShape shape = job.shape();
  const VoxelLookup lookup(job);
  for (std::uint32_t level = 0; level < job.levels(); ++level) {
    for (std::uint32_t cell = 0; cell < map.grid.cells(); ++cell) {
      task.throwIfCancelled();
      const auto pixel = lookup(level, cell);
      map.counts[cell] += pixel ? 1 : 0;
      for (std::size_t channel = 0; channel < shape.channels; ++channel)
        map.features.values[(level * std::size_t{shape.channels} + channel) * map.grid.cells() + cell] =
            pixel ? featureOf(job, shape, *pixel, channel) : 0;
    }
  }
}

double slopeOf(const std::vector<Vec3d>& points) {
  if (points.size() < kFewestForPlane) return kNoSlope;
  const PrincipalAxes spread = principalAxes(points);
  if (isPlaneAmbiguous(spread.variances[0], spread.variances[1], spread.variances[2])) return kNoSlope;
  return std::acos(std::min(1.0, std::abs(spread.axes[0].z))) * 180 / std::numbers::pi;
}

void pillars(const BevJob& job, BevMap& map, const Task& task) {
  const Cloud& cloud = *job.rig->sweep;
  const BevGrid& grid = map.grid;
  std::vector<std::vector<std::size_t>> members(grid.cells());
  for (std::size_t i = 0; i < cloud.points.size(); ++i) {
    if (const std::uint32_t cell = grid.cellOf(cloud.position(i)); cell != BevGrid::kOutside)
      members[cell].push_back(i);
  }
  std::ranges::fill(map.features.values, 0);
  for (std::uint32_t cell = 0; cell < grid.cells(); ++cell) {
    task.throwIfCancelled();
    if (members[cell].empty()) continue;
    double top = -INFINITY;
    std::vector<double> intensities;
    for (const std::size_t i : members[cell]) {
      top = std::max(top, cloud.position(i).z);
      if (std::isfinite(job.weights->values[i])) intensities.push_back(job.weights->values[i]);
    }
    std::vector<Vec3d> around;
    for (int step = 0; step < 9; ++step) {
      const int across = step % 3 - 1;
      const int along = step / 3 - 1;
      const std::uint32_t other =
          grid.cellOf(grid.pointIn(cell, 0.5, grid.zMin) + Vec3d{across * grid.cell, along * grid.cell, 0});
      if (other == BevGrid::kOutside) continue;
      for (const std::size_t i : members[other]) around.push_back(cloud.position(i));
    }
    map.counts[cell] = static_cast<std::uint32_t>(members[cell].size());
    const std::array channels{top, intensities.empty() ? 0 : summarise(intensities).mean,
                              map.counts[cell] / (grid.cell * grid.cell), slopeOf(around)};
    for (std::size_t channel = 0; channel < channels.size(); ++channel)
      map.features.values[channel * grid.cells() + cell] = static_cast<float>(channels[channel]);
  }
}

class ReferenceRunner final : public BevRunner {
public:
  explicit ReferenceRunner(const BevJob& job) : BevRunner(job) {}

  Lap runFrame(const Task& task) override {
    Stopwatch watch;
    BevMap& map = nextMap();
    std::ranges::fill(map.counts, 0);
    (m_job.settings.lifts() ? lift : (m_job.settings.method == BevMethod::FastBev ? lookUp : pillars))(
        m_job, map, task);
    watch.endStage("pool");
    return watch.lap();
  }

  std::size_t memoryBytes() const override {
    return result()->features.values.size() * (sizeof(float) + (m_job.settings.lifts() ? sizeof(double) : 0));
  }
};

}  // namespace

std::unique_ptr<BevRunner> prepareBevReference(const BevJob& job, int) {
  return std::make_unique<ReferenceRunner>(job);
}

}  // namespace voxelscope
