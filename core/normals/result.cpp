#include "core/normals/result.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/status_words.hpp"
#include "core/normals/adaptive.hpp"

#include <fmt/core.h>

#include <mutex>

namespace voxelscope {
namespace {

/// Here float32 steps reach about a thirtieth of a voxel, which turns normals by tenths of a degree.
constexpr std::int32_t kLastResolved = 1 << 18;

std::int32_t distanceOf(Cell cell) {
  return std::max({std::abs(cell.x), std::abs(cell.y), std::abs(cell.z)});
}

void countIfDoubtful(const Voxel& voxel, const NormalsResult& result, DoubtfulVoxels& counts) {
  if (distanceOf(voxel.cell) > kLastResolved) ++counts.unresolved;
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

VoxelTally tallyVoxels(std::span<const Voxel> voxels) {
  VoxelTally all;
  std::mutex adding;
  Chunks::perThread(voxels.size(), 1U << 13U).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    VoxelTally part;
    for (const Voxel& voxel : voxels.subspan(begin, end - begin)) {
      part.counts.ok += voxel.status() == Status::Ok ? 1 : 0;
      part.counts.unstable += voxel.status() == Status::Unstable ? 1 : 0;
      part.counts.validNormals += voxel.hasNormal() ? 1 : 0;
      part.usedPoints += voxel.points;
      part.farthestCell = std::max(part.farthestCell, distanceOf(voxel.cell));
    }
    const std::lock_guard lock(adding);
    all.counts.ok += part.counts.ok;
    all.counts.unstable += part.counts.unstable;
    all.counts.validNormals += part.counts.validNormals;
    all.usedPoints += part.usedPoints;
    all.farthestCell = std::max(all.farthestCell, part.farthestCell);
  });
  all.counts.none = voxels.size() - all.counts.ok - all.counts.unstable;
  return all;
}

void completeResult(NormalsResult& result, const Cloud& cloud, const NormalsSettings& settings,
                    const VoxelTally& tally) {
  Buffer<Voxel> voxels = std::move(result.voxels);
  result = {};
  result.voxels = std::move(voxels);
  result.settings = settings;
  result.origin = Lattice::frameOrigin(settings.voxel, cloud.origin);
  if (!settings.keepsPoints) result.gridCorner = result.origin;
  result.viewpoint = settings.orientation.sensor(cloud.viewpoint);
  if (settings.orientation.kind != Orientation::Kind::Point) result.viewRotation = cloud.viewRotation;
  result.coordinates = cloud.coordinates;
  result.counts = tally.counts;
  result.points = {tally.usedPoints,
                   cloud.nonFinitePoints(),
                   cloud.finitePoints - std::min(cloud.finitePoints, tally.usedPoints),
                   cloud.leftOut.withheld,
                   cloud.leftOut.noReturn,
                   cloud.leftOut.filtered};
  const bool mayBeDoubtful = tally.farthestCell > kLastResolved || settings.method == Method::Growing;
  result.doubtful = mayBeDoubtful ? countDoubtful(result) : DoubtfulVoxels();
}

std::shared_ptr<NormalsResult> makeResult(const Cloud& cloud, const NormalsSettings& settings,
                                          std::span<const Voxel> voxels) {
  auto result = std::make_shared<NormalsResult>();
  result->voxels.resize(voxels.size());
  parallelForItems(voxels.size(), [&](std::size_t i) { result->voxels[i] = voxels[i]; });
  completeResult(*result, cloud, settings, tallyVoxels(voxels));
  return result;
}

DoubtfulVoxels countDoubtful(const NormalsResult& result) {
  DoubtfulVoxels all;
  std::mutex adding;
  Chunks::perThread(result.voxels.size(), 1U << 13U)
      .forEach([&](std::size_t, std::size_t begin, std::size_t end) {
        DoubtfulVoxels part;
        for (std::size_t i = begin; i < end; ++i) countIfDoubtful(result.voxels[i], result, part);
        const std::lock_guard lock(adding);
        all.unresolved += part.unresolved;
        all.atLargestRadius += part.atLargestRadius;
      });
  return all;
}

std::string_view statusName(Status status) {
  return kStatusWords.at(static_cast<std::size_t>(status));
}

std::vector<std::string> resultWarnings(const NormalsResult& result, bool hint) {
  std::vector<std::string> warnings = result.notes;
  hint = hint && uses(result.settings.method, kRadiusParameter);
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
