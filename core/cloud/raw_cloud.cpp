#include "core/cloud/raw_cloud.hpp"

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <array>
#include <cfloat>
#include <cstring>
#include <span>

namespace voxelscope {
namespace {

// Below this float32 resolves a quarter of a millimetre, and an origin of 0 keeps cells equal to PCL's.
constexpr double kFarFromZero = 2048;
// A file that declares float64 has more to lose, and PCL cannot read it anyway.
constexpr double kFarFromZeroForDoubles = 256;
constexpr double kOriginStep = 10;
constexpr std::size_t kRunPoints = 2048;
constexpr std::size_t kChunkPoints = 8 * kRunPoints;
// Keeps origin / voxel within 64 bits. Nothing on Earth is near it, even in micrometres.
constexpr double kFarthestOrigin = 1e12;

/// Adds a run of points to `box`, unless one is not finite. It has no branch, so that it becomes SIMD.
template <class T>
bool addIfAllFinite(std::span<const Vec3<T>, kRunPoints> run, Box<T>& box) {
  constexpr std::size_t kLanes = 48;
  std::array<T, kLanes> low{}, high{}, zeroIfFinite{};
  low.fill(Box<T>::kLargest);
  high.fill(-Box<T>::kLargest);
  for (std::size_t i = 0; i < kRunPoints; i += kLanes / 3) {
    std::array<T, kLanes> values;
    std::memcpy(values.data(), &run[i], sizeof values);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      low[lane] = std::min(low[lane], values[lane]);
      high[lane] = std::max(high[lane], values[lane]);
      zeroIfFinite[lane] += values[lane] - values[lane];  // NOLINT(misc-redundant-expression)
    }
  }
  if (std::ranges::count(zeroIfFinite, 0) < std::ssize(zeroIfFinite)) return false;
  for (std::size_t i = 0; i < kLanes; i += 3)
    box.add(Box<T>{{low[i], low[i + 1], low[i + 2]}, {high[i], high[i + 1], high[i + 2]}});
  return true;
}

template <class T>
void measure(const Buffer<Vec3<T>>& positions, Cloud& cloud) {
  const Chunks chunks = Chunks::ofSize(positions.size(), kChunkPoints);
  std::vector<std::pair<Box<T>, std::size_t>> parts(chunks.count());
  parallelFor(chunks.count(), [&](std::size_t chunk) {
    // Whole runs, so that only the cloud's last points take the slow way.
    std::size_t begin = chunk * kChunkPoints;
    const std::size_t end = std::min(positions.size(), begin + kChunkPoints);
    Box<T> box;
    std::size_t finite = end - begin;
    for (; begin < end; begin += kRunPoints) {
      const auto run = std::span(positions).subspan(begin, std::min(kRunPoints, end - begin));
      if (run.size() == kRunPoints && addIfAllFinite<T>(run.template first<kRunPoints>(), box)) continue;
      for (const Vec3<T>& position : run) {
        if (isFinite(position)) {
          box.add(position);
        } else {
          --finite;
        }
      }
    }
    parts[chunk] = {box, finite};
  });
  for (const auto& [box, finite] : parts) {
    if (finite == 0) continue;
    cloud.bounds.add(Box<double>{box.min.template as<double>(), box.max.template as<double>()});
    cloud.finitePoints += finite;
  }
}

// Quartiles are exact, not sampled, so that neither an outlier nor the order of points moves the origin.
template <class T>
double chooseOrigin(const Buffer<Vec3<T>>& positions, const Box<double>& bounds, int axis, double far) {
  if (bounds.empty() || std::max(-bounds.min[axis], bounds.max[axis]) < far) return 0;
  std::vector<T> values;
  values.reserve(positions.size());
  for (const Vec3<T>& position : positions) {
    // Scanners write zeros for a ray with no return, and those can outnumber the real points.
    if (isFinite(position) && !(position == Vec3<T>{})) values.push_back(position[axis]);
  }
  const auto quartile = [&](std::size_t which) -> double {
    const auto place = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) * which / 4);
    std::nth_element(values.begin(), place, values.end());
    return *place;
  };
  const double median = quartile(2);
  const double distance = std::abs(median);
  if (distance < far || distance > kFarthestOrigin || distance < 2 * (quartile(3) - quartile(1))) return 0;
  return std::round(median / kOriginStep) * kOriginStep;
}

// A finite value stays finite, so that it is counted as out of range rather than as missing.
float narrow(double value) {
  return static_cast<float>(std::isfinite(value) ? std::clamp<double>(value, -FLT_MAX, FLT_MAX) : value);
}

}  // namespace

void requireRoomForPoints(std::uint64_t points, std::size_t bytesPerPoint) {
  if (points > kMostPoints) {
    throw Error(formatCount(points, "point") + " are more than the limit of " + formatCount(kMostPoints));
  }
  requireMemory(static_cast<double>(points) * static_cast<double>(bytesPerPoint),
                formatCount(points, "point"));
}

bool isNearZero(const Box<double>& bounds) {
  const Vec3d farthest = highest(-bounds.min, bounds.max);
  return std::max({farthest.x, farthest.y, farthest.z}) < kFarFromZero;
}

Cloud localise(RawCloud raw, std::pmr::memory_resource* memory) {
  Cloud cloud;
  std::visit(
      [&](const auto& positions) {
        measure(positions, cloud);
        for (int axis = 0; axis < 3; ++axis)
          cloud.origin[axis] = chooseOrigin(positions, cloud.bounds, axis,
                                            raw.declaresDoubles ? kFarFromZeroForDoubles : kFarFromZero);
      },
      raw.positions);

  auto* single = std::get_if<Buffer<Vec3f>>(&raw.positions);
  if (single != nullptr && cloud.origin == Vec3d{} && single->get_allocator().memory() == memory) {
    cloud.points = std::move(*single);
  } else if (single != nullptr && cloud.origin == Vec3d{}) {
    cloud.points = Buffer<Vec3f>(single->size(), memory);
    Chunks::ofSize(single->size(), kChunkPoints)
        .forEach([&](std::size_t, std::size_t begin, std::size_t end) {
          std::copy(single->data() + begin, single->data() + end, cloud.points.data() + begin);
        });
  } else {
    cloud.points = Buffer<Vec3f>(raw.size(), memory);
    std::visit(
        [&](const auto& positions) {
          parallelForItems(positions.size(), [&](std::size_t i) {
            const Vec3d offset = positions[i].template as<double>() - cloud.origin;
            cloud.points[i] = {narrow(offset.x), narrow(offset.y), narrow(offset.z)};
          });
        },
        raw.positions);
  }
  static_cast<CloudAttributes&>(cloud) = std::move(static_cast<CloudAttributes&>(raw));
  return cloud;
}

}  // namespace voxelscope
