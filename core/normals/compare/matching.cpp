#include "core/normals/compare/matching.hpp"

#include "core/geometry/point_tree.hpp"

#include <numbers>
#include <numeric>

namespace voxelscope {
namespace {

/// In voxels. Two tools that made the same centroid agree far more closely.
constexpr double kSamePlace = 0.01;
/// In voxels: how far apart a pair may be where most coincide.
constexpr double kNearlySamePlace = 0.1;
/// The share of voxels that must coincide, or share a cell, for a file to be on the other side's grid.
constexpr double kMost = 0.9;

using Matches = std::vector<std::uint32_t>;

/// What to add to A's cells to get B's, if the two grids have the same borders.
std::optional<Cell> cellShift(const NormalsResult& a, const NormalsResult& b) {
  if (!a.gridCorner || !b.gridCorner || a.settings.voxel != b.settings.voxel) return std::nullopt;
  const Vec3d cells = (*a.gridCorner - *b.gridCorner) / a.settings.voxel;
  const Vec3d whole{std::round(cells.x), std::round(cells.y), std::round(cells.z)};
  if (length(cells - whole) > 1e-4 || length(whole) > kLastDenseCell) return std::nullopt;
  return whole.as<std::int32_t>();
}

Matches matchCells(const NormalsResult& a, const NormalsResult& b, Cell shift) {
  Matches matches(a.voxels.size(), kUnmatched);
  std::uint32_t j = 0;
  for (std::size_t i = 0; i < a.voxels.size(); ++i) {
    const Cell cell = a.voxels[i].cell + shift;
    while (j < b.voxels.size() && CellOrder()(b.voxels[j].cell, cell)) ++j;
    if (j < b.voxels.size() && b.voxels[j].cell == cell) matches[i] = j++;
  }
  return matches;
}

Matches matchNearest(const NormalsResult& from, const NormalsResult& to, const PointTree& tree, double reach,
                     const Task& task) {
  Matches matches(from.voxels.size());
  const auto match = [&](std::size_t i) {
    task.throwIfCancelled();
    const auto nearest = tree.closest((from.position(from.voxels[i]) - to.origin).as<float>(), reach);
    matches[i] = nearest ? nearest->index() : kUnmatched;
  };
  parallelForItems(matches.size(), match, 1024);
  return matches;
}

/// One to one, the closest pairs first. A voxel whose nearest is taken looks for a duplicate of it.
Matches pairOff(double reach, const Matches& nearest, const NormalsResult& a, const NormalsResult& b,
                const PointTree& treeOfB) {
  constexpr std::size_t kMostDuplicates = 64;
  const auto distance = [&](std::size_t i, std::uint32_t j) {
    return length(a.position(a.voxels[i]) - b.position(b.voxels[j]));
  };
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    if (nearest[i] != kUnmatched && distance(i, nearest[i]) <= reach)
      order.emplace_back(distance(i, nearest[i]), i);
  }
  std::ranges::sort(order);
  Matches matches(nearest.size(), kUnmatched);
  std::vector<bool> taken(b.voxels.size());
  for (const auto& [closest, i] : order) {
    std::uint32_t j = nearest[i];
    for (const Neighbour& other :
         taken[j] ? treeOfB.nearest(b.voxels[j].centroid, kMostDuplicates) : std::vector<Neighbour>()) {
      if (taken[j] && other.squared() == 0) j = other.index();
    }
    if (!taken[j]) matches[i] = j;
    taken[j] = true;
  }
  return matches;
}

std::vector<bool> takenIn(const NormalsResult& b, const Matches& matches) {
  std::vector<bool> taken(b.voxels.size());
  for (const std::uint32_t match : matches) {
    if (match != kUnmatched) taken[match] = true;
  }
  return taken;
}

bool covers(const Matches& matches, const NormalsResult& b, std::size_t voxels) {
  const std::vector<bool> taken = takenIn(b, matches);
  return static_cast<double>(std::count(taken.begin(), taken.end(), true)) >=
         kMost * static_cast<double>(voxels);
}

struct Choice {
  Matches matches;
  /// Otherwise B may have voxels that are nobody's nearest and yet are not alone, as on a finer grid.
  bool oneToOne = true;
};

Choice chooseMatches(const NormalsResult& a, const NormalsResult& b, Comparison& comparison,
                     const Task& task) {
  const auto shift = cellShift(a, b);
  const bool hasFile = a.source == NormalsSource::File || b.source == NormalsSource::File;
  if (shift && !hasFile) return {matchCells(a, b, *shift)};

  // Any point of a cell lies within its diagonal of the cell's centroid.
  const double voxel = std::max(a.settings.voxel, b.settings.voxel);
  comparison.reach = std::numbers::sqrt3 * voxel;
  comparison.matching = a.settings.isGivenCentroids() || b.settings.isGivenCentroids() ||
                                (a.settings.everyPoint && b.settings.everyPoint)
                            ? Matching::SameCentroids
                            : Matching::Nearest;
  if (a.settings.everyPoint && a.origin == b.origin &&
      std::ranges::equal(a.voxels, b.voxels, {}, &Voxel::centroid, &Voxel::centroid)) {
    // No search could tell copies of one point apart.
    Matches inOrder(a.voxels.size());
    std::iota(inOrder.begin(), inOrder.end(), 0);
    return {inOrder};
  }
  const PointTree tree(b.voxels, b.settings.voxel);
  const Matches nearest = matchNearest(a, b, tree, comparison.reach, task);
  if (comparison.matching == Matching::Nearest && !hasFile) return {nearest, false};

  // Where the two have the same centroids, one that is missing must not be matched with the next.
  const auto [fewer, more] = std::minmax({a.voxels.size(), b.voxels.size()});
  const bool coincide = covers(pairOff(kSamePlace * voxel, nearest, a, b, tree), b, fewer);
  const Matches close = pairOff(kNearlySamePlace * voxel, nearest, a, b, tree);
  if (Matches byCell = shift ? matchCells(a, b, *shift) : Matches();
      shift && (coincide || covers(byCell, b, more))) {
    // A file has no cells but those of its centroids, and a centroid can round out of its own.
    const std::vector<bool> taken = takenIn(b, close);
    for (std::size_t i = 0; i < byCell.size(); ++i) {
      if (close[i] != kUnmatched || (byCell[i] != kUnmatched && taken[byCell[i]])) byCell[i] = close[i];
    }
    comparison.matching = Matching::ByCell;
    return {byCell};
  }
  if (coincide) comparison.reach = kNearlySamePlace * voxel;
  return {coincide ? close : nearest, coincide};
}

}  // namespace

double shareNear(const NormalsResult& these, const NormalsResult& others, const Task& task) {
  const double reach = std::numbers::sqrt3 * std::max(these.settings.voxel, others.settings.voxel);
  const Matches matches =
      matchNearest(these, others, PointTree(others.voxels, others.settings.voxel), reach, task);
  return matches.empty() ? 1
                         : 1 - static_cast<double>(std::ranges::count(matches, kUnmatched)) /
                                   static_cast<double>(matches.size());
}

void matchVoxels(const NormalsResult& a, const NormalsResult& b, Comparison& comparison, const Task& task) {
  const auto [matches, oneToOne] = chooseMatches(a, b, comparison, task);
  comparison.voxels.resize(matches.size());
  for (std::size_t i = 0; i < matches.size(); ++i) comparison.voxels[i].match = matches[i];

  const Matches back =
      oneToOne ? Matches()
               : matchNearest(b, a, PointTree(a.voxels, a.settings.voxel), comparison.reach, task);
  const std::vector<bool> taken = takenIn(b, matches);
  for (std::uint32_t j = 0; j < taken.size(); ++j) {
    if (!taken[j] && (back.empty() || back[j] == kUnmatched)) comparison.onlyInB.push_back(j);
  }
}

}  // namespace voxelscope
