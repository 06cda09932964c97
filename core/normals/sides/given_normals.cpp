#include "core/normals/sides/given_normals.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/cloud/survey.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/geometry/principal_axes.hpp"
#include "core/normals/cpu/voxeliser.hpp"
#include "core/normals/motion/stability.hpp"

#include <fmt/format.h>

#include <numbers>

namespace voxelscope {
namespace {

/// Normals that stray from their mean by about 18 degrees have no one direction.
constexpr double kLeastAgreement = 0.9;

PointNormals requireNormals(const Cloud& cloud) {
  if (const auto normals = PointNormals::of(cloud)) return *normals;
  throw Error(cloud.name() + ": it has no normals (fields normal_x, normal_y, normal_z, or nx, ny, nz)");
}

using VoxelOfPoint = std::function<std::optional<std::uint32_t>(std::size_t)>;

NormalsResultPtr average(const Cloud& cloud, const NormalsSettings& settings, Buffer<Voxel> voxels,
                         const VoxelOfPoint& voxelOf, const Task& task) {
  const PointNormals normals = requireNormals(cloud);
  std::vector<std::optional<std::uint32_t>> owners(cloud.points.size());
  parallelForItems(owners.size(), [&](std::size_t i) {
    task.throwIfCancelled();
    if (isFinite(cloud.points[i])) owners[i] = voxelOf(i);
  });

  std::vector<std::pair<Symmetric3<double>, Vec3d>> sums(voxels.size());
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const auto normal = normals[i];
    const auto owner = owners[i];
    if (!normal || !owner) continue;
    auto& [products, sum] = sums[*owner];
    addOuterProduct(products, normal->as<double>());
    sum = sum + normal->as<double>();
  }
  parallelForItems(voxels.size(), [&](std::size_t i) {
    task.throwIfCancelled();
    const auto& [products, sum] = sums[i];
    if (products.trace() == 0) return voxels[i].setNoNormal(0);
    const PrincipalAxes spread = principalAxes(products);
    const Vec3d mean = spread.axes[2] * (dot(spread.axes[2], sum) < 0 ? -1 : 1);
    voxels[i].setNormal(
        mean.as<float>(), quietNan(), 0,
        spread.variances[2] >= kLeastAgreement * products.trace() ? Status::Ok : Status::Unstable);
  });
  const auto result = makeResult(cloud, settings, voxels);
  result->source = NormalsSource::Averaged;
  if (settings.keepsPoints) {
    result->points.used = cloud.finitePoints;
    result->points.outOfRange = 0;
  }
  return result;
}

std::uint32_t countIn(const Field* field, std::size_t row) {
  const double value = field != nullptr ? (*field)[row] : 0;
  return value >= 0 && value < 0x1p30 ? static_cast<std::uint32_t>(value) : 0;
}

Buffer<Voxel> voxelsOfRows(const Cloud& rows, double voxelSize) {
  const PointNormals normals = requireNormals(rows);
  const Lattice lattice(voxelSize, rows.origin);
  const Field* curvature = rows.field("curvature");
  const Field* points = rows.field("points");
  const Field* neighbours = rows.field("neighbours");
  const Field* status =
      neighbours != nullptr ? rows.field("status") : nullptr;  // Only then is it our status.
  Buffer<Voxel> voxels;
  for (std::size_t i = 0; i < rows.points.size(); ++i) {
    Voxel voxel = voxelAt(lattice.toFrame(rows.points[i]), lattice);
    if (voxel.points == 0) continue;
    voxel.points = countIn(points, i);
    voxel.setNoNormal(countIn(neighbours, i));
    if (const auto normal = normals[i]) {
      voxel.setNormal(
          *normal, curvature != nullptr ? static_cast<float>((*curvature)[i]) : quietNan(),
          countIn(neighbours, i),
          countIn(status, i) == static_cast<std::uint32_t>(Status::Unstable) ? Status::Unstable : Status::Ok);
    }
    voxels.push_back(voxel);
  }
  sortByCell(voxels);
  return voxels;
}

/// In the cloud's lattice frame for the leader's voxel size.
Buffer<Voxel> centroidsOf(const NormalsResult& leader, const Cloud& cloud) {
  const Vec3d origin = Lattice::frameOrigin(leader.settings.voxel, cloud.origin);
  Buffer<Voxel> voxels = leader.voxels;
  for (Voxel& moved : voxels) moved.centroid = (leader.position(moved) - origin).as<float>();
  return voxels;
}

/// A few may share a cell, since a centroid can round out of its own.
bool liesOneToACell(const Buffer<Voxel>& voxels) {
  std::size_t shared = 0;
  for (std::size_t i = 1; i < voxels.size(); ++i) shared += voxels[i].cell == voxels[i - 1].cell ? 1 : 0;
  return shared <= voxels.size() / 100;
}

}  // namespace

NormalsResultPtr averageInVoxels(const Cloud& cloud, double voxel, const Task& task) {
  const Lattice lattice(voxel, cloud.origin);
  const Buffer<Voxel> voxels = voxelise(cloud.points, lattice, task);
  const auto voxelOf = [&](std::size_t i) {
    const Voxel alone = voxelAt(lattice.toFrame(cloud.points[i]), lattice);
    return alone.points > 0 ? findCell(voxels, alone.cell) : std::nullopt;
  };
  return average(cloud, {.voxel = voxel}, voxels, voxelOf, task);
}

