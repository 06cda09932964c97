#include "core/normals/sweep/error_measure.hpp"

#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/geometry/principal_axes.hpp"
#include "core/geometry/subset.hpp"
#include "core/io/mesh_reader.hpp"
#include "core/normals/compare/comparison.hpp"
#include "core/normals/neighbourhood.hpp"
#include "core/normals/sides/mesh_truth.hpp"
#include "core/normals/sides/normals_list.hpp"
#include "core/normals/sides/side.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>

namespace voxelscope {
namespace {

constexpr std::size_t kProbes = 20'000;

// Finer patches rank settings more as the truth does, though they are noisier: their noise adds alike to
// every setting, where their blur would favour the settings that blur.
constexpr std::size_t kSmallestPatch = 6;
constexpr std::size_t kLargestPatch = 200;
constexpr double kSettledRadians = 0.25;

/// The smallest patch around a point that pins a plane down, or failing any, the one that comes closest.
/// Noise or a single scan line makes it grow; on a clean surface it stays fine enough to keep detail.
Vec3f finePlane(std::span<const Vec3d> nearest) {
  Vec3d best{};
  double bestDoubt = INFINITY;
  for (std::size_t count = kSmallestPatch; bestDoubt > kSettledRadians; count += count / 2) {
    const std::size_t used = std::min(count, nearest.size());
    const PrincipalAxes patch = principalAxes(nearest.first(used));
    const auto [l0, l1, l2] = patch.variances;
    // The standard error of the plane's tilt, in radians. Range noise can make a scan line look like a clean
    // ribbon.
    const double doubt =
        l1 > 0.1 * l2 ? std::sqrt(l0 * l1 / static_cast<double>(used)) / (l1 - l0) : INFINITY;
    if (doubt <= bestDoubt) std::tie(best, bestDoubt) = std::pair(patch.axes[0], doubt);
    if (used == nearest.size()) break;
  }
  return std::isfinite(bestDoubt) ? best.as<float>() : Vec3f{quietNan(), 0, 0};
}

}  // namespace

std::vector<std::size_t> spreadOut(std::span<const Vec3f> points, double spacing) {
  const Subset candidates(points.size(), 20 * kProbes);
  const Bricks cubes(2 * spacing, kVoxelParameter.min);
  std::map<Cell, std::size_t, CellOrder> chosen;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const std::size_t point = candidates[i];
    if (!isFinite(points[point])) continue;
    std::size_t& held = chosen.try_emplace(cubes.of(points[point]), point).first->second;
    if (hashOf(points[point]) < hashOf(points[held])) held = point;
  }
  std::vector<std::size_t> indices;
  indices.reserve(chosen.size());
  for (const auto& [cube, point] : chosen) indices.push_back(point);
  const Subset kept(indices.size(), kProbes);
  for (std::size_t i = 0; i < kept.size(); ++i) indices[i] = indices[kept[i]];
  indices.resize(kept.size());
  return indices;
}

Score scoreOfAngles(std::vector<double> angles) {
  const auto judged = static_cast<double>(angles.size());
  std::erase_if(angles, [](double angle) { return std::isnan(angle); });
  if (angles.empty()) return {};
  const auto count = static_cast<double>(angles.size());
  return {std::accumulate(angles.begin(), angles.end(), 0.0) / count, count / judged, rootMeanSquare(angles),
          sharesWithin(angles)};
}

std::string_view measureKey(Measure measure) {
  return std::array{"truth", "held-out", "stored", "file", "stability", "registration"}.at(
      static_cast<std::size_t>(measure));
}

Measure parseMeasure(std::string_view key) {
  for (const Measure measure :
       {Measure::Truth, Measure::HeldOut, Measure::Stored, Measure::Stability, Measure::Registration}) {
    if (key == measureKey(measure)) return measure;
  }
  if (Side::named(std::string(key)).isFile()) return Measure::File;
  throw UsageError("there is no measure " + inQuotes(key) +
                   "; choose truth, held-out, stored, stability, registration, a mesh or a .normals file");
}

std::string_view measureText(Measure measure) {
  return std::array{
      "Error is the mean angle from a point's true normal to its nearest voxel's.",
      "Error is held-out: the mean angle from normals made of half of the points to fine planes fitted to "
      "the other half. It ranks settings, and is not the true error.",
      "Error is the mean angle from a point's stored normal to its nearest voxel's.",
      "Error is the mean angle from the normal that the file gives a point to its nearest voxel's.",
      "Error is the mean angle between the normals that two consecutive frames give one point. Blurred "
      "normals are steady too, so check the choice with another measure.",
      "Error is the mean distance from where ICP puts a point to where it belongs."}
      .at(static_cast<std::size_t>(measure));
}

