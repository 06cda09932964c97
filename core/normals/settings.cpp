#include "core/normals/settings.hpp"

#include "core/base/text.hpp"

#include <algorithm>
#include <cmath>

namespace voxelscope {
namespace {

// Through text, so that 3 x 0.05 is the very number that typing 0.15 gives.
double tidy(double value, const Parameter& parameter) {
  return std::clamp(parseNumber(formatNumber(value, 12)).value_or(value), parameter.min, parameter.max);
}

}  // namespace

void validate(const NormalsSettings& settings) {
  for (const NormalsParameter& parameter : kNormalsParameters) parameter.validate(settings.*parameter.member);
}

NormalsSettings settingsForVoxel(double voxel, double radiusInVoxels) {
  return {voxel, tidy(voxel * radiusInVoxels, kRadiusParameter)};
}

NormalsSettings settingsForRadius(double radius) {
  return {tidy(radius / kRadiusInVoxels, kVoxelParameter), radius};
}

NormalsSettings suggestSettings(double spacing) {
  if (!(spacing > 0)) return {};
  const double smallest = 2 * spacing;
  const double decade = std::pow(10.0, std::floor(std::log10(smallest)));
  constexpr std::array kRound{1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 8.0, 10.0};
  const double factor = *std::lower_bound(kRound.begin(), kRound.end() - 1, smallest / decade);
  return settingsForVoxel(tidy(factor * decade, kVoxelParameter));
}

double searchRings(const NormalsSettings& settings) {
  return std::max(1.0, std::ceil(settings.radius / settings.voxel - 1e-4));
}

}  // namespace voxelscope
