#include "core/normals/display/voxel_palette.hpp"

#include "core/base/text.hpp"
#include "core/normals/display/error_histogram.hpp"
#include "core/normals/inspect/slope.hpp"
#include "core/normals/inspect/uncertainty.hpp"
#include "core/normals/orient/patches.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

// From Okabe and Ito's palette for all kinds of colour vision.
constexpr Colour kOkColour = opaque(0x56b4e9);
constexpr Colour kUnstableColour = opaque(0xe69f00);
constexpr Colour kOpposedColour = opaque(0xe8550d);
constexpr Colour kLevelColour = opaque(0xd0d3d8);
constexpr std::array kCompassColours{opaque(0xe8553d), opaque(0xf5a02c), opaque(0xf0e442), opaque(0x62c254),
                                     opaque(0x2ec9c0), opaque(0x3b8cf0), opaque(0x6f55d6), opaque(0xd660b8)};

using ValueOf = std::function<double(const Voxel&)>;

/// With no scale, one is fitted to the values.
VoxelPalette byValue(const NormalsResult& result, const std::string& title, const ValueOf& valueOf,
                     std::optional<ColourScale> scale = {}) {
  const Subset subset(result.voxels.size(), kScaleSample);
  std::vector<double> values(subset.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = valueOf(result.voxels[subset[i]]);
  if (std::ranges::none_of(values, [](double value) { return std::isfinite(value); }))
    return {{title.substr(0, title.find(" (")), {}, {{kMissingColour, "not known for this side"}}},
            [](std::size_t) { return kMissingColour; }};
  if (!scale) scale = fitScale(std::move(values));
  if (!scale->logarithmic && scale->min < 0.01 * scale->max) {
    scale->min = 0;
    scale->clippedBelow = false;
  }
  return {{title, scale}, [&result, valueOf, colours = *scale](std::size_t i) {
            const double value = valueOf(result.voxels[i]);
            return std::isnan(value) ? kMissingColour : colours.colour(value);
          }};
}

VoxelPalette byDirection(const NormalsResult& result) {
  Legend legend{"Normal direction"};
  for (const UpAxis axis : kAllAxes)
    legend.swatches.push_back({directionColour(directionOf(axis).as<float>()), std::string(axisName(axis))});
  return {legend, [&result](std::size_t i) { return directionColour(result.voxels[i].normal); }};
}

VoxelPalette byStatus(const NormalsResult& result) {
  return {{"Status",
           {},
           {{kOkColour, formatCount(result.counts.ok) + " ok"},
            {kUnstableColour, formatCount(result.counts.unstable) + " unstable"}}},
          [&result](std::size_t i) {
            return result.voxels[i].status() == Status::Ok ? kOkColour : kUnstableColour;
          }};
}

VoxelPalette byAspect(const NormalsResult& result, UpAxis up) {
  Legend legend{"Aspect: the way down"};
  for (std::size_t i = 0; i < kCompassPoints.size(); ++i)
    legend.swatches.push_back({kCompassColours.at(i), kCompassPoints.at(i)});
  legend.swatches.push_back({kLevelColour, "level"});
  return {legend, [&result, up](std::size_t i) {
            const Slope slope = Slope::of(result.voxels[i], result, up);
            return std::isnan(slope.aspect) ? kLevelColour : kCompassColours.at(slope.compassPoint());
          }};
}

VoxelPalette byFacing(const NormalsResult& result, const Task& task) {
  std::vector<bool> opposed = findPatches(result, task).opposed;
  const auto count = static_cast<std::size_t>(std::count(opposed.begin(), opposed.end(), true));
  return {{"Facing, against the surface around",
           {},
           {{kOkColour, "the same way"}, {kOpposedColour, formatCount(count) + " flipped"}}},
          [opposed = std::move(opposed)](std::size_t i) { return opposed[i] ? kOpposedColour : kOkColour; }};
}

}  // namespace

VoxelPalette paletteFor(const NormalsResult& result, VoxelColouring colouring, UpAxis up, const Task& task) {
  switch (colouring) {
    case VoxelColouring::Normal: return byDirection(result);
    case VoxelColouring::Status: return byStatus(result);
    case VoxelColouring::Aspect: return byAspect(result, up);
    case VoxelColouring::Facing: return byFacing(result, task);
    case VoxelColouring::Curvature:
      return byValue(result, "Curvature (0 flat, 1/3 at most)",
                     [](const Voxel& voxel) { return voxel.curvature; });
    case VoxelColouring::Neighbours:
      return byValue(result, "Neighbours", [](const Voxel& voxel) {
        return voxel.neighbours() > 0 ? static_cast<double>(voxel.neighbours()) : NAN;
      });
    case VoxelColouring::Slope:
      return byValue(
          result, "Slope", [&result, up](const Voxel& voxel) { return Slope::of(voxel, result, up).degrees; },
          ColourScale{.max = 90, .unit = "°"});
    case VoxelColouring::Uncertainty: break;
  }
  return byValue(
      result, "An estimate (not measured)",
      [estimate = Uncertainty(result)](const Voxel& voxel) { return estimate.degrees(voxel); },
      estimateScale());
}

}  // namespace voxelscope
