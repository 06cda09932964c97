#include "core/normals/explain/positions.hpp"

#include "core/base/text.hpp"
#include "core/normals/explain/grids.hpp"

#include <fmt/core.h>

namespace voxelscope::explaining {
namespace {

constexpr double kMostly = 0.9;
constexpr std::size_t kRowsTried = 1500;
/// Each grid that is tried sorts all the points.
constexpr std::size_t kMostPointsSearched = 3'000'000;

struct Unit {
  /// Of the rows' numbers over ours.
  double factor;
  const char* as;
};

constexpr auto kUnits = std::to_array<Unit>({{1, ""},
                                             {1000, "millimetres for metres"},
                                             {0.001, "metres for millimetres"},
                                             {100, "centimetres for metres"},
                                             {0.01, "metres for centimetres"},
                                             {1 / 0.3048, "feet for metres"},
                                             {0.3048, "metres for feet"},
                                             {1 / 0.0254, "inches for metres"}});

Vec3d medianOf(const Points& points) {
  std::array<std::vector<double>, 3> axes;
  for (const Vec3d point : points) {
    for (int axis = 0; axis < 3; ++axis) axes.at(axis).push_back(point[axis]);
  }
  return {explaining::medianOf(axes[0]), explaining::medianOf(axes[1]), explaining::medianOf(axes[2])};
}

Vec3d meanOf(const Points& points) {
  Vec3d sum{};
  for (const Vec3d point : points) sum = sum + point;
  return sum / static_cast<double>(points.size());
}

Box<double> boundsOf(const Points& points) {
  Box<double> box;
  for (const Vec3d point : points) box.add(point);
  return box;
}

Points moved(Points points, Vec3d by) {
  for (Vec3d& point : points) point = point + by;
  return points;
}

/// Whatever its voxels, a result is about as large as its input.
const Unit& unitOf(const Points& rows, const Points& centroids) {
  const double ratio = length(boundsOf(rows).size()) / length(boundsOf(centroids).size());
  const auto misfit = [ratio](const Unit& unit) { return std::abs(std::log(ratio / unit.factor)); };
  const Unit& nearest = *std::ranges::min_element(kUnits, {}, misfit);
  return misfit(nearest) < 0.1 ? nearest : kUnits[0];
}

/// Moves the rows onto their nearest places, again and again.
Vec3d refinedShift(const Points& rows, const Places& places, Vec3d shift, double voxel) {
  constexpr int kMostRounds = 40;
  for (int round = 0; round < kMostRounds; ++round) {
    Points gaps;
    for (const Vec3d row : rows) {
      if (const auto found = places.nearest(row - shift, 10 * voxel))
        gaps.push_back(row - shift - places.points()[*found]);
    }
    if (gaps.empty()) break;
    const Vec3d step = medianOf(gaps);
    shift = shift + step;
    if (length(step) < 1e-6 * voxel) break;
  }
  return shift;
}

class PositionSearch {
public:
  PositionSearch(const Reference& reference, Points& rows)
      : m_reference(reference), m_rows(rows), m_grids(reference) {}

  PositionFindings run() {
    const Unit& unit = unitOf(m_rows, m_reference.centroids.points());
    const Vec3d origin = m_reference.cloud.origin;
    for (Vec3d& row : m_rows) row = unit.factor == 1 ? row : (row + origin) / unit.factor - origin;
    GridMatch grid = isOnInput(m_rows, 3) ? m_grids.bestFor(m_rows, {}) : GridMatch();
    if (grid.share < kMostly && !isEveryPoint(m_rows)) tryShift(grid);
    const std::string outcome = outcomeOf(grid);
    m_found.zero = -origin - m_shift;
    if (!m_found.ofThisInput) return m_found;
    if (!(m_shift == Vec3d{}))
      m_found.causes.insert(
          m_found.causes.begin(),
          {Cause::Offset, fmt::format("{}'s rows are shifted by {}. Moved back, {}.", m_reference.suspect,
                                      m_reference.place(m_shift), outcome)});
    if (unit.factor != 1)
      m_found.causes.insert(
          m_found.causes.begin(),
          {Cause::Unit,
           fmt::format("{}'s coordinates are {:.4g} times the input's, as with {}. Scaled back, {}.",
                       m_reference.suspect, unit.factor, unit.as, outcome)});
    return m_found;
  }

private:
  /// A centroid lies within half a cell's diagonal of one of its points.
  double shareOnInput(const Points& rows, double voxel) const {
    return m_grids.input().shareWithin(sampleOf(rows, 4 * kRowsTried), 0.87 * voxel);
  }
  bool isOnInput(const Points& rows, double slack) const {
    return shareOnInput(rows, slack * std::max(m_reference.voxel(), m_estimate)) > 0.99;
  }
  bool isEveryPoint(const Points& rows) const {
    return static_cast<double>(rows.size()) > 0.98 * static_cast<double>(m_grids.input().points().size()) &&
           m_grids.input().shareWithin(sampleOf(rows, kRowsTried), m_reference.samePlace()) > 0.98;
  }

