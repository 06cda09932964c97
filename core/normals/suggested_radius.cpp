#include "core/normals/suggested_radius.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/principal_axes.hpp"
#include "core/geometry/subset.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace voxelscope {
namespace {

constexpr std::array kRadiiInSpacings{2.1, 2.6, 3.2, 4.0, 5.5, 7.5};
constexpr std::size_t kProbes = 400;
/// Blur adds about this much error for each spacing of radius. On the samples it is 0.4 to 2.
constexpr double kBlurDegrees = 1.3;
constexpr double kUselessDegrees = 45;

struct Patch {
  double count = 0;
  Vec3d sum{};
  Symmetric3<double> products{};

  void add(const Patch& more) {
    count += more.count;
    sum = sum + more.sum;
    const auto& [xx, xy, xz, yy, yz, zz] = more.products;
    products = {products.xx + xx, products.xy + xy, products.xz + xz,
                products.yy + yy, products.yz + yz, products.zz + zz};
  }

  /// The standard error of the plane's tilt. Range noise can make a scan line look like a clean ribbon.
  double errorDegrees() const {
    if (count <= kFewestForPlane) return kUselessDegrees / 2;
    const Vec3d mean = sum / count;
    const auto [l0, l1, l2] =
        principalAxes(Symmetric3<double>{products.xx - sum.x * mean.x, products.xy - sum.x * mean.y,
                                         products.xz - sum.x * mean.z, products.yy - sum.y * mean.y,
                                         products.yz - sum.y * mean.z, products.zz - sum.z * mean.z})
            .variances;
    if (!(l1 > 0.05 * l2 && l1 > l0)) return kUselessDegrees;
    const double variance =
        std::max(l0, 0.0) / (count - 2) * (l1 / ((l1 - l0) * (l1 - l0)) + l2 / ((l2 - l0) * (l2 - l0)));
    return std::min(kUselessDegrees, std::sqrt(variance) * 180 / std::numbers::pi);
  }
};

/// The points between one radius and the one before.
using Shells = std::array<Patch, kRadiiInSpacings.size()>;

/// One pass over the cloud, in which a table of cells says which probes a point may be near.
std::vector<Shells> shellsAround(std::span<const Vec3f> probes, const Cloud& cloud, double spacing) {
  constexpr std::size_t kSlots = 1U << 15U;
  const auto reach = static_cast<float>(kRadiiInSpacings.back() * spacing);
  const auto slotOf = [perCell = 0.5F / reach](Vec3f at) {
    // Adding 0 turns -0 into 0.
    return hashOf({std::floor(at.x * perCell) + 0, std::floor(at.y * perCell) + 0,
                   std::floor(at.z * perCell) + 0}) %
           kSlots;
  };
  std::vector<std::vector<std::uint16_t>> slots(kSlots);
  for (std::size_t probe = 0; probe < probes.size(); ++probe) {
    for (unsigned corner = 0; corner < 8; ++corner) {
      const auto side = [&](unsigned bit) { return (corner & bit) != 0 ? reach : -reach; };
      auto& slot = slots[slotOf(probes[probe] + Vec3f{side(1), side(2), side(4)})];
      if (slot.empty() || slot.back() != probe) slot.push_back(probe);
    }
  }
  const Chunks chunks = Chunks::perThread(cloud.points.size(), 1U << 16U);
  std::vector parts(chunks.count(), std::vector<Shells>(probes.size()));
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      for (const std::uint16_t probe : slots[slotOf(cloud.points[i])]) {
        const Vec3d offset = (cloud.points[i] - probes[probe]).as<double>() / spacing;
        if (!(dot(offset, offset) < kRadiiInSpacings.back() * kRadiiInSpacings.back())) continue;
        Patch& shell = parts[chunk][probe].at(std::ranges::lower_bound(kRadiiInSpacings, length(offset)) -
                                              kRadiiInSpacings.begin());
        ++shell.count;
        shell.sum = shell.sum + offset;
        addOuterProduct(shell.products, offset);
      }
    }
  });
  for (std::size_t chunk = 1; chunk < parts.size(); ++chunk) {
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
      for (std::size_t shell = 0; shell < kRadiiInSpacings.size(); ++shell)
        parts[0][probe][shell].add(parts[chunk][probe][shell]);
    }
  }
  return parts[0];
}

}  // namespace

double radiusForNoise(const Cloud& cloud, const CloudSurvey& survey) {
  if (!(survey.spacing > 0) || survey.landmarks.empty()) return 0;
  const auto probes = std::span(survey.landmarks).first(std::min(kProbes, survey.landmarks.size()));
  std::array<double, kRadiiInSpacings.size()> costs{};
  for (const Shells& shells : shellsAround(probes, cloud, survey.spacing)) {
    // Probes are drawn from the points, so the crowd beside a scanner would outvote the rest.
    const double weight = 1 / std::max(shells[0].count, 4.0);
    Patch patch;
    for (std::size_t i = 0; i < shells.size(); ++i) {
      patch.add(shells[i]);
      costs[i] += weight * (patch.errorDegrees() + kBlurDegrees * kRadiiInSpacings[i]);
    }
  }
  return kRadiiInSpacings.at(std::ranges::min_element(costs) - costs.begin()) * survey.spacing;
}

}  // namespace voxelscope
