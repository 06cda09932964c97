#include "core/sparse/voxel_grid.hpp"

#include "core/base/text.hpp"
#include "core/cloud/survey.hpp"
#include "core/display/orbit_camera.hpp"
#include "core/geometry/subset.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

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

Box<double> VoxelGrid::effectiveRange() const {
  Box<double> covered = range;
  for (int axis = 0; axis < 3; ++axis) {
    const double end = range.min[axis] + shape()[axis] * voxel[axis];
    if (std::abs(end - range.max[axis]) > 1e-4 * voxel[axis]) covered.max[axis] = tidied(end);
  }
  return covered;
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

Placement Placement::after(const KernelWindow& window) const {
  Placement next = *this;
  for (int axis = 0; axis < 3; ++axis) {
    next.first[axis] += pitch[axis] * ((window.span(axis) - 1) / 2.0 - window.padding[axis]);
    next.pitch[axis] *= window.stride[axis];
  }
  return next;
}

}  // namespace voxelscope
