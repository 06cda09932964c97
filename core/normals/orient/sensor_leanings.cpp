#include "core/geometry/point_tree.hpp"
#include "core/normals/cpu/voxeliser.hpp"
#include "core/normals/orient/coarse_surface.hpp"
#include "core/normals/orient/leanings.hpp"

#include <numbers>

namespace voxelscope {
namespace {

// These were tuned on sweeps of 16 to 64 beams and on simulated depth images, against their true normals.
/// A range e times as long lies one unit farther out on a shell of this radius.
constexpr float kShellRadius = 25;
constexpr double kShellCellDegrees = 1.3;
constexpr double kShellRadiusInCells = 3;
/// At this curvature, as where two objects meet in view, a normal of the shell counts half.
constexpr float kDoubtfulCurvature = 0.01F;
constexpr float kShellWeight = 2.5F;

/// At a grazing angle, a normal's small error decides whether it faces the sensor. And where a neighbourhood
/// holds one scan line, the noise along the rays makes the normal square to them, so that nothing decides.
///
/// So this fits normals again with the ranges squeezed onto a thin shell around the sensor. There
/// neighbouring scan lines are close together, range noise is gone, and no surface is seen at a grazing
/// angle.
class ShellNormals {
public:
  ShellNormals(std::span<const Voxel> voxels, Vec3f sensor, const Task& task) : m_points(voxels.size()) {
    parallelForItems(
        voxels.size(), [&](std::size_t i) { m_points[i] = ontoShell(voxels[i].centroid - sensor); }, 2048);
    m_surface = coarseSurface(m_points, m_lattice.voxel(), kShellRadiusInCells, task);
  }

  /// In the cloud's own space, facing the sensor. Its length, from 0 to 1, is how far it can be trusted.
  Vec3f at(std::size_t voxel) const {
    const Voxel alone = voxelAt(m_points[voxel], m_lattice);
    const auto cell = alone.points > 0 ? findCell(m_surface, alone.cell) : std::nullopt;
    if (!cell || !m_surface[*cell].hasNormal()) return {};
    const float radius = length(m_points[voxel]);
    const Vec3f ray = m_points[voxel] / radius;
    const Vec3f radial = ray * dot(m_surface[*cell].normal, ray);
    return normalized(radial + (m_surface[*cell].normal - radial) * radius) *
           (kDoubtfulCurvature / (kDoubtfulCurvature + m_surface[*cell].curvature));
  }

private:
  static Vec3f ontoShell(Vec3f offset) {
    const float range = length(offset);
    return offset * ((kShellRadius + std::log(range)) / range);
  }

  Lattice m_lattice{kShellRadius * kShellCellDegrees * std::numbers::pi / 180, {}};
  Buffer<Vec3f> m_points;
  Buffer<Voxel> m_surface;
};

/// What one scan says of a normal, where `shell` is its ShellNormals' answer.
float leaningOf(const Voxel& voxel, Vec3f sensor, Vec3f shell) {
  const float facing = dot(voxel.normal, normalized(sensor - voxel.centroid));
  const bool stable = voxel.status() == Status::Ok;
  // A sensor sees only the front of a surface, so a sound normal that faces it squarely is settled.
  if (stable && std::abs(facing) > 0.75F) return 2 * facing;
  const float leaning = (stable ? facing : 0.1F * facing) + kShellWeight * dot(voxel.normal, shell);
  return std::isfinite(leaning) ? leaning : 0;
}

}  // namespace

void addSensorLeanings(Leanings& leanings, const NormalsResult& result, const Cloud& cloud,
                       const OrientationPlan& plan, const Task& task) {
  const std::span<const Voxel> voxels = result.voxels;
  if (plan.scans.size() == 1 && !plan.shape) {
    const Vec3f sensor = (plan.scans[0].sensor - result.origin).as<float>();
    const ShellNormals shell(voxels, sensor, task);
    parallelForItems(
        voxels.size(), [&](std::size_t i) { leanings[i] = leaningOf(voxels[i], sensor, shell.at(i)); }, 2048);
    return;
  }

  // A scan speaks for the voxels that are nearest to its own.
  const double size = result.settings.voxel;
  const Vec3d origin = Lattice::frameOrigin(size, cloud.origin);
  const Vec3f shift = (origin - result.origin).as<float>();
  const PointTree tree(voxels, size);
  Leanings sums(voxels.size());
  for (const Scan& scan : plan.scans) {
    const Buffer<Voxel> own =
        voxelise(std::span(cloud.points).subspan(scan.first, scan.count), Lattice(size, cloud.origin), task);
    const Vec3f sensor = (scan.sensor - origin).as<float>();
    const ShellNormals shell(own, sensor, task);
    std::vector<std::pair<std::uint32_t, float>> said(own.size());
    const auto ask = [&](std::size_t i) {
      if (const auto nearest = tree.closest(own[i].centroid + shift, std::numbers::sqrt3 * size))
        said[i] = {nearest->index(), leaningOf(voxels[nearest->index()], sensor + shift, shell.at(i))};
    };
    parallelForItems(own.size(), ask, 2048);
    for (const auto& [voxel, leaning] : said) sums[voxel] += leaning;
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (sums[i] != 0) leanings[i] = sums[i];
  }
}

}  // namespace voxelscope
