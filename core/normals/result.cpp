#include "core/normals/result.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/status_words.hpp"
#include "core/normals/adaptive.hpp"

#include <fmt/core.h>

#include <mutex>

namespace voxelscope {
namespace {

void countIfDoubtful(const Voxel& voxel, const NormalsResult& result, DoubtfulVoxels& counts) {
  // Where float32 steps reach about a thirtieth of a voxel, which turns normals by tenths of a degree.
  constexpr std::int32_t kLastResolved = 1 << 18;
  if (std::max({std::abs(voxel.cell.x), std::abs(voxel.cell.y), std::abs(voxel.cell.z)}) > kLastResolved)
    ++counts.unresolved;
  const NormalsSettings& settings = result.settings;
  if (settings.method == Method::Growing &&
      AdaptiveEstimator::grownRadius(settings, voxel.centroid, result.viewpoint - result.origin) ==
          largestRadius(settings))
    ++counts.atLargestRadius;
}

}  // namespace

std::optional<Box<double>> NormalsResult::cellOf(const Voxel& voxel) const {
  if (!gridCorner) return std::nullopt;
  const Vec3d index{indexFromCell(voxel.cell.x), indexFromCell(voxel.cell.y), indexFromCell(voxel.cell.z)};
  return Box<double>{*gridCorner + index * settings.voxel,
                     *gridCorner + (index + Vec3d{1, 1, 1}) * settings.voxel};
}

void sortByCell(std::span<Voxel> voxels) {
  std::ranges::stable_sort(voxels, CellOrder(), &Voxel::cell);
}

const Voxel* firstVoxelFrom(std::span<const Voxel> voxels, Cell cell) {
  return std::to_address(std::ranges::lower_bound(voxels, cell, CellOrder(), &Voxel::cell));
}

std::optional<std::uint32_t> findCell(std::span<const Voxel> voxels, Cell cell) {
  const auto index = static_cast<std::uint32_t>(firstVoxelFrom(voxels, cell) - voxels.data());
  return index < voxels.size() && voxels[index].cell == cell ? std::optional(index) : std::nullopt;
}

std::shared_ptr<NormalsResult> makeResult(const Cloud& cloud, const NormalsSettings& settings,
                                          std::span<const Voxel> voxels) {
  auto result = std::make_shared<NormalsResult>();
  result->settings = settings;
  result->origin = Lattice::frameOrigin(settings.voxel, cloud.origin);
  if (!settings.keepsPoints) result->gridCorner = result->origin;
  result->viewpoint = settings.orientation.sensor(cloud.viewpoint);
  if (settings.orientation.kind != Orientation::Kind::Point) result->viewRotation = cloud.viewRotation;
  result->coordinates = cloud.coordinates;
  result->voxels.resize(voxels.size());

  DoubtfulVoxels& allDoubtful = result->doubtful.emplace();
  std::mutex totals;
  Chunks::perThread(voxels.size(), 1U << 15U).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    std::array<std::size_t, 3> byStatus{};
    std::size_t valid = 0;
    std::size_t used = 0;
    DoubtfulVoxels doubtful;
    for (std::size_t i = begin; i < end; ++i) {
      const Voxel& voxel = result->voxels[i] = voxels[i];
      ++byStatus.at(static_cast<std::size_t>(voxel.status()));
      valid += voxel.hasNormal() ? 1 : 0;
      used += voxel.points;
      countIfDoubtful(voxel, *result, doubtful);
    }
    const std::lock_guard lock(totals);
    result->counts.ok += byStatus[static_cast<std::size_t>(Status::Ok)];
    result->counts.unstable += byStatus[static_cast<std::size_t>(Status::Unstable)];
    result->counts.none += byStatus[static_cast<std::size_t>(Status::None)];
    result->counts.validNormals += valid;
    result->points.used += used;
    allDoubtful.unresolved += doubtful.unresolved;
    allDoubtful.atLargestRadius += doubtful.atLargestRadius;
  });
  result->points.nonFinite = cloud.nonFinitePoints();
  result->points.withheld = cloud.leftOut.withheld;
  result->points.noReturn = cloud.leftOut.noReturn;
  result->points.outOfRange = cloud.finitePoints - result->points.used;
  return result;
}

DoubtfulVoxels countDoubtful(const NormalsResult& result) {
  DoubtfulVoxels counts;
  for (const Voxel& voxel : result.voxels) countIfDoubtful(voxel, result, counts);
  return counts;
}

std::string_view statusName(Status status) {
  return kStatusWords.at(static_cast<std::size_t>(status));
}

std::vector<std::string> resultWarnings(const NormalsResult& result, bool hint) {
  std::vector<std::string> warnings = result.notes;
  const std::size_t voxels = result.voxels.size();
  const std::string_view unit = result.coordinates.unitSymbol();
  if (result.points.outOfRange > 0) {
    warnings.push_back(fmt::format("Left out as out of range, over {:.2g} {} from the origin: {}.",
                                   kFarthestCell * result.settings.voxel, unit,
                                   formatCount(result.points.outOfRange, "point")));
  }
  const auto [unresolved, atLargestRadius] = result.doubtful ? *result.doubtful : countDoubtful(result);
  if (unresolved > 0) {
    warnings.push_back(fmt::format("Too far from the origin for float32 to resolve a {} {} cell well: {}.",
                                   formatNumber(result.settings.voxel, 6), unit,
                                   formatCount(unresolved, "voxel")));
  }
  if (atLargestRadius > voxels / 2) {
    warnings.push_back(
        fmt::format("The growing radius is at its limit of {} {} for most voxels. Give the sensor's position "
                    "as the point to face, or a smaller growth.",
                    formatNumber(largestRadius(result.settings), 6), unit));
  }
  if (voxels == 0) {
    warnings.emplace_back("The input has no usable points.");
  } else if (!result.fitted()) {
    if (result.counts.validNormals == 0)
      warnings.emplace_back("Every normal is missing, zero or not a number.");
  } else if (voxels < kFewestNeighbours) {
    warnings.push_back(
        fmt::format("The whole cloud falls into {}, too few for a normal.", formatCount(voxels, "voxel")));
  } else if (result.counts.ok * 2 >= voxels) {
    return warnings;
  } else if (result.counts.none >= result.counts.unstable) {
    warnings.push_back(fmt::format("{} of {} voxels have under 3 neighbours and so no normal.{}",
                                   formatCount(result.counts.none), formatCount(voxels),
                                   hint ? " Try a larger radius." : ""));
  } else {
    warnings.push_back(fmt::format(
        "{} of {} voxels are unstable: their neighbours lie along a line or fill a ball.{}",
        formatCount(result.counts.unstable), formatCount(voxels), hint ? " Try another radius." : ""));
  }
  return warnings;
}

}  // namespace voxelscope