ErrorMeasure::ErrorMeasure(const Input& input, Measure measure, const std::string& file, const Task& task)
    : m_cloud(input.cloud) {
  task.report("Preparing the measure", 0);
  const Cloud& cloud = *input.cloud;
  const double spacing = input.survey.spacing;
  if (measure == Measure::HeldOut) {
    probeHeldOut(cloud, spacing, task);
  } else if (measure != Measure::File) {
    const std::string lack =
        whyNotInCloud(measure == Measure::Truth ? Side::Kind::Truth : Side::Kind::Stored, cloud);
    if (!lack.empty()) throw Error(cloud.name() + ": " + lack);
    probeNormals(cloud, spacing);
  } else if (kindOfFile(file) == Side::Kind::PointNormals) {
    probeNormals(*withNormalsFrom(file, cloud, task), spacing);
  } else {
    probeMesh(input, file, task);
  }
}

void ErrorMeasure::probeMesh(const Input& input, const std::string& file, const Task& task) {
  if (!isMeshFile(file) && std::filesystem::exists(file))
    throw Error(file + ": it is no mesh (OBJ, STL, OFF, or PLY with faces) and no .normals file");
  const MeshTruth truth(file, input, task);
  const std::vector<std::size_t> points = spreadOut(input.cloud->points, input.survey.spacing);
  for (const std::size_t point : points) {
    const Vec3d position = input.cloud->position(point);
    if (const auto normal = truth.normalAt(position)) m_probes.push_back({position, *normal});
  }
  if (!truth.doubt().empty()) m_warnings.push_back(truth.doubt());
  if (m_probes.size() < points.size())
    m_warnings.push_back(fmt::format(
        "Left out as over {} {} from the mesh: {} of the {} that are judged.", formatNumber(truth.reach(), 2),
        input.unit(), formatCount(points.size() - m_probes.size()), formatCount(points.size(), "point")));
}

void ErrorMeasure::probeNormals(const Cloud& cloud, double spacing) {
  const PointNormals normals = PointNormals::of(cloud).value();
  for (const std::size_t point : spreadOut(cloud.points, spacing)) {
    if (const auto normal = normals[point]) m_probes.push_back({cloud.position(point), *normal});
  }
}

void ErrorMeasure::probeHeldOut(const Cloud& cloud, double spacing, const Task& task) {
  // By value, so that duplicates land in one half and the order of the points does not matter.
  Buffer<Vec3f> kept;
  std::vector<Vec3f> held;
  for (const Vec3f& point : cloud.points) {
    if (isFinite(point)) hashOf(point) % 2 == 0 ? kept.push_back(point) : held.push_back(point);
  }
  m_cloud = withPoints(cloud, cloud.origin, std::move(kept));
  task.throwIfCancelled();
  std::ranges::sort(held, {}, hashOf);
  held.erase(std::unique(held.begin(), held.end()), held.end());

  PointTree tree;
  tree.build(
      held.size(), [&](std::size_t i) { return held[i]; }, spacing > 0 ? spacing : 1);
  const std::vector<std::size_t> chosen = spreadOut(held, spacing);
  m_probes.resize(chosen.size());
  const auto probe = [&](std::size_t i) {
    task.throwIfCancelled();
    std::vector<Vec3d> nearest;
    for (const Neighbour& neighbour : tree.nearest(held[chosen[i]], kLargestPatch))
      nearest.push_back(held[neighbour.index()].as<double>());
    m_probes[i] = {cloud.origin + held[chosen[i]].as<double>(), finePlane(nearest)};
  };
  parallelForItems(m_probes.size(), probe, 256);
  std::erase_if(m_probes, [](const Probe& entry) { return !isFinite(entry.normal); });
}

Score ErrorMeasure::score(const NormalsResult& result) const {
  const PointTree tree(result.voxels, result.settings.voxel);
  std::vector<double> angles(m_probes.size());
  const auto judge = [&](std::size_t i) {
    const auto nearest = tree.closest((m_probes[i].position - result.origin).as<float>(), INFINITY);
    angles[i] = nearest ? signFreeAngle(m_probes[i].normal, result.voxels[nearest->index()].normal) : NAN;
  };
  parallelForItems(angles.size(), judge, 1024);
  return scoreOfAngles(std::move(angles));
}

}  // namespace voxelscope
