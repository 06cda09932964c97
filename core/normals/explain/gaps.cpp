#include "core/normals/explain/gaps.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <map>

namespace voxelscope::explaining {
namespace {

constexpr std::size_t kMostCounted = 16;
constexpr const char* kLastBlock = " A launch that rounds its number of blocks down leaves such a tail.";

using Indices = std::vector<std::size_t>;

/// Up to kMostCounted.
std::size_t neighboursOf(Vec3d place, const Places& centroids, const FitRule& rule) {
  const std::vector<Neighbour> around = centroids.around(place, kMostCounted);
  // One that is on the very limit may go either way, and is given the benefit of the doubt.
  return std::ranges::count_if(
      around, [&](Neighbour each) { return std::sqrt(each.squared()) < rule.radius * (1 + 1e-5); });
}

/// "the last 37 of B's 1,061 rows".
std::string rangeText(const std::string& suspect, const Indices& rows, std::size_t all) {
  const bool isTail = rows.front() + rows.size() == all;
  return fmt::format("{}{} of {}'s {}", isTail ? "The last " : "", formatCount(rows.size()), suspect,
                     formatCount(all, "row"));
}

std::optional<Explanation> explainInvented(const Reference& reference, const Rows& rows,
                                           const Indices& invented) {
  if (invented.empty()) return std::nullopt;
  std::map<std::array<float, 3>, std::size_t> counts;
  for (const std::size_t i : invented) {
    const Vec3f size = highest(rows.normals[i], -rows.normals[i]);
    ++counts[{size.x, size.y, size.z}];
  }
  const auto [usual, count] = *std::ranges::max_element(counts, {}, &decltype(counts)::value_type::second);
  const std::string same = 2 * count > invented.size()
                               ? fmt::format(" In {} it is ({:.3g}, {:.3g}, {:.3g}) or its opposite.",
                                             formatCount(count), usual[0], usual[1], usual[2])
                               : "";
  return Explanation{
      Cause::InventedNormals,
      fmt::format("{} has a normal in {} with fewer than three neighbours, which define no plane.{}",
                  reference.suspect, formatCount(invented.size(), "row"), same)};
}

/// `missing` are the rows with enough neighbours and no normal.
std::optional<Explanation> explainMissing(const Reference& reference, const Rows& rows,
                                          const Indices& missing, const Indices& counts) {
  if (missing.empty()) return std::nullopt;
  const auto hasNormal = [&](std::size_t i) { return isFinite(rows.normals[i]); };
  Indices run;
  for (std::size_t i = missing.front(); i <= missing.back() || (i < counts.size() && !hasNormal(i)); ++i) {
    if (!hasNormal(i)) run.push_back(i);
  }
  if (run.size() > 1 && run.back() - run.front() + 1 == run.size())
    return Explanation{Cause::UnwrittenRows, rangeText(reference.suspect, run, counts.size()) +
                                                 " have a position and no normal, one after the other." +
                                                 (run.back() + 1 == counts.size() ? kLastBlock : "")};
  if (1000 * missing.size() <= counts.size()) return std::nullopt;
  std::size_t most = 0;
  for (const std::size_t i : missing) most = std::max(most, counts[i]);
  return Explanation{
      Cause::MissingNormals,
      fmt::format("{} has no normal in {} with enough neighbours.{}", reference.suspect,
                  formatCount(missing.size(), "row"),
                  most < kMostCounted ? fmt::format(" None of them has more than {}.", most) : "")};
}

/// Memory that was never written may hold anything, an earlier run's normals too.
std::optional<Explanation> explainWrongTail(const Reference& reference, const Rows& rows,
                                            const Places& centroids, const FitFindings& fits) {
  constexpr std::size_t kFewest = 8;
  constexpr std::size_t kLongestBlock = 4096;
  Indices tail;
  std::size_t wrong = 0;
  for (std::size_t i = rows.normals.size(); i-- > 0 && tail.size() < kLongestBlock;) {
    const Neighbourhood around(centroids, rows.positions[i], 256, {});
    const std::optional<Fit> fit = around.fit(around.countBy(fits.rule).value_or(0), fits.rule);
    const double degrees =
        fit && isFinite(rows.normals[i]) ? fit->degreesFrom(rows.normals[i], fits.rule.axis) : NAN;
    if (degrees < fits.degrees) break;
    wrong += std::isnan(degrees) ? 0 : 1;
    tail.push_back(i);
  }
  if (wrong < kFewest) return std::nullopt;
  std::ranges::reverse(tail);
  return Explanation{Cause::UnwrittenRows,
                     rangeText(reference.suspect, tail, rows.normals.size()) +
                         " have normals that do not fit, and the rows before them are right." + kLastBlock};
}

}  // namespace

std::optional<Explanation> dropBlankRows(const std::string& suspect, Rows& rows, Vec3d zero) {
  const std::size_t all = rows.positions.size();
  Rows kept;
  Indices blank;
  for (std::size_t i = 0; i < all; ++i) {
    const Vec3d position = rows.positions[i];
    if (!isFinite(position.as<float>()) || (position == zero && !isFinite(rows.normals[i]))) {
      blank.push_back(i);
    } else {
      kept.positions.push_back(position);
      kept.normals.push_back(rows.normals[i]);
    }
  }
  // One row may be a real point at the origin.
  if (blank.size() == 1 && rows.positions[blank[0]] == zero && blank[0] + 1 < all) return std::nullopt;
  rows = std::move(kept);
  if (blank.empty()) return std::nullopt;
  return Explanation{Cause::UnwrittenRows, rangeText(suspect, blank, all) +
                                               " hold only zeros, or values that are not finite." +
                                               (blank.front() + blank.size() == all ? kLastBlock : "")};
}

std::optional<Explanation> explainAbsentRows(const Reference& reference, const Points& absent,
                                             const Places& centroids, const FitRule& rule) {
  if (1000 * absent.size() <= centroids.points().size()) return std::nullopt;
  const auto lonely = static_cast<std::size_t>(std::ranges::count_if(
      absent, [&](Vec3d place) { return neighboursOf(place, centroids, rule) < kFewestNeighbours; }));
  const std::string counted =
      fmt::format("{} has no row for {}", reference.suspect, formatCount(absent.size(), "voxel"));
  if (lonely == absent.size())
    return Explanation{
        Cause::MissingNormals,
        counted + ". They are those with too few neighbours for a normal, so this is no fault."};
  return Explanation{Cause::UnwrittenRows, counted +
                                               ", and the rows that it has are centroids of the input." +
                                               (absent.size() < 1024 ? kLastBlock : "")};
}

Explanations explainGaps(const Reference& reference, const Rows& rows, const Places& centroids,
                         const FitFindings& fits) {
  Indices counts(rows.positions.size());
  parallelForItems(
      counts.size(),
      [&](std::size_t i) {
        reference.task.throwIfCancelled();
        counts[i] = neighboursOf(rows.positions[i], centroids, fits.rule);
      },
      1024);
  Indices invented;
  Indices missing;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const bool hasNormal = isFinite(rows.normals[i]);
    if (hasNormal && counts[i] < kFewestNeighbours) invented.push_back(i);
    if (!hasNormal && counts[i] >= kFewestNeighbours + (fits.rule.withQuery ? 0 : 1)) missing.push_back(i);
  }
  Explanations causes;
  for (const auto& found :
       {explainMissing(reference, rows, missing, counts), explainInvented(reference, rows, invented),
        fits.degrees > 0 ? explainWrongTail(reference, rows, centroids, fits) : std::nullopt}) {
    if (found) causes.push_back(*found);
  }
  return causes;
}

}  // namespace voxelscope::explaining
