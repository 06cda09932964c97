#include "core/normals/inspect/uncertainty.hpp"

#include "core/geometry/subset.hpp"
#include "core/timing/statistics.hpp"

#include <algorithm>
#include <numbers>

namespace voxelscope {

Uncertainty::Uncertainty(const NormalsResult& result) {
  const Subset subset(result.voxels.size(), 2000);
  std::vector<double> curvatures;
  for (std::size_t i = 0; i < subset.size(); ++i) {
    const Voxel& voxel = result.voxels[subset[i]];
    if (voxel.status() == Status::Ok && std::isfinite(voxel.curvature)) curvatures.push_back(voxel.curvature);
  }
  if (!curvatures.empty()) m_usualCurvature = summarise(std::move(curvatures)).median;
}

double Uncertainty::degrees(const Voxel& voxel) const {
  // The mean angle between two lines that have nothing to do with each other.
  constexpr double kUnknown = 180 / std::numbers::pi;
  if (!voxel.hasNormal() || !std::isfinite(voxel.curvature) || voxel.neighbours() == 0) return NAN;
  if (voxel.status() != Status::Ok) return kUnknown;
  // A few points lie near some plane whatever the noise, so the usual curvature speaks for them.
  const double count = voxel.neighbours();
  const double across = voxel.curvature + m_usualCurvature * kFewestForPlane / count;
  const double along = (1 - across) / 2;
  const double gap = std::max(along - across, 1e-3);
  const double ofNoise = 2 * across * along / (std::max(count - 2, 1.0) * gap * gap);
  const double ofShape = 0.5 * std::max(voxel.curvature - 2 * m_usualCurvature, 0.0) / gap;
  return std::min(kUnknown, std::sqrt(ofNoise + ofShape) * kUnknown);
}

std::optional<std::uint32_t> leastCertain(const NormalsResult& result, std::size_t rank) {
  const Uncertainty estimate(result);
  std::vector<std::pair<double, std::uint32_t>> order;
  for (std::uint32_t i = 0; i < result.voxels.size(); ++i) {
    if (const double degrees = estimate.degrees(result.voxels[i]); !std::isnan(degrees))
      order.emplace_back(-degrees, i);
  }
  if (rank == 0 || rank > order.size()) return std::nullopt;
  std::ranges::nth_element(order, order.begin() + static_cast<std::ptrdiff_t>(rank - 1));
  return order[rank - 1].second;
}

}  // namespace voxelscope
