#include "core/cloud/missing_returns.hpp"

#include "core/base/parallel.hpp"

#include <array>
#include <atomic>

namespace voxelscope {
namespace {

/// A mesh's corner is repeated for each face that meets there.
constexpr std::size_t kMostCopiesOfACorner = 16;

/// Finds up to kCount distinct points, the nearest first, apart from those at `centre` and at `marker`.
template <std::size_t kCount, class T>
std::vector<Vec3d> nearestTo(Vec3d centre, const Buffer<Vec3<T>>& positions, Vec3<T> marker) {
  const auto distance = [centre](Vec3d point) { return dot(point - centre, point - centre); };
  std::vector<Vec3d> nearest;
  double limit = INFINITY;
  for (const Vec3<T>& position : positions) {
    const Vec3d point = position.template as<double>();
    const double squared = distance(point);
    if (!(squared < limit) || squared == 0 || position == marker || std::ranges::count(nearest, point) > 0)
      continue;
    nearest.insert(std::ranges::upper_bound(nearest, squared, {}, distance), point);
    if (nearest.size() > kCount) nearest.pop_back();
    if (nearest.size() == kCount) limit = distance(nearest.back());
  }
  return nearest;
}

/// Whether a surface reaches the marker: its nearest point is not far from it, for that point's own spacing.
template <class T>
bool liesOnSurface(const Buffer<Vec3<T>>& positions, Vec3<T> marker) {
  const Vec3d at = marker.template as<double>();
  const std::vector<Vec3d> closest = nearestTo<1>(at, positions, marker);
  if (closest.empty()) return true;
  const std::vector<Vec3d> around = nearestTo<4>(closest[0], positions, marker);
  return around.empty() || length(closest[0] - at) <= 3 * length(around.back() - closest[0]);
}

template <class T>
std::size_t leaveOut(Buffer<Vec3<T>>& positions, Vec3<T> marker, bool fromSensor) {
  std::atomic<std::size_t> found = 0;
  Chunks::perThread(positions.size(), 1U << 16U)
      .forEach([&](std::size_t, std::size_t begin, std::size_t end) {
        found += std::count(positions.data() + begin, positions.data() + end, marker);
      });
  if (found == 0 || (found == 1 && !fromSensor)) return 0;
  // A polar grid repeats its pole for each spoke.
  const auto spokes = static_cast<std::size_t>(fromSensor ? 0 : 2 * std::sqrt(positions.size()));
  if (found <= std::max(kMostCopiesOfACorner, spokes) && liesOnSurface(positions, marker)) return 0;
  std::ranges::replace(positions, marker, Vec3<T>{NAN, NAN, NAN});
  return found;
}

}  // namespace

void leaveOutMissingReturns(RawCloud& cloud) {
  const bool fromSensor = std::ranges::any_of(cloud.scansOf(cloud.size()),
                                              [](const Scan& scan) { return scan.clue != SensorClue::None; });
  std::visit(
      [&]<class T>(Buffer<Vec3<T>>& positions) {
        cloud.leftOut.noReturn += leaveOut(positions, Vec3<T>{}, fromSensor);
        if (!(cloud.viewpoint == Vec3d{}))
          cloud.leftOut.noReturn += leaveOut(positions, cloud.viewpoint.as<T>(), fromSensor);
      },
      cloud.positions);
}

}  // namespace voxelscope