  Vec3d likeliestShift() const {
    const Points& ours = m_reference.centroids.points();
    const Points tried = sampleOf(m_rows, kRowsTried / 3);
    const Box<double> theirs = boundsOf(m_rows);
    const Box<double> box = boundsOf(ours);
    std::pair<double, Vec3d> best(-1, {});
    for (const Vec3d guess :
         {meanOf(m_rows) - meanOf(ours), theirs.min - box.min, theirs.max - box.max, Vec3d{}}) {
      // A voxel of one point is that point, on any grid.
      for (const Places* places : {&m_reference.centroids, &m_grids.input()}) {
        m_reference.task.throwIfCancelled();
        const Vec3d shift = refinedShift(tried, *places, guess, m_reference.voxel());
        const Points back = moved(tried, -shift);
        const double score = places->shareWithin(back, m_reference.samePlace()) +
                             0.01 * m_grids.input().shareWithin(back, m_reference.voxel() / 4);
        if (score > best.first) best = {score, shift};
      }
    }
    return best.second;
  }

  void tryShift(GridMatch& grid) {
    Vec3d shift = likeliestShift();
    if (length(shift) < m_reference.samePlace() || !isOnInput(moved(m_rows, -shift), 3)) return;
    GridMatch shifted = m_grids.bestFor(moved(m_rows, -shift), shift);
    // Where it was voxelised after the shift, the grid and the shift improve each other.
    for (int round = 0; round < 3 && shifted.share < 0.98; ++round) {
      const GridMatch own =
          m_grids.match({m_reference.voxel(), -m_reference.cloud.origin - shift, GridRule::Index::Quotient64},
                        moved(m_rows, -shift));
      if (own.share > shifted.share) shifted = own;
      if (shifted.share < 0.98)
        shift = refinedShift(sampleOf(m_rows, kRowsTried), Places(own.centroids, m_reference.voxel()), shift,
                             m_reference.voxel());
    }
    const bool onlyThere = isOnInput(moved(m_rows, -shift), 1) && !isOnInput(m_rows, 1);
    if (!(shifted.share > std::max(2 * grid.share, 0.5) || onlyThere)) return;
    m_rows = moved(m_rows, -(m_shift = shift));
    grid = shifted;
  }

  void add(Cause cause, const std::string& evidence) { m_found.causes.push_back({cause, evidence}); }

  /// Returns what came of moving the rows, as a phrase.
  std::string outcomeOf(const GridMatch& grid) {
    const bool sameAsOurs = m_reference.result.settings.everyPoint;
    if (isEveryPoint(m_rows) && (sameAsOurs || grid.share < 0.98)) {
      if (!sameAsOurs)
        add(Cause::VoxelSize, m_reference.suspect +
                                  " has a row for each point of the input, so it made no voxels. A voxel "
                                  "size of 0 does the same.");
      return "they are the input's points";
    }
    // A shift is known only roughly, and so are the cells that follow from it.
    if (grid.share < (m_shift == Vec3d{} ? kMostly : 0.5)) {
      explainWithoutGrid();
      return "they lie on the input";
    }
    explainGrid(grid);
    const Places rows(m_rows, grid.rule.voxel);
    std::ranges::copy_if(grid.centroids, std::back_inserter(m_found.absent), [&](Vec3d centroid) {
      return grid.share > 0.999 && !rows.nearest(centroid, grid.rule.voxel / 4);
    });
    return percent(grid.share) + " are the input's centroids";
  }

