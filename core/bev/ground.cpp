#include "core/bev/ground.hpp"

#include "core/geometry/principal_axes.hpp"
#include "core/geometry/subset.hpp"

#include <map>

namespace voxelscope {
namespace {

/// Nearer than this is the vehicle itself.
constexpr double kNearest = 3;
constexpr double kFarthest = 15;

std::optional<double> commonestHeight(const std::vector<Vec3d>& points) {
  constexpr double kStep = 0.05;
  std::map<double, std::size_t> counts;
  for (const Vec3d& point : points) {
    if (point.z < 0) ++counts[std::round(point.z / kStep)];
  }
  if (counts.empty()) return std::nullopt;
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first /
         (1 / kStep);
}

}  // namespace

std::optional<Ground> groundInSweep(const Cloud& sweep) {
  const Subset subset(sweep.points.size(), 20'000);
  std::vector<Vec3d> around;
  for (std::size_t i = 0; i < subset.size(); ++i) {
    const Vec3d point = sweep.position(subset[i]);
    const double range = std::hypot(point.x, point.y);
    if (range > kNearest && range < kFarthest && isFinite(point)) around.push_back(point);
  }
  const auto height = commonestHeight(around);
  if (!height) return std::nullopt;

  // A level slab holds a strip of tilted ground, whose plane then holds more of it.
  Ground ground{*height};
  for (const double tolerance : {0.3, 0.3, 0.3, 0.2, 0.1, 0.1, 0.05}) {
    std::vector<Vec3d> near;
    std::ranges::copy_if(around, std::back_inserter(near),
                         [&](Vec3d point) { return std::abs(point.z - ground.under(point)) < tolerance; });
    constexpr std::size_t kFewest = 20;
    if (near.size() < kFewest) break;
    const PrincipalAxes spread = principalAxes(near);
    const Vec3d normal = spread.axes[0];
    if (std::abs(normal.z) < 0.8 || spread.variances[1] < 0.1) break;
    ground.slope = {-normal.x / normal.z, -normal.y / normal.z, 0};
    ground.height = spread.mean.z - dot(ground.slope, spread.mean);
  }
  return ground;
}

}  // namespace voxelscope
