#include "core/compare/matching.hpp"

#include "core/search/point_tree.hpp"

#include <numbers>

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

Matches matchNearest(const NormalsResult& from, const NormalsResult& to, double reach, const Task& task) {
  const PointTree tree(to.voxels, to.settings.voxel);
  Matches matches(from.voxels.size());
  const auto match = [&](std::size_t i) {
    task.throwIfCancelled();
    const auto nearest = tree.closest((from.position(from.voxels[i]) - to.origin).as<float>(), reach);
    matches[i] = nearest ? nearest->index() : kUnmatched;
  };
  parallelForItems(matches.size(), match, 1024);
  return matches;
}

Matches within(double reach, Matches matches, const NormalsResult& a, const NormalsResult& b) {
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] != kUnmatched &&
        length(a.position(a.voxels[i]) - b.position(b.voxels[matches[i]])) > reach)
      matches[i] = kUnmatched;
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

Matches chooseMatches(const NormalsResult& a, const NormalsResult& b, Comparison& comparison,
                      const Task& task) {
  const auto shift = cellShift(a, b);
  const bool hasFile = a.source == NormalsSource::File || b.source == NormalsSource::File;
  if (shift && !hasFile) return matchCells(a, b, *shift);

  // Any point of a cell lies within its diagonal of the cell's centroid.
  const double voxel = std::max(a.settings.voxel, b.settings.voxel);
  comparison.reach = std::numbers::sqrt3 * voxel;
  comparison.matching =
      a.settings.keepsPoints || b.settings.keepsPoints ? Matching::SameCentroids : Matching::Nearest;
  Matches nearest = matchNearest(a, b, comparison.reach, task);
  if (comparison.matching == Matching::Nearest && !hasFile) return nearest;

  // Where the two have the same centroids, one that is missing must not be matched with the next.
  const auto [fewer, more] = std::minmax({a.voxels.size(), b.voxels.size()});
  const bool coincide = covers(within(kSamePlace * voxel, nearest, a, b), b, fewer);
  const Matches close = within(kNearlySamePlace * voxel, nearest, a, b);
  if (Matches byCell = shift ? matchCells(a, b, *shift) : Matches();
      shift && (coincide || covers(byCell, b, more))) {
    // A file has no cells but those of its centroids, and a centroid can round out of its own.
    const std::vector<bool> taken = takenIn(b, close);
    for (std::size_t i = 0; i < byCell.size(); ++i) {
      if (close[i] != kUnmatched || (byCell[i] != kUnmatched && taken[byCell[i]])) byCell[i] = close[i];
    }
    comparison.matching = Matching::ByCell;
    return byCell;
  }
  if (coincide) comparison.reach = kNearlySamePlace * voxel;
  return coincide ? close : nearest;
}

}  // namespace

void matchVoxels(const NormalsResult& a, const NormalsResult& b, Comparison& comparison, const Task& task) {
  const Matches matches = chooseMatches(a, b, comparison, task);
  comparison.voxels.resize(matches.size());
  for (std::size_t i = 0; i < matches.size(); ++i) comparison.voxels[i].match = matches[i];

  // On a finer grid, B has voxels that are nobody's nearest and yet are not alone.
  const Matches back =
      comparison.matching == Matching::ByCell ? Matches() : matchNearest(b, a, comparison.reach, task);
  const std::vector<bool> taken = takenIn(b, matches);
  for (std::uint32_t j = 0; j < taken.size(); ++j) {
    if (!taken[j] && (back.empty() || back[j] == kUnmatched)) comparison.onlyInB.push_back(j);
  }
}

}  // namespace voxelscope