NormalsResultPtr averageAtCentroids(const Cloud& cloud, const NormalsResult& leader, const Task& task) {
  const double voxel = leader.settings.voxel;
  const Lattice lattice(voxel, cloud.origin);
  const Buffer<Voxel> voxels = centroidsOf(leader, cloud);
  const PointTree tree(voxels, voxel);
  const auto voxelOf = [&](std::size_t i) {
    const auto nearest = tree.closest(lattice.toFrame(cloud.points[i]), std::numbers::sqrt3 * voxel);
    return nearest ? std::optional(nearest->index()) : std::nullopt;
  };
  return average(cloud, {.voxel = voxel, .keepsPoints = true}, voxels, voxelOf, task);
}

NormalsResultPtr normalsOfPoints(const Cloud& cloud, const NormalsSettings& settings) {
  const PointNormals normals = requireNormals(cloud);
  const Lattice lattice(settings.voxel, cloud.origin);
  Buffer<Voxel> voxels;
  for (std::size_t i = 0; i < cloud.points.size(); ++i) {
    Voxel voxel = voxelAt(lattice.toFrame(cloud.points[i]), lattice);
    voxel.setNoNormal(0);
    if (const auto normal = normals[i]) voxel.setNormal(*normal, quietNan(), 0, Status::Ok);
    if (voxel.points > 0) voxels.push_back(voxel);
  }
  sortByCell(voxels);
  const auto result = makeResult(cloud, settings, voxels);
  result->source = NormalsSource::Averaged;
  return result;
}

NormalsResultPtr normalsOfMesh(const MeshTruth& truth, const Cloud& cloud, NormalsSettings settings,
                               const NormalsResult* leader, const Task& task) {
  if (leader != nullptr) settings = {.voxel = leader->settings.voxel, .keepsPoints = true};
  const Lattice lattice(settings.voxel, cloud.origin);
  const Vec3d origin = Lattice::frameOrigin(settings.voxel, cloud.origin);
  Buffer<Voxel> voxels = leader != nullptr ? centroidsOf(*leader, cloud)
                                           : (settings.everyPoint ? voxelForEachPoint(cloud.points, lattice)
                                                                  : voxelise(cloud.points, lattice, task));
  const auto look = [&](std::size_t i) {
    task.throwIfCancelled();
    voxels[i].setNoNormal(0);
    if (const auto normal = truth.normalAt(origin + voxels[i].centroid.as<double>()))
      voxels[i].setNormal(*normal, quietNan(), 0, Status::Ok);
  };
  parallelForItems(voxels.size(), look, 1024);
  const auto result = makeResult(cloud, settings, voxels);
  result->source = NormalsSource::Mesh;
  for (const Voxel& voxel : voxels) result->points.farFromMesh += voxel.hasNormal() ? 0 : voxel.points;
  if (!truth.doubt().empty()) result->notes.push_back(truth.doubt());
  if (result->points.farFromMesh > 0)
    result->notes.push_back(fmt::format("Left out as over {} {} from the mesh: {}.",
                                        formatNumber(truth.reach(), 2), cloud.coordinates.unitSymbol(),
                                        formatCount(result->points.farFromMesh, "point")));
  return result;
}

NormalsResult normalsOfOtherFrame(const NormalsResult& other, const Pose& toOther, const Cloud& cloud,
                                  const NormalsResult& leader, const Task& task) {
  const std::vector<Vec3f> seen = normalsSeenFrom(other, leader, toOther, task);
  Buffer<Voxel> voxels = centroidsOf(leader, cloud);
  for (std::size_t i = 0; i < voxels.size(); ++i) {
    voxels[i].setNoNormal(0);
    if (isFinite(seen[i])) voxels[i].setNormal(seen[i], quietNan(), 0, Status::Ok);
  }
  NormalsResult result =
      std::move(*makeResult(cloud, {.voxel = leader.settings.voxel, .keepsPoints = true}, voxels));
  result.source = NormalsSource::Previous;
  return result;
}

NormalsResultPtr resultOfRows(const Cloud& rows, double voxel) {
  Buffer<Voxel> voxels = voxel > 0 ? voxelsOfRows(rows, voxel) : Buffer<Voxel>();
  const bool onGrid = voxel > 0 && liesOneToACell(voxels);
  if (!onGrid) {
    const double spacing = surveyCloud(rows).spacing;
    voxel =
        spacing > 0 ? std::clamp(spacing, kVoxelParameter.min, kVoxelParameter.max) : NormalsSettings().voxel;
    voxels = voxelsOfRows(rows, voxel);
  }
  const auto result = makeResult(rows, {.voxel = voxel}, voxels);
  result->source = NormalsSource::File;
  if (!onGrid) result->gridCorner.reset();
  result->points.used = voxels.size();
  result->points.outOfRange = rows.finitePoints - voxels.size();
  result->notes = rows.warnings;
  if (result->points.nonFinite > 0)
    result->notes.push_back(rows.name() + ": left out for having no finite position: " +
                            formatCount(result->points.nonFinite, "row") + ".");
  return result;
}

}  // namespace voxelscope
