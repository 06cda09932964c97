#include "core/normals/explain/fit_rule.hpp"

#include "core/normals/compare/comparison.hpp"

#include <numbers>

namespace voxelscope::explaining {
namespace {

template <class T>
Symmetric3<T> outer(Vec3<T> v) {
  return {v.x * v.x, v.x * v.y, v.x * v.z, v.y * v.y, v.y * v.z, v.z * v.z};
}

/// a * ofA + b * ofB.
template <class T>
Symmetric3<T> mixed(const Symmetric3<T>& a, T ofA, const Symmetric3<T>& b, T ofB) {
  return {a.xx * ofA + b.xx * ofB, a.xy * ofA + b.xy * ofB, a.xz * ofA + b.xz * ofB,
          a.yy * ofA + b.yy * ofB, a.yz * ofA + b.yz * ofB, a.zz * ofA + b.zz * ofB};
}

}  // namespace

double Fit::degreesFrom(Vec3f normal, FitRule::Axis axis) const {
  using enum FitRule::Axis;
  const auto& [least, middle, greatest] = spread.variances;
  const bool lowClear = middle - least > 0.01 * std::min(greatest, 100 * middle);
  const bool highClear = greatest - middle > 0.01 * greatest;
  if ((axis != Greatest && !lowClear) || (axis != Least && !highClear)) return NAN;
  if (axis != FirstRow)
    return signFreeAngle(normal, spread.axes.at(static_cast<std::size_t>(axis)).as<float>());
  // Each eigenvector's sign is arbitrary, and so is that of each entry in a row.
  const Vec3d row{spread.axes[0].x, spread.axes[1].x, spread.axes[2].x};
  return signFreeAngle(highest(normal, -normal), highest(row, -row).as<float>());
}

Neighbourhood::Neighbourhood(const Places& centroids, Vec3d query, std::size_t most, Vec3d zero)
    : m_place(query - zero), m_complete(centroids.points().size() <= most) {
  for (const Neighbour neighbour : centroids.around(query, most))
    m_offsets.push_back(centroids.points()[neighbour.index()] - query);
  std::ranges::stable_sort(m_offsets, {}, [](Vec3d offset) { return dot(offset, offset); });
  m_sums.emplace_back();
  for (const Vec3d offset : m_offsets)
    m_sums.emplace_back(m_sums.back().first + offset, mixed(m_sums.back().second, 1.0, outer(offset), 1.0));
}

std::optional<std::size_t> Neighbourhood::countBy(const FitRule& rule) const {
  const auto within = static_cast<std::size_t>(
      std::ranges::partition_point(m_offsets, [&](Vec3d offset) { return length(offset) < rule.radius; }) -
      m_offsets.begin());
  if (within == size() && rule.most > size() && !m_complete) return std::nullopt;
  return std::min(within, rule.most);
}

std::optional<Fit> Neighbourhood::fit(std::size_t count, const FitRule& rule) const {
  // The query's own offset is zero, so leaving it out changes the count alone.
  const std::size_t used = rule.withQuery || count == 0 ? count : count - 1;
  if (used < kFewestNeighbours) return std::nullopt;
  const double share = 1 / static_cast<double>(used);
  const Vec3d mean = m_sums[count].first * share;
  Symmetric3<double> covariance =
      mixed(m_sums[count].second, share, outer(mean), rule.centre == FitRule::Centre::Query ? 0.0 : -1.0);
  if (rule.centre == FitRule::Centre::Origin) covariance = mixed(covariance, 1.0, outer(mean + m_place), 1.0);
  Fit found{principalAxes(covariance), used};
  const double gap = found.spread.variances[1] - found.spread.variances[0];
  found.float32Degrees = 0x1p-24 * dot(m_place, m_place) / gap * 180 / std::numbers::pi;
  return found;
}

Vec3f Neighbourhood::uncentredNormal(std::size_t count, const FitRule& rule) const {
  const std::size_t first = rule.withQuery ? 0 : 1;
  Vec3f sum{};
  Symmetric3<float> products{};
  for (std::size_t i = first; i < count; ++i) {
    const Vec3f point = (m_place + m_offsets[i]).as<float>();
    sum = sum + point;
    products = mixed(products, 1.0F, outer(point), 1.0F);
  }
  const float share = 1 / static_cast<float>(count - first);
  const Symmetric3<float> c = mixed(products, share, outer(sum * share), -1.0F);
  return principalAxes(Symmetric3<double>{c.xx, c.xy, c.xz, c.yy, c.yz, c.zz}).axes[0].as<float>();
}

}  // namespace voxelscope::explaining
