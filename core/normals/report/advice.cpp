#include "core/normals/report/advice.hpp"

#include "core/base/text.hpp"
#include "core/normals/voxel_fit.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

using enum Advice::Cause;

NormalsSettings withSizes(NormalsSettings settings, const NormalsSettings& sizes) {
  settings.voxel = settings.everyPoint ? 0 : sizes.voxel;
  settings.keepsPoints = settings.everyPoint = false;
  settings.radius = sizes.radius;
  return settings;
}

std::string trial(const NormalsSettings& settings) {
  return fmt::format("Try a voxel size of {} and a radius of {}.", formatNumber(settings.voxel, 6),
                     formatNumber(settings.radius, 6));
}

/// The gap between neighbouring floats on an axis, if the points lie on those floats and on no coarser grid.
double floatStep(const Input& input, int axis) {
  const double origin = input.cloud->origin[axis];
  if (origin == 0) return 0;
  const double step = std::ldexp(1.0, std::ilogb(origin) - 23);
  std::array<std::size_t, 2> byParity{};
  for (const Vec3f& point : input.survey.landmarks) {
    const double steps = (origin + point[axis]) / step;
    // Half steps lie below a power of two.
    if (2 * steps != std::round(2 * steps)) return 0;
    ++byParity.at(std::fmod(steps, 2) == 0 ? 0 : 1);
  }
  constexpr std::size_t kFewest = 4;
  return std::min(byParity[0], byParity[1]) >= kFewest ? step : 0;
}

/// A raster's other axis moves in the same steps, although floats would allow it finer ones.
bool isRaster(const Input& input, int coarseAxis, double step) {
  const int other = coarseAxis == 0 ? 1 : 0;
  const double origin = input.cloud->origin[other];
  return (origin == 0 || std::ldexp(1.0, std::ilogb(origin) - 23) < step) &&
         std::ranges::all_of(input.survey.landmarks,
                             [&](Vec3f point) { return std::fmod(origin + point[other], step) == 0; });
}

std::optional<Advice> adviceOnFloats(const Input& input, const NormalsSettings& settings) {
  constexpr double kStepsInRadius = 12;
  const std::array steps{floatStep(input, 0), floatStep(input, 1), floatStep(input, 2)};
  const auto* coarsest = std::ranges::max_element(steps);
  const double reach =
      !uses(settings.method, kRadiusParameter) ? kRadiusInVoxels * settings.voxel : settings.radius;
  if (*coarsest * kStepsInRadius <= reach ||
      isRaster(input, static_cast<int>(coarsest - steps.begin()), *coarsest))
    return std::nullopt;
  const NormalsSettings cure = withSizes(
      settings,
      suggestSettings(std::max(input.survey.spacing, *coarsest * kStepsInRadius / (2 * kRadiusInVoxels))));
  return Advice{
      CoarseFloats,
      fmt::format("The file's {} moves in steps of {} {}, as UTM coordinates do once they have been "
                  "float32, and that tilts the normals. "
                  "Export it again as LAS or float64. {}",
                  "xyz"[coarsest - steps.begin()], formatNumber(*coarsest), input.unit(), trial(cure)),
      cure};
}

std::optional<Advice> adviceOnSpacing(const Input& input, const NormalsResult& result) {
  const NormalsSettings& settings = result.settings;
  const double spacing = input.survey.spacing;
  const NormalsSettings cure = withSizes(settings, suggestSettings(spacing));
  if (!(spacing > 0) || !uses(settings.method, kRadiusParameter) || cure.radius <= settings.radius)
    return std::nullopt;
  const Vec3d size = input.survey.bulk.size();
  const double across = std::max({size.x, size.y, size.z});
  if (!input.cloud->coordinates.unit && input.cloud->origin == Vec3d{} && across > 100 && spacing > 0.3 &&
      spacing > 5 * settings.radius)
    return Advice{Millimetres,
                  fmt::format("The cloud is {} across, with points about {} apart, so it is probably in "
                              "millimetres; sizes are in the file's own unit. {}",
                              formatNumber(across), formatNumber(spacing, 2), trial(cure)),
                  cure};
  const bool lines = result.counts.unstable > result.counts.none;
  return Advice{lines ? ScanLines : RadiusBelowSpacing,
                fmt::format("The radius of {} {} is {}, and the points are about {} {} apart. {}",
                            formatNumber(settings.radius, 6), input.unit(),
                            lines ? "too small to reach from one scan line to the next"
                                  : "below what the spacing needs",
                            formatNumber(spacing, 2), input.unit(), trial(cure)),
                cure};
}

}  // namespace

std::optional<Advice> adviceOn(const Input& input, const NormalsResult& result) {
  if (!result.fitted() || result.voxels.empty() || input.cloud->sources.empty()) return std::nullopt;
  const bool poor = 2 * result.counts.ok < result.voxels.size();
  if (auto advice = adviceOnFloats(input, result.settings)) return advice;
  if (!poor) return std::nullopt;
  if (auto advice = adviceOnSpacing(input, result)) return advice;
  const NormalsSettings& settings = result.settings;
  if (!uses(settings.method, kRadiusParameter) || settings.radius >= 1.5 * settings.voxel)
    return std::nullopt;
  const NormalsSettings cure = withSizes(settings, settingsForVoxel(settings.voxel));
  return Advice{RadiusBelowSpacing, "The radius hardly reaches the next voxel's centroid. " + trial(cure),
                cure};
}

}  // namespace voxelscope