  void explainGrid(const GridMatch& grid) {
    const GridRule& rule = grid.rule;
    const std::string matched =
        fmt::format("{} of {}'s centroids are the same", percent(grid.share), m_reference.suspect);
    const double ours = m_reference.centroids.shareWithin(sampleOf(m_rows, 20000), m_reference.samePlace());
    const std::string against = ", against " + percent(ours) + " without.";
    const bool resized = rule.voxel != m_reference.voxel() || m_reference.result.settings.everyPoint;
    if (resized)
      add(Cause::VoxelSize,
          fmt::format("With voxels of {} in place of {:g}, {}.", m_reference.length(rule.voxel),
                      m_reference.result.settings.askedVoxel(), matched));
    if (!rule.difference.empty())
      add(Cause::CellRule, "With " + rule.difference + ", " + matched + (resized ? "." : against));
    if (!resized && rule.difference.empty() && rule.index != GridRule::Index::Product32 &&
        m_shift == Vec3d{} && ours < 0.9995 && grid.share > 0.99)
      add(Cause::BorderRounding,
          fmt::format("Points that lie on a border fall into another cell, which is no fault. With floor(x / "
                      "voxel) in {} in place of floor(x * (1 / voxel)) in float32, {}{}",
                      rule.index == GridRule::Index::Quotient32 ? "float32" : "float64", matched, against));
  }

  void explainWithoutGrid() {
    const std::string& suspect = m_reference.suspect;
    const double near = shareOnInput(m_rows, std::max(m_estimate, m_reference.voxel()));
    const double alone = m_grids.shareAloneInOurCells(m_rows);
    const double ratio = m_estimate / m_reference.voxel();
    m_found.ofThisInput = near >= 0.995 && (alone < 0.99 || std::abs(ratio - 1) > 0.1) && keepsLonePoints();
    if (!m_found.ofThisInput)
      return add(Cause::DifferentInput,
                 fmt::format("{} of {}'s rows lie near a point of the input, and {} are centroids of it. No "
                             "unit, shift or grid that was tried gives them.",
                             percent(near), suspect,
                             percent(m_reference.centroids.shareWithin(m_rows, m_reference.samePlace()))));
    if (std::abs(ratio - 1) > 0.04)
      return add(
          Cause::VoxelSize,
          fmt::format("{} has {} where the other side has {}, as voxels of about {} would give.", suspect,
                      formatCount(m_rows.size(), "row"), formatCount(m_reference.centroids.points().size()),
                      m_reference.length(m_estimate, 2)));
    if (m_shift == Vec3d{})
      add(Cause::CellRule, fmt::format("{} has as many rows as this voxel size gives, but {} of them share a "
                                       "cell of ours. So its cells start somewhere else.",
                                       suspect, percent(1 - alone)));
  }

  /// Where many voxels hold one point, many rows are points of the input, on any grid of about that size.
  bool keepsLonePoints() const {
    const Points ours = m_grids.match({m_estimate}, {}).centroids;
    const auto shareOfPoints = [this](const Points& rows) {
      return m_grids.input().shareWithin(sampleOf(rows, kRowsTried), m_reference.samePlace());
    };
    const double expected = shareOfPoints(ours);
    return expected < 0.05 || shareOfPoints(m_rows) > expected / 2;
  }

  const Reference& m_reference;
  Points& m_rows;
  Grids m_grids;
  /// The voxel size that gives as many rows.
  double m_estimate = m_grids.voxelForCount(m_rows.size());
  Vec3d m_shift{};
  PositionFindings m_found{};
};

}  // namespace

PositionFindings explainPositions(const Reference& reference, Points& rows) {
  // Most sides have the same centroids, and then the input need not be searched.
  const double same = reference.centroids.shareWithin(rows, reference.samePlace());
  if (same < 0.9995 && reference.cloud.finitePoints <= kMostPointsSearched)
    return PositionSearch(reference, rows).run();
  PositionFindings found{-reference.cloud.origin};
  if (same < kMostly) {
    found.causes.push_back(
        {Cause::Unexplained,
         fmt::format("Only {} of {}'s rows are the other side's centroids. Other units, shifts and grids are "
                     "tried on inputs of up to {}, so compare on a part of this one.",
                     percent(same), reference.suspect, formatCount(kMostPointsSearched, "point"))});
    found.ofThisInput = false;
    return found;
  }
  const Places places(rows, reference.voxel());
  std::ranges::copy_if(reference.centroids.points(), std::back_inserter(found.absent),
                       [&](Vec3d centroid) { return !places.nearest(centroid, reference.voxel() / 4); });
  return found;
}

}  // namespace voxelscope::explaining
