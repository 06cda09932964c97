#include "core/sparse/voxel_grid.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/cloud/survey.hpp"
#include "core/display/orbit_camera.hpp"
#include "core/geometry/subset.hpp"
#include "core/timing/lap.hpp"

#include <fmt/core.h>
#include <tbb/parallel_sort.h>

namespace voxelscope {
namespace {

constexpr std::uint64_t kNoKey = ~0ULL;

std::vector<double> numbersOf(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view word : split(text, ','))
    numbers.push_back(parseNumber(trimmed(word)).value_or(NAN));
  if (!std::ranges::all_of(numbers, [](double value) { return std::isfinite(value); })) numbers.clear();
  return numbers;
}

/// 0.30000000000000004 becomes 0.3, so that the range shown is the range used.
double tidied(double value) {
  return parseNumber(fmt::format("{:.13g}", value)).value_or(value);
}

/// A key and a point, for the points in the grid, by key and then in the file's order.
using Keyed = std::vector<std::pair<std::uint64_t, std::size_t>>;

Keyed keyPoints(const Cloud& cloud, std::int32_t batch, const VoxelGrid& grid, const SiteSpace& space) {
  // In float32, as spconv does it: scans have many points exactly on a border, which float64 would move.
  const Vec3f low = (grid.range.min - cloud.origin).as<float>();
  const Vec3f size = grid.voxel.as<float>();
  Keyed keyed(cloud.points.size());
  parallelForItems(keyed.size(), [&](std::size_t i) {
    Vec3i cell{};
    for (int axis = 0; axis < 3; ++axis) {
      const float index = std::floor((cloud.points[i][axis] - low[axis]) / size[axis]);
      cell[axis] = index >= 0 && index <= kMostCellsAlong ? static_cast<std::int32_t>(index) : -1;
    }
    const Site site{batch, cell.z, cell.y, cell.x};
    keyed[i] = {space.contains(site) ? space.keyOf(site) : kNoKey, i};
  });
  std::erase_if(keyed, [](const auto& entry) { return entry.first == kNoKey; });
  tbb::parallel_sort(keyed.begin(), keyed.end());
  return keyed;
}

using Fields = std::vector<const Field*>;

/// The intensity; or for an array with no names, which was made to be a net's input, every further column.
Fields featureFields(const Cloud& cloud) {
  if (const Field* intensity = cloud.intensity()) return {intensity};
  Fields unnamed;
  for (const Field& field : cloud.fields) {
    if (field.name.starts_with("column ")) unnamed.push_back(&field);
  }
  return unnamed;
}

/// Returns how many of the fields' values were not finite.
std::size_t addMeans(const Cloud& cloud, std::span<const Keyed::value_type> points, Vec3d origin,
                     const Fields& fields, Buffer<float>& features) {
  Vec3d sum{};
  for (const auto& [key, point] : points) sum = sum + (cloud.position(point) - origin);
  for (int axis = 0; axis < 3; ++axis)
    features.push_back(static_cast<float>(sum[axis] / static_cast<double>(points.size())));

  std::size_t unknown = 0;
  for (const Field* field : fields) {
    double total = 0;
    std::size_t known = 0;
    for (const auto& [key, point] : points) {
      if (!std::isfinite((*field)[point])) continue;
      total += (*field)[point];
      ++known;
    }
    features.push_back(known > 0 ? static_cast<float>(total / static_cast<double>(known)) : 0);
    unknown += points.size() - known;
  }
  return unknown;
}

}  // namespace

Vec3i VoxelGrid::shape() const {
  Vec3i cells{};
  for (int axis = 0; axis < 3; ++axis) {
    if (!(voxel[axis] >= 1e-6 && voxel[axis] <= 1e6))
      throw UsageError("a voxel's size must be from 1e-6 to 1e6");
    const double count = std::round(range.size()[axis] / voxel[axis]);
    if (!(count >= 1 && count <= kMostCellsAlong))
      throw UsageError(fmt::format(
          "along {}, the range from {} to {} holds {:.0f} voxels of {}, and must hold from 1 to {}",
          "xyz"[axis], range.min[axis], range.max[axis], std::max(count, 0.0), voxel[axis],
          formatCount(kMostCellsAlong)));
    cells[axis] = static_cast<std::int32_t>(count);
  }
  return cells;
}

