#include "core/normals/explain/grids.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/base/share.hpp"
#include "core/normals/cpu/voxeliser.hpp"

#include <bit>

namespace voxelscope::explaining {
namespace {

using Index = GridRule::Index;
using Row = GridRule::Row;

constexpr std::size_t kRowsTried = 20000;

Points finitePointsOf(const Cloud& cloud) {
  Points points;
  points.reserve(cloud.finitePoints);
  for (const Vec3f point : cloud.points) {
    if (isFinite(point)) points.push_back(point.as<double>());
  }
  return points;
}

Vec3d cellOf(Vec3d point, const GridRule& rule) {
  const auto along = [&rule](double offset) -> double {
    const auto narrow = static_cast<float>(rule.voxel);
    double index = offset / rule.voxel;
    if (rule.index == Index::Product32) index = static_cast<float>(offset) * (1 / narrow);
    if (rule.index == Index::Quotient32) index = static_cast<float>(offset) / narrow;
    return rule.truncates ? std::trunc(index) : std::floor(index);
  };
  const Vec3d offset = point - rule.anchor;
  return {along(offset.x) + 0.0, along(offset.y) + 0.0, along(offset.z) + 0.0};  // Adding makes -0 into 0.
}

/// Each point's cell as a digest, with its index, in order of cell.
std::vector<std::pair<std::uint64_t, std::uint32_t>> byCell(const Points& points, const GridRule& rule) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> keyed(points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    const auto bits = std::bit_cast<std::array<std::uint64_t, 3>>(cellOf(points[i], rule));
    keyed[i] = {scramble(scramble(scramble(bits[0]) + bits[1]) + bits[2]), i};
  }
  std::ranges::sort(keyed);
  return keyed;
}

double shareAlone(const Points& rows, const GridRule& rule) {
  const auto keyed = byCell(rows, rule);
  std::size_t cells = 0;
  for (std::size_t i = 0; i < keyed.size(); ++i)
    cells += i == 0 || keyed[i].first != keyed[i - 1].first ? 1 : 0;
  return shareOf(cells, rows.size());
}

/// Rows that lie together, since rows far apart never share a cell.
Points patchOf(Points rows) {
  constexpr std::ptrdiff_t kMost = 6000;
  if (std::ssize(rows) <= kMost) return rows;
  const Vec3d middle = rows[rows.size() / 2];
  std::ranges::nth_element(rows, rows.begin() + kMost, {},
                           [middle](Vec3d row) { return length(row - middle); });
  rows.resize(kMost);
  return rows;
}

/// With the fewest digits first.
std::vector<double> roundSizesNear(double size) {
  std::vector<double> sizes;
  for (const auto& [digits, reach] : {std::pair(1, 0.25), {2, 0.12}, {3, 0.025}}) {
    const double step = std::pow(10, std::floor(std::log10(size)) + 1 - digits);
    for (auto i = std::lround(size * (1 - reach) / step); static_cast<double>(i) * step <= size * (1 + reach);
         ++i) {
      const double round = static_cast<double>(i) * step;
      if (i > 0 && (digits == 1 || i % 10 != 0))
        sizes.push_back(roundestBetween(round * (1 - 1e-9), round * (1 + 1e-9)));
    }
  }
  return sizes;
}

std::vector<GridRule> variantsOf(std::vector<GridRule> anchors) {
  anchors.push_back(anchors.front());
  anchors.back().truncates = true;
  anchors.back().difference =
      "cells found by truncating towards zero, as a cast to int does, in place of floor";
  std::vector<GridRule> rules;
  for (const GridRule& anchored : anchors) {
    for (const Index index : {Index::Product32, Index::Quotient32, Index::Quotient64})
      rules.push_back(
          {anchored.voxel, anchored.anchor, index, Row::Mean, anchored.difference, anchored.truncates});
  }
  const GridRule& usual = anchors.front();
  for (const auto& [row, words] :
       {std::pair(Row::Centre, "centre"), {Row::Corner, "corner"}, {Row::FirstPoint, "first point"}})
    rules.push_back({usual.voxel, usual.anchor, Index::Product32, row,
                     std::string("each cell's ") + words + " in place of the mean of its points"});
  return rules;
}

}  // namespace

Grids::Grids(const Reference& reference)
    : m_reference(reference),
      m_input(finitePointsOf(reference.cloud), reference.voxel()),
      m_lowest(reference.cloud.bounds.min - reference.cloud.origin) {}

