#include "core/cloud/survey.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/subset.hpp"

#include <array>

namespace voxelscope {
namespace {

constexpr double kSubsetSize = 100'000;
constexpr std::size_t kProbes = 256;
constexpr std::size_t kLandmarks = 1000;
constexpr std::size_t kNeighbours = 8;

double spacingAround(Vec3f probe, const std::vector<Vec3f>& subset) {
  std::array<float, kNeighbours + 1> nearest{};  // Squared, ascending; the first is the probe itself.
  nearest.fill(std::numeric_limits<float>::infinity());
  for (const Vec3f& point : subset) {
    const float squared = dot(point - probe, point - probe);
    if (!(squared < nearest.back())) continue;
    nearest.back() = squared;
    std::rotate(std::upper_bound(nearest.begin(), nearest.end() - 1, squared), nearest.end() - 1,
                nearest.end());
  }
  const std::size_t found = std::min(kNeighbours, subset.size() - 1);
  // On a surface, a disc of radius d holds pi d^2 / spacing^2 points.
  return std::sqrt(std::numbers::pi * nearest[found] / static_cast<double>(found));
}

double findSpacing(const std::vector<Vec3f>& subset, double share) {
  if (subset.size() < 2) return 0;
  std::vector<double> spacings(std::min(kProbes, subset.size()));
  parallelFor(spacings.size(), [&](std::size_t i) { spacings[i] = spacingAround(subset[i], subset); });
  std::sort(spacings.begin(), spacings.end());
  const double spacing = spacings[(spacings.size() - 1) * 3 / 4] * std::sqrt(share);
  return std::isfinite(spacing) ? spacing : 0;
}

// A depth camera looks along +z with y pointing down, so all that it sees lies ahead of it, within a cone.
UpAxis guessUp(const Cloud& cloud, const Box<double>& bulk) {
  if (!(cloud.origin == Vec3d{})) return UpAxis::PlusZ;
  const Vec3d centre = bulk.centre() - cloud.viewpoint;
  const Vec3d size = bulk.size();
  const bool ahead =
      bulk.min.z - cloud.viewpoint.z > 0.1 * size.z && std::hypot(centre.x, centre.y) < 2.5 * centre.z;
  const bool terrain = size.z < 0.3 * std::min(size.x, size.y) && size.x > 20;
  return ahead && !terrain ? UpAxis::MinusY : UpAxis::PlusZ;
}

}  // namespace

std::vector<Vec3f> drawSubset(std::span<const Vec3f> points, double share) {
  using Drawn = std::pair<std::uint64_t, Vec3f>;
  const Chunks chunks = Chunks::perThread(points.size(), 1U << 16U);
  std::vector<std::vector<Drawn>> parts(chunks.count());
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const std::uint64_t hash = hashOf(points[i]);
      if (static_cast<double>(hash >> 11U) * 0x1p-53 < share && isFinite(points[i])) {
        parts[chunk].emplace_back(hash, points[i]);
      }
    }
  });
  std::vector<Drawn> drawn;
  for (const auto& part : parts) drawn.insert(drawn.end(), part.begin(), part.end());
  std::sort(drawn.begin(), drawn.end(), [](const Drawn& a, const Drawn& b) { return a.first < b.first; });
  std::vector<Vec3f> subset;
  for (const Drawn& entry : drawn) {
    if (subset.empty() || !(subset.back() == entry.second)) subset.push_back(entry.second);
  }
  return subset;
}

Box<double> findBulk(const std::vector<Vec3f>& points) {
  Box<double> bulk;
  std::vector<float> values(points.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::transform(points.begin(), points.end(), values.begin(), [axis](Vec3f point) { return point[axis]; });
    // At least one point is trimmed from a cloud large enough to have a bulk.
    const std::size_t trimmed = values.size() < 8 ? 0 : values.size() / 100 + 1;
    const auto ranked = [&](std::size_t rank) -> double {
      std::nth_element(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(rank), values.end());
      return values[rank];
    };
    bulk.min[axis] = ranked(trimmed);
    bulk.max[axis] = ranked(values.size() - 1 - trimmed);
  }
  return bulk;
}

CloudSurvey surveyCloud(const Cloud& cloud) {
  CloudSurvey survey{.bulk = {{-1, -1, -1}, {1, 1, 1}}, .up = cloud.up.value_or(UpAxis::PlusZ)};
  if (cloud.finitePoints == 0) return survey;
  double share = std::min(1.0, kSubsetSize / static_cast<double>(cloud.finitePoints));
  std::vector<Vec3f> subset = drawSubset(cloud.points, share);
  if (share < 1 && subset.size() < kProbes) {  // Nearly all points are duplicates.
    share = 1;
    subset = drawSubset(cloud.points, share);
  }
  survey.bulk = findBulk(subset);
  for (std::size_t i = 0; i < std::min(kLandmarks, subset.size()); ++i) {
    if (survey.bulk.contains(subset[i].as<double>())) survey.landmarks.push_back(subset[i]);
  }
  survey.spacing = findSpacing(subset, share);
  if (!cloud.up) survey.up = guessUp(cloud, survey.bulk);
  return survey;
}

}  // namespace voxelscope
