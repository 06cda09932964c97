#include "core/normals/sweep/scaling.hpp"

#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/normals/traits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

/// A backend that took longer than this is spared the larger sizes.
constexpr double kLongestRunMs = 1500;

std::vector<std::size_t> sizesUpTo(std::size_t points) {
  std::vector<std::size_t> sizes;
  for (std::size_t decade = 10; decade < points; decade *= 10) {
    for (const std::size_t size : {decade, 3 * decade}) {
      if (size + size / 2 < points) sizes.push_back(size);
    }
  }
  sizes.push_back(points);
  return sizes;
}

/// The `count` finite points nearest the middle of the bulk, in their own order.
CloudPtr middlePart(const Input& input, std::size_t count) {
  const Cloud& cloud = *input.cloud;
  if (count == cloud.finitePoints) return input.cloud;
  const auto distanceOf = [middle = input.survey.bulk.centre()](Vec3f point) {
    return isFinite(point) ? length(point.as<double>() - middle) : INFINITY;
  };
  std::vector<double> distances(cloud.points.size());
  std::ranges::transform(cloud.points, distances.begin(), distanceOf);
  std::ranges::nth_element(distances, distances.begin() + static_cast<std::ptrdiff_t>(count - 1));
  Buffer<Vec3f> part;
  for (std::size_t i = 0; i < cloud.points.size() && part.size() < count; ++i) {
    if (distanceOf(cloud.points[i]) <= distances[count - 1]) part.push_back(cloud.points[i]);
  }
  return withPoints(cloud, cloud.origin, std::move(part));
}

double bestAt(const Scaling& scaling, std::size_t size, bool onGpu) {
  double best = INFINITY;
  for (const ScalingSeries& series : scaling.series) {
    if (series.onGpu == onGpu && size < series.totalMs.size()) best = std::min(best, series.totalMs[size]);
  }
  return best;
}

std::size_t sizesOnBoth(const Scaling& scaling) {
  std::size_t count = 0;
  while (std::isfinite(bestAt(scaling, count, true) + bestAt(scaling, count, false))) ++count;
  return count;
}

}  // namespace

void runScaling(Scaling& scaling, const Input& input, const NormalsBackends& backends, int threads,
                const Repetition& repetition, const Task& task, const std::function<void()>& onSize) {
  if (input.cloud->finitePoints == 0) throw Error(input.cloud->name() + ": it has no finite points to time");
  scaling.sizes = sizesUpTo(input.cloud->finitePoints);
  scaling.inputs = input.cloud->sourceNames();
  scaling.unit = input.unit();
  scaling.series.clear();
  for (const NormalsBackend& backend : backends.all()) {
    if (backend.available()) scaling.series.push_back({backend.name, backend.onGpu()});
  }
  const Task quiet{task.stop, {}};
  for (std::size_t i = 0; i < scaling.sizes.size(); ++i) {
    task.report("Timing " + formatCount(scaling.sizes[i], "point"),
                static_cast<double>(i) / static_cast<double>(scaling.sizes.size()));
    const CloudPtr part = middlePart(input, scaling.sizes[i]);
    for (ScalingSeries& series : scaling.series) {
      if (series.stopped.empty() && i > 0 && series.totalMs.back() > kLongestRunMs)
        series.stopped = "a run took over " + formatDuration(kLongestRunMs);
      if (!series.stopped.empty()) continue;
      series.stopped = refusalOf([&] {
        NormalsHarness harness(backends.require(series.backend), threads);
        const NormalsSettings settings = settingsToRun(scaling.settings, input.survey.spacing);
        harness.compute({part, settings}, quiet);
        series.totalMs.push_back(timeTotal(harness, settings, repetition, quiet).median);
      });
    }
    onSize();
  }
}

std::optional<std::size_t> crossover(const Scaling& scaling) {
  std::optional<std::size_t> from;
  for (std::size_t i = sizesOnBoth(scaling);
       i > 0 && bestAt(scaling, i - 1, true) < bestAt(scaling, i - 1, false); --i)
    from = scaling.sizes.at(i - 1);
  return from;
}

std::string scalingVerdict(const Scaling& scaling) {
  const std::size_t both = sizesOnBoth(scaling);
  if (both == 0) return "No GPU was timed, so there is no crossover to show.";
  const std::string largest = formatCount(scaling.sizes.at(both - 1), "point");
  const auto from = crossover(scaling);
  if (!from) return "By total time, the CPU is still faster at " + largest + ".";
  return fmt::format(
      "By total time, the best GPU backend beats the best CPU backend from {}{}, and is {}× faster at {}.",
      formatCount(*from, "point"), *from == scaling.sizes.front() ? ", the fewest tried" : " on",
      formatNumber(bestAt(scaling, both - 1, false) / bestAt(scaling, both - 1, true), 2), largest);
}

}  // namespace voxelscope