double Grids::voxelForCount(std::size_t count) const {
  const Cloud& cloud = m_reference.cloud;
  double low = std::max(m_reference.voxel() / 256, kVoxelParameter.min);
  double high = std::min(m_reference.voxel() * 256, kVoxelParameter.max);
  while (high > 1.002 * low) {
    const double middle = std::sqrt(low * high);
    (voxelise(cloud.points, Lattice(middle, cloud.origin), m_reference.task).size() > count ? low : high) =
        middle;
  }
  return high;
}

std::vector<GridRule> Grids::anchorsFor(double voxel, Vec3d shift) const {
  const Vec3d half{voxel / 2, voxel / 2, voxel / 2};
  // Far from zero, whole cells are taken off, as our own grid takes them.
  const auto near = [voxel](Vec3d zero) {
    return zero == Vec3d{} ? zero : Lattice::frameOrigin(voxel, -zero) + zero;
  };
  const Vec3d zero = near(-m_reference.cloud.origin);
  std::vector<GridRule> rules{
      {voxel, zero},
      {.voxel = voxel, .anchor = m_lowest, .difference = "cells that start at the cloud's lowest corner"},
      {.voxel = voxel,
       .anchor = m_lowest - half,
       .difference = "cells that start half a voxel below the cloud's lowest corner, as Open3D's do"},
      {.voxel = voxel,
       .anchor = zero - half,
       .difference = "cells found by rounding to the nearest in place of floor"}};
  if (!(shift == Vec3d{})) rules.push_back({voxel, near(-m_reference.cloud.origin - shift)});
  return rules;
}

Points Grids::centroidsBy(const GridRule& rule) const {
  const Points& points = m_input.points();
  const auto keyed = byCell(points, rule);
  Points centroids;
  for (std::size_t first = 0, end = 0; first < keyed.size(); first = end) {
    Vec3d sum{};
    for (; end < keyed.size() && keyed[end].first == keyed[first].first; ++end)
      sum = sum + points[keyed[end].second];
    const Vec3d point = points[keyed[first].second];
    const Vec3d corner = rule.anchor + cellOf(point, rule) * rule.voxel;
    const std::array rows{sum / static_cast<double>(end - first), corner + Vec3d{1, 1, 1} * (rule.voxel / 2),
                          corner, point};
    centroids.push_back(rows.at(static_cast<std::size_t>(rule.row)));
  }
  return centroids;
}

GridMatch Grids::match(const GridRule& rule, const Points& rows) const {
  m_reference.task.throwIfCancelled();
  const Places centroids(centroidsBy(rule), rule.voxel);
  return {rule, centroids.points(), centroids.shareWithin(sampleOf(rows, kRowsTried), rule.voxel / 500)};
}

double Grids::shareAloneInOurCells(const Points& rows) const {
  return shareAlone(patchOf(rows), anchorsFor(m_reference.voxel(), {}).front());
}

// On the right grid each row has a cell to itself, which is far quicker to try than the grid's centroids.
std::optional<GridRule> Grids::otherSizeFor(const Points& rows, Vec3d shift) const {
  const Points patch = patchOf(rows);
  const double estimate = voxelForCount(rows.size());
  std::vector<GridRule> rules;
  for (const double size : roundSizesNear(estimate))
    std::ranges::copy(anchorsFor(size, shift), std::back_inserter(rules));
  std::vector<double> shares(rules.size());
  parallelFor(rules.size(), [&](std::size_t i) {
    m_reference.task.throwIfCancelled();
    shares[i] = shareAlone(patch, rules[i]);
  });
  if (rules.empty()) return std::nullopt;
  return rules[std::ranges::max_element(shares) - shares.begin()];
}

GridMatch Grids::bestFor(const Points& rows, Vec3d shift) const {
  constexpr double kMostly = 0.9;
  const Points patch = patchOf(rows);
  const auto bestAt = [&](double voxel) {
    std::vector<GridRule> rules = variantsOf(anchorsFor(voxel, shift));
    std::erase_if(rules, [&](const GridRule& rule) {
      return rule.row == Row::Mean && shareAlone(patch, rule) < kMostly;
    });
    std::vector<GridMatch> matches(rules.size());
    parallelFor(rules.size(), [&](std::size_t i) { matches[i] = match(rules[i], rows); });
    return *std::ranges::max_element(matches, {}, &GridMatch::share);
  };
  GridMatch best = bestAt(m_reference.voxel());
  if (best.share >= 0.98) return best;
  const std::optional<GridRule> other = otherSizeFor(rows, shift);
  if (!other || other->voxel == m_reference.voxel()) return best;
  GridMatch resized = bestAt(other->voxel);
  return resized.share > best.share ? resized : best;
}

}  // namespace voxelscope::explaining