Vec3d suggestVoxel(const Cloud& cloud) {
  constexpr std::size_t kMostSuggestedSites = 45'000;
  const CloudSurvey survey = surveyCloud(cloud);
  if (!(survey.spacing > 0)) return {1, 1, 1};
  const Subset subset(cloud.points.size(), 300'000);
  const auto sitesWith = [&](double voxel) {
    std::vector<std::uint64_t> cells(subset.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const Vec3f cell = cloud.points[subset[i]] / static_cast<float>(voxel);
      cells[i] = hashOf({std::floor(cell.x), std::floor(cell.y), std::floor(cell.z)});
    }
    std::ranges::sort(cells);
    return static_cast<std::size_t>(std::unique(cells.begin(), cells.end()) - cells.begin());
  };
  double voxel = roundLengthBelow(std::clamp(2 * survey.spacing, 1e-5, 1e5));
  while (voxel < 1e5 && sitesWith(voxel) > kMostSuggestedSites) voxel = roundLengthBelow(2.6 * voxel);
  voxel = tidied(voxel);
  return {voxel, voxel, voxel};
}

Box<double> suggestRange(const std::vector<CloudPtr>& frames, Vec3d voxel) {
  Box<double> box;
  for (const CloudPtr& cloud : frames) {
    if (cloud->bounds.empty()) continue;
    const Box<double> bulk = surveyCloud(*cloud).bulk;
    const bool outliers = !bulk.empty() && length(cloud->bounds.size()) > 10 * length(bulk.size() + voxel);
    box.add(outliers ? Box<double>{cloud->origin + bulk.min, cloud->origin + bulk.max} : cloud->bounds);
  }
  if (box.empty()) box.add(Vec3d{});
  for (int axis = 0; axis < 3; ++axis) {
    // The slack keeps a point on the box's face from being rounded out of it.
    box.min[axis] = tidied(std::floor(box.min[axis] / voxel[axis] - 0.01) * voxel[axis]);
    box.max[axis] = tidied(std::ceil(box.max[axis] / voxel[axis] + 0.01) * voxel[axis]);
  }
  return box;
}

Vec3d parseVoxel(std::string_view text) {
  const std::vector<double> v = numbersOf(text);
  if ((v.size() != 1 && v.size() != 3) || std::ranges::min(v) < 1e-6 || std::ranges::max(v) > 1e6)
    throw UsageError("a voxel is one size or three as X,Y,Z, from 1e-6 to 1e6, and not " + inQuotes(text));
  return {v.front(), v[v.size() / 2], v.back()};
}

Box<double> parseRange(std::string_view text) {
  const std::vector<double> v = numbersOf(text);
  if (v.size() != 6 || v[0] >= v[3] || v[1] >= v[4] || v[2] >= v[5])
    throw UsageError("a range is its lowest corner and then its highest, as X,Y,Z,X,Y,Z, and not " +
                     inQuotes(text));
  return {{v[0], v[1], v[2]}, {v[3], v[4], v[5]}};
}

std::string voxelText(Vec3d voxel) {
  return fmt::format("{},{},{}", voxel.x, voxel.y, voxel.z);
}

std::string rangeText(const Box<double>& range) {
  return voxelText(range.min) + "," + voxelText(range.max);
}

Voxelised voxelise(const std::vector<CloudPtr>& frames, const VoxelGrid& grid, const Task& task) {
  const Stopwatch watch;
  const SiteSpace space{static_cast<std::int32_t>(frames.size()), grid.shape()};
  if (space.cells() > kMostSparseCells)
    throw Error(fmt::format("the grid has over {:.0e} cells", kMostSparseCells));
  const std::size_t inFirst = frames.empty() ? 0 : featureFields(*frames[0]).size();
  const bool alike = std::ranges::all_of(
      frames, [&](const CloudPtr& cloud) { return featureFields(*cloud).size() == inFirst; });
  const std::size_t further = alike ? inFirst : 0;
  if (3 + further > kMostChannels) throw Error(fmt::format("a point has over {} values", kMostChannels));

  Voxelised result;
  auto sites = std::make_shared<Buffer<Site>>();
  Buffer<float> features;
  std::size_t dark = 0;
  for (std::int32_t batch = 0; batch < space.batches; ++batch) {
    task.report("Voxelising", 1.0 * batch / space.batches);
    const Cloud& cloud = *frames[batch];
    const Fields fields = alike ? featureFields(cloud) : Fields();
    const Keyed keyed = keyPoints(cloud, batch, grid, space);
    for (auto first = keyed.begin(); first != keyed.end();) {
      const auto last =
          std::find_if(first, keyed.end(), [&](const auto& entry) { return entry.first != first->first; });
      sites->push_back(space.siteOf(first->first));
      dark += addMeans(cloud, {first, last}, frames[0]->origin, fields, features);
      first = last;
    }
    result.used += keyed.size();
    result.nonFinite += cloud.nonFinitePoints();
    result.outOfRange += cloud.finitePoints - keyed.size();
  }
  if (sites->size() > kMostSites) throw Error("there are over " + formatCount(kMostSites, "voxel"));
  if (!alike) result.warnings.emplace_back("Not every frame has an intensity, so it is no feature.");
  if (dark > 0)
    result.warnings.push_back("The intensity is not finite at " + formatCount(dark, "point") +
                              ". Means leave those out, and are 0 where there is no other.");
  result.tensor = makeSparseTensor(space, sites, {{sites->size(), 3 + further}, std::move(features)});
  result.ms = watch.ms();
  return result;
}

Placement Placement::after(const KernelWindow& window) const {
  Placement next = *this;
  for (int axis = 0; axis < 3; ++axis) {
    next.first[axis] += pitch[axis] * ((window.span(axis) - 1) / 2.0 - window.padding[axis]);
    next.pitch[axis] *= window.stride[axis];
  }
  return next;
}

}  // namespace voxelscope
