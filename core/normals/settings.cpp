#include "core/normals/settings.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/normals/parameters.hpp"

#include <algorithm>
#include <cmath>

namespace voxelscope {
namespace {

// Through text, so that 3 x 0.05 is the very number that typing 0.15 gives.
double tidy(double value, const Parameter& parameter) {
  return std::clamp(parseNumber(formatNumber(value, 12)).value_or(value), parameter.min, parameter.max);
}

}  // namespace

Method parseMethod(std::string_view key) {
  return kMethodParameter.fromText(key);
}

bool uses(Method method, const NormalsParameter& parameter) {
  return parameter.appliesTo({.method = method});
}

std::vector<NormalsParameter> parametersOf(Method method) {
  std::vector<NormalsParameter> used;
  std::copy_if(kNormalsParameters.begin(), kNormalsParameters.end(), std::back_inserter(used),
               [method](const NormalsParameter& parameter) { return uses(method, parameter); });
  return used;
}

bool sameNeighbourRule(const NormalsSettings& a, const NormalsSettings& b) {
  return a.method == b.method &&
         std::ranges::all_of(parametersOf(a.method), [&](const NormalsParameter& parameter) {
           return parameter == kVoxelParameter || a.*parameter.member == b.*parameter.member;
         });
}

void validate(const NormalsSettings& settings) {
  validateRanges(kNormalsParameters, settings);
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

NormalsSettings settingsToRun(NormalsSettings asked, double spacing) {
  if (asked.voxel != 0) return asked;
  asked.voxel = spacing > 0 ? tidy(parseNumber(formatNumber(spacing, 2)).value_or(spacing), kVoxelParameter)
                            : NormalsSettings().voxel;
  asked.keepsPoints = asked.everyPoint = true;
  return asked;
}

double largestRadius(const NormalsSettings& settings) {
  if (!uses(settings.method, kRadiusParameter)) return INFINITY;
  if (settings.method == Method::Growing) return kMostGrowth * settings.radius;
  return settings.radius *
         (settings.method == Method::MultiScale ? std::pow(settings.scaleStep, settings.scales - 1) : 1);
}

std::vector<std::string> settingPhrases(const NormalsSettings& settings, std::string_view unit) {
  std::vector<std::string> phrases{settings.askedVoxel() == 0
                                       ? "voxel 0 (every point)"
                                       : "voxel " + kVoxelParameter.format(settings.voxel, unit)};
  if (settings.method == Method::Auto) phrases.emplace_back("automatic scale");
  if (uses(settings.method, kRadiusParameter))
    phrases.push_back("radius " + kRadiusParameter.format(settings.radius, unit));
  if (uses(settings.method, kNeighboursParameter))
    phrases.push_back(formatNumber(settings.neighbours) + " nearest");
  if (settings.method == Method::Growing)
    phrases.push_back("growing by " + kGrowthParameter.format(settings.growth, unit));
  if (settings.method == Method::MultiScale)
    phrases.push_back(formatNumber(settings.scales) + " scales " +
                      kScaleStepParameter.format(settings.scaleStep) + " apart");
  if (settings.orientation != Orientation::automatic())
    phrases.push_back("facing " + orientationText(settings.orientation));
  return phrases;
}

double searchRings(const NormalsSettings& settings) {
  return std::max(1.0, std::ceil(settings.radius / settings.voxel - 1e-4));
}

}  // namespace voxelscope
