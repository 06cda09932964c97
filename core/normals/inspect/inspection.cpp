#include "core/normals/inspect/inspection.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/normals/adaptive.hpp"
#include "core/normals/cpu/auto_fitter.hpp"
#include "core/normals/cpu/voxeliser.hpp"
#include "core/normals/inspect/uncertainty.hpp"

#include <fmt/core.h>

#include <mutex>

namespace voxelscope {
namespace {

/// Below this two normals are the same for any use.
constexpr double kNegligibleDegrees = 0.1;

/// One query needs no index.
std::vector<Neighbour> nearestCentroids(const NormalsResult& result, Vec3f centre, std::size_t count) {
  std::vector<Neighbour> all(result.voxels.size());
  parallelForItems(all.size(), [&](std::size_t i) {
    const Vec3f offset = result.voxels[i].centroid - centre;
    all[i] = Neighbour::at(dot(offset, offset), static_cast<std::uint32_t>(i));
  });
  const auto end = all.begin() + static_cast<std::ptrdiff_t>(std::min(count, all.size()));
  std::partial_sort(all.begin(), end, all.end());
  return {all.begin(), end};
}

double radiusUsed(const NormalsResult& result, const Voxel& voxel, float farthestSquared) {
  const NormalsSettings& settings = result.settings;
  const bool full = settings.method == Method::Capped && voxel.neighbours() == settings.neighbours;
  if (settings.method == Method::Nearest || full) return std::sqrt(farthestSquared);
  if (settings.method == Method::Growing)
    return AdaptiveEstimator::grownRadius(settings, voxel.centroid, result.viewpoint - result.origin);
  double radius = settings.radius;
  if (settings.method != Method::MultiScale) return radius;
  if (voxel.status() != Status::Ok || voxel.neighbours() < kFewestForScale) return largestRadius(settings);
  while (Sphere(radius, false).radiusSquared <= farthestSquared) radius *= settings.scaleStep;
  return radius;
}

/// Makes the method's choice again.
void findAutoNeighbours(const NormalsResult& result, InspectedSide& side) {
  const PointTree owner(result.voxels, result.settings.voxel);
  const TreeView tree = owner.view();
  const auto grain = static_cast<float>(result.settings.voxel);
  const AutoFit rules{estimateNoise(tree, grain), grain, {}};
  const Vec3f centre = side.voxel.centroid;
  const FitWindow window = rules.choose(tree, centre, TreeWindows{tree, centre}).window;
  side.noise = rules.noise;
  side.radius = window.radius;
  tree.search(centre, window.radiusSquared, [&](Vec3f offset, float squared, std::uint32_t index) {
    if (squared < window.radiusSquared)
      (window.contains(offset) ? side.neighbours : side.rejected)
          .push_back(result.position(result.voxels[index]));
  });
  std::ranges::sort(side.neighbours, {}, [&](Vec3d neighbour) { return length(neighbour - side.position); });
}

/// The other methods take some number of the nearest centroids, and the voxel says how many.
void findNeighbours(const NormalsResult& result, InspectedSide& side) {
  const std::vector<Neighbour> nearest =
      nearestCentroids(result, side.voxel.centroid, std::max(1U, side.voxel.neighbours()));
  for (const Neighbour& neighbour : nearest)
    side.neighbours.push_back(result.position(result.voxels[neighbour.index()]));
  side.radius = radiusUsed(result, side.voxel, nearest.back().squared());
}

InspectedSide inspectSide(const NormalsResult& result, std::uint32_t index, UpAxis up) {
  const Voxel& voxel = result.voxels.at(index);
  InspectedSide side{voxel, result.position(voxel), result.settings.voxel, result.source};
  side.slope = Slope::of(voxel, result, up);
  if (!result.fitted()) return side;
  side.uncertainty = Uncertainty(result).degrees(voxel);
  (result.settings.method == Method::Auto ? findAutoNeighbours : findNeighbours)(result, side);
  if (side.neighbours.size() >= kFewestNeighbours) side.spread = principalAxes(side.neighbours);
  side.diagnosis = diagnose(side.neighbours, result.coordinates.unitSymbol());
  return side;
}

std::vector<Vec3d> pointsInCell(const Cloud& cloud, const NormalsResult& result, const Voxel& voxel,
                                const Box<double>& cell) {
  // Voxelscope's own grid has a float32 rule, which differs from the box for points on a border.
  const bool onLattice = result.source != NormalsSource::File && result.gridCorner == result.origin;
  const Lattice lattice(result.settings.voxel, cloud.origin);
  std::mutex adding;
  std::vector<Vec3d> points;
  parallelForItems(cloud.points.size(), [&](std::size_t i) {
    const Voxel alone = voxelAt(lattice.toFrame(cloud.points[i]), lattice);
    if (alone.points == 0 || !(onLattice ? alone.cell == voxel.cell : cell.contains(cloud.position(i))))
      return;
    const std::lock_guard lock(adding);
    if (points.size() < kMostCellPoints) points.push_back(cloud.position(i));
  });
  return points;
}

Diagnosis tieVerdict(const NormalsSettings& settings) {
  if (uses(settings.method, kNeighboursParameter))
    return {Cause::Tie, "A tie for the last neighbour",
            "Two centroids are equally far away and only one can be used. Rounding decides which, and the "
            "sides may differ."};
  return {Cause::Tie, "A neighbour exactly on the radius",
          "Rounding decides whether it counts, and the two sides decided differently, so they fitted "
          "different points."};
}

/// What sets the two sides apart here, to follow the diagnosis.
std::string difference(const Inspection& inspection, const InspectedSide& b, const Comparison& comparison) {
  const InspectedSide& a = inspection.a;
  if (b.source == NormalsSource::Averaged && b.voxel.status() == Status::Unstable)
    return " The normals of the points in this cell disagree too.";
  if (b.source == NormalsSource::File && b.voxel.normal == Vec3f{0, 0, 1} && inspection.angle > 1)
    return " B is exactly (0, 0, 1), which Open3D writes where it has no normal.";
  if (!a.diagnosis || !b.diagnosis) return {};
  if (a.neighbours.size() != b.neighbours.size()) {
    const std::string counts =
        fmt::format(" A used {} and B used {}", formatCount(a.neighbours.size(), "neighbour"),
                    formatCount(b.neighbours.size()));
    const bool aIsWorse = a.diagnosis->cause < b.diagnosis->cause;
    if (a.diagnosis->cause == b.diagnosis->cause) return counts + ".";
    return counts + fmt::format("; for {} it is {}.", aIsWorse ? "B" : "A",
                                lowerCase((aIsWorse ? b : a).diagnosis->title));
  }
  if (comparison.matching == Matching::Nearest)
    return " The two grids differ, so the sides fitted different centroids.";
  const bool sameSet = comparison.comparesNeighbours && !comparison.voxels[inspection.index].neighboursDiffer;
  if (!sameSet || !(inspection.angle > 0)) return {};
  return inspection.angle < kNegligibleDegrees
             ? " Both sides used the same neighbours, and differ by rounding alone."
             : " Both sides used the same neighbours; here rounding is enough to part them.";
}

Diagnosis verdictOn(const Inspection& inspection, const NormalsReport& report) {
  const auto& ofA = inspection.a.diagnosis;
  const std::optional<Diagnosis> ofB = inspection.b ? inspection.b->diagnosis : std::nullopt;
  Diagnosis verdict{Cause::Flat, "Not fitted here",
                    "These normals were read, not fitted, so their neighbours are unknown. Choose a backend "
                    "for one side to see its fit."};
  if (ofA) verdict = *ofA;
  if (ofB && (!ofA || ofB->cause < ofA->cause)) verdict = *ofB;
  if (ofB && (!ofA || ofB->cause != ofA->cause))
    verdict.title += ofA && ofA->cause < ofB->cause ? ", for A" : ", for B";
  if (!inspection.a.rejected.empty())
    verdict = {Cause::Edge, "Beside a sharp edge",
               "A fitted the face that holds most of the neighbours, and rejected " +
                   formatCount(inspection.a.rejected.size()) +
                   " that lie off it. On the edge itself, either face may be chosen."};
  if (!report.comparison) return verdict;

  // The shape only makes a difference between the sides larger or smaller.
  const Explanations causes = report.diagnosis.value_or(Explanations());
  if (!causes.empty() && causes[0].cause != Explanation::Cause::Unexplained &&
      (report.sides[0].side.isFile() || report.sides[1].side.isFile()) &&
      !(inspection.angle < kRoundingDegrees))
    return {verdict.cause, causes[0].names().title,
            "That is why the sides differ here. The shape, which is the same for both: " +
                lowerCase(verdict.title) + "."};

  const VoxelComparison& entry = report.comparison->voxels[inspection.index];
  if (entry.tie && entry.neighboursDiffer) verdict = tieVerdict(report.run(0)->result->settings);
  verdict.sentence +=
      inspection.b ? difference(inspection, *inspection.b, *report.comparison) : " B has no voxel here.";
  if (entry.tie && !entry.neighboursDiffer)
    verdict.sentence += " One centroid is on the very limit of the search, and both sides decided it alike.";
  return verdict;
}

/// To a thousandth of a voxel or so.
std::string coordinate(double value, double voxel) {
  if (std::abs(value) >= 1e12) return formatNumber(value, 7);
  return fmt::format("{:.{}f}", value, std::clamp(2 - static_cast<int>(std::floor(std::log10(voxel))), 3, 9));
}

std::string countOrDash(std::uint32_t count) {
  return count > 0 ? formatCount(count) : "–";
}

}  // namespace

double Inspection::extent() const {
  double reach = std::max({a.radius, a.voxelSize, b ? b->voxelSize : 0});
  return b ? std::max(reach, b->radius + length(b->position - a.position)) : reach;
}

Inspection inspect(const NormalsReport& report, std::uint32_t voxel, const Task& task, UpAxis up) {
  const NormalsResult& a = *report.run(0)->result;
  Inspection inspection{voxel, inspectSide(a, voxel, up)};
  inspection.unit = report.input.unit();
  task.throwIfCancelled();
  if (report.comparison) {
    const VoxelComparison& entry = report.comparison->voxels.at(voxel);
    inspection.angle = entry.angle;
    if (entry.match != kUnmatched) inspection.b = inspectSide(*report.run(1)->result, entry.match, up);
  }
  task.throwIfCancelled();
  inspection.cell = a.cellOf(a.voxels[voxel]);
  if (inspection.cell)
    inspection.points = pointsInCell(*report.input.cloud, a, a.voxels[voxel], *inspection.cell);
  inspection.verdict = verdictOn(inspection, report);
  return inspection;
}

Table inspectionTable(const Inspection& inspection) {
  Table table{{"", "A"}};
  if (inspection.b) table[0].emplace_back("B");
  const auto addRow = [&](const std::string& label,
                          const std::function<std::string(const InspectedSide&)>& cell) {
    table.push_back({label, cell(inspection.a)});
    if (inspection.b) table.back().push_back(cell(*inspection.b));
  };
  const auto number = [](double value, int digits) {
    return std::isfinite(value) ? fmt::format("{:.{}g}", value, digits) : "–";
  };
  addRow("status", [](const auto& side) { return std::string(statusName(side.voxel.status())); });
  addRow("neighbours", [](const auto& side) { return countOrDash(side.voxel.neighbours()); });
  addRow(fmt::format("within, {}", inspection.unit),
         [&](const auto& side) { return number(side.diagnosis ? side.radius : NAN, 4); });
  if (!std::isnan(inspection.a.noise) || (inspection.b && !std::isnan(inspection.b->noise))) {
    addRow("rejected",
           [](const auto& side) { return std::isnan(side.noise) ? "–" : formatCount(side.rejected.size()); });
    addRow(fmt::format("noise, {}", inspection.unit),
           [&](const auto& side) { return number(side.noise, 2); });
  }
  addRow("error, estimated", [](const auto& side) {
    return std::isnan(side.uncertainty) ? "–" : formatNumber(side.uncertainty, 2) + "°";
  });
  addRow("slope", [](const auto& side) {
    return std::isnan(side.slope.degrees) ? "–" : fmt::format("{:.1f}°", side.slope.degrees);
  });
  addRow("aspect", [](const auto& side) {
    return std::isnan(side.slope.aspect)
               ? "–"
               : fmt::format("{:.0f}° {}", side.slope.aspect, kCompassPoints.at(side.slope.compassPoint()));
  });
  addRow("points", [](const auto& side) { return countOrDash(side.voxel.points); });
  for (int i = 0; i < 3; ++i)
    addRow(fmt::format("λ{}, {}²", i, inspection.unit),
           [&](const auto& side) { return number(side.spread ? side.spread->variances[i] : NAN, 3); });
  addRow("curvature", [&](const auto& side) { return number(side.voxel.curvature, 3); });
  for (int i = 0; i < 3; ++i)
    addRow(fmt::format("{}, {}", "xyz"[i], inspection.unit),
           [&](const auto& side) { return coordinate(side.position[i], side.voxelSize); });
  for (int i = 0; i < 3; ++i) {
    addRow(fmt::format("normal {}", "xyz"[i]), [&](const auto& side) {
      return side.voxel.hasNormal() ? fmt::format("{:.5f}", side.voxel.normal[i]) : "–";
    });
  }
  return table;
}

std::string voxelSummary(const NormalsReport& report, std::uint32_t index) {
  const NormalsResult& a = *report.run(0)->result;
  const Voxel& voxel = a.voxels.at(index);
  const Vec3d at = a.position(voxel);
  const double size = a.settings.voxel;
  std::vector<std::string> lines{fmt::format("{}, {}, {} {}", coordinate(at.x, size), coordinate(at.y, size),
                                             coordinate(at.z, size), report.input.unit())};
  lines.push_back(voxel.hasNormal() ? fmt::format("Normal {:.3f}, {:.3f}, {:.3f} ({})", voxel.normal.x,
                                                  voxel.normal.y, voxel.normal.z, statusName(voxel.status()))
                                    : "No normal");
  std::vector<std::string> counts;
  if (voxel.points > 0) counts.push_back(formatCount(voxel.points, "point"));
  if (voxel.neighbours() > 0) counts.push_back(formatCount(voxel.neighbours(), "neighbour"));
  if (!counts.empty()) lines.push_back(joined(counts, ", "));
  if (std::isfinite(voxel.curvature)) lines.push_back(fmt::format("Curvature {:.3g}", voxel.curvature));
  if (report.comparison) {
    const VoxelComparison& entry = report.comparison->voxels.at(index);
    if (!std::isnan(entry.angle)) lines.push_back(formatDegrees(entry.angle) + " from B");
    if (std::isnan(entry.angle) && voxel.hasNormal())
      lines.emplace_back(entry.match == kUnmatched ? "No match in B" : "B has no normal");
  }
  return joined(lines, "\n");
}

std::vector<std::uint32_t> worstVoxels(const Comparison& comparison, std::size_t most) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t i = 0; i < comparison.voxels.size(); ++i) {
    if (!std::isnan(comparison.voxels[i].angle)) order.push_back(i);
  }
  const auto end = order.begin() + static_cast<std::ptrdiff_t>(std::min(most, order.size()));
  std::ranges::partial_sort(order, end, {},
                            [&](std::uint32_t i) { return std::pair(-comparison.voxels[i].angle, i); });
  return {order.begin(), end};
}

std::optional<std::uint32_t> voxelNear(const NormalsResult& result, Vec3d position) {
  const std::vector<Neighbour> nearest = nearestCentroids(result, (position - result.origin).as<float>(), 1);
  if (nearest.empty() || !(nearest[0].squared() <= 3 * result.settings.voxel * result.settings.voxel))
    return std::nullopt;
  return nearest[0].index();
}

}  // namespace voxelscope
