#include "core/bev/settings.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/bev/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace voxelscope {
namespace {

/// A range that is no whole number of cells gets one more, on the far side.
double cellsOver(double length, double cell) {
  return std::max(1.0, std::ceil(length / cell - 1e-6));
}

std::vector<double> extentOf(const BevSettings& settings) {
  const double range = settings.range;
  return settings.extent.empty() ? std::vector{-range, range, -range, range} : settings.extent;
}

void validateView(const BevSettings& settings) {
  if (!std::ranges::all_of(settings.resize, [](double factor) { return factor >= 0.001 && factor <= 16; }))
    throw UsageError("Resize (--resize) takes a factor from 0.001 to 16, or one for each camera");
  bool fits = settings.crop.size() % 4 == 0;
  for (std::size_t i = 0; i < settings.crop.size(); ++i) {
    const double pixels = settings.crop[i];
    fits = fits && pixels == std::floor(pixels) && pixels <= 16384 && pixels >= (i % 4 < 2 ? -16384 : 1);
  }
  if (!fits)
    throw UsageError(
        "Crop (--crop) takes LEFT,TOP,WIDTH,HEIGHT in whole pixels up to 16,384, or those four for each "
        "camera");
}

void validateGrid(const BevSettings& settings) {
  const std::vector<double> extent = extentOf(settings);
  if (extent.size() != 4 || !(extent[0] < extent[1] && extent[2] < extent[3] && settings.reach() <= 1e7))
    throw UsageError("Extent (--grid) takes XMIN,XMAX,YMIN,YMAX, with each minimum below its maximum");
  const double across = cellsOver(std::max(extent[1] - extent[0], extent[3] - extent[2]), settings.cell);
  if (across > kMostCellsAcross)
    throw UsageError(fmt::format("this range and cell size make {:.0f} cells across, and the most is {}",
                                 across, kMostCellsAcross));
}

}  // namespace

std::vector<double> parseNumbers(std::string_view text) {
  std::vector<double> numbers;
  if (trimmed(text).empty()) return numbers;
  for (const std::string_view part : split(text, ',')) {
    const auto number = parseNumber(trimmed(part));
    if (!number) throw UsageError("this takes numbers with commas between, and not " + inQuotes(part));
    numbers.push_back(*number);
  }
  return numbers;
}

std::string numbersText(const std::vector<double>& numbers) {
  return fmt::format("{}", fmt::join(numbers, ","));
}

std::vector<DepthSegment> withSampleCount(std::vector<DepthSegment> segments, std::size_t samples) {
  std::size_t before = 0;
  for (const DepthSegment& segment : segments) before += segment.count;
  samples = std::max(samples, segments.size());
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const std::size_t share = (samples * segments[i].count + before / 2) / before;
    before -= segments[i].count;
    segments[i].count = std::clamp<std::size_t>(share, 1, samples - (segments.size() - 1 - i));
    samples -= segments[i].count;
  }
  return segments;
}

std::vector<DepthSegment> parseDepths(std::string_view text) {
  std::vector<DepthSegment> segments;
  for (const std::string_view part : split(text, ',')) {
    std::vector<std::string_view> words = split(part, ':');
    if (words.size() != 3) words.assign(3, {});
    const auto from = parseNumber(trimmed(words[0]));
    const auto to = parseNumber(trimmed(words[1]));
    const auto count = parseCount(trimmed(words[2]));
    if (!from || !to || !count)
      throw UsageError("depths are given as FROM:TO:COUNT, such as 0:50:100,50:100:25, and not " +
                       inQuotes(part));
    segments.push_back({*from, *to, *count});
  }
  return segments;
}

std::string depthsText(const std::vector<DepthSegment>& segments) {
  std::vector<std::string> parts;
  parts.reserve(segments.size());
  for (const auto& [from, to, count] : segments) parts.push_back(fmt::format("{}:{}:{}", from, to, count));
  return joined(parts, ",");
}

BevGrid BevSettings::grid() const {
  const std::vector<double> sides = extentOf(*this);
  return {centre.x + sides[0],
          centre.y + sides[2],
          cell,
          static_cast<int>(cellsOver(sides[1] - sides[0], cell)),
          static_cast<int>(cellsOver(sides[3] - sides[2], cell)),
          centre.z + zMin,
          centre.z + zMax,
          lifts() && rounding == CellRounding::Truncate};
}

double BevSettings::reach() const {
  const auto [least, most] = std::ranges::minmax(extentOf(*this));
  return std::max(-least, most);
}

BevSettings settingsOf(Convention convention) {
  if (convention == Convention::Own) return {};
  if (convention == Convention::FastBev)
    return {.method = BevMethod::FastBev,
            .heights = {-4, -2.5, -1, 0.5},
            .convention = convention,
            .axes = MapAxes::XY};
  BevSettings settings{.method = BevMethod::LiftSum,
                       .depths = {{4, 45, 41}},
                       .convention = convention,
                       .depthRule = DepthRule::Start,
                       .pixelRule = PixelRule::Ends,
                       .frame = MapFrame::Ego,
                       .rounding = CellRounding::Truncate,
                       .axes = MapAxes::XY};
  if (convention == Convention::BevDet) {
    std::tie(settings.range, settings.cell, settings.zMin, settings.zMax) = std::tuple(51.2, 0.8, -5, 3);
    settings.depths = {{1, 60, 59}};
    settings.axes = MapAxes::YX;
  } else if (convention == Convention::BevFusion) {
    std::tie(settings.range, settings.cell) = std::pair(54, 0.3);
    settings.depths = {{1, 60, 118}};
    settings.frame = MapFrame::Lidar;
  }
  return settings;
}

std::vector<double> BevSettings::depthSamples() const {
  const double within = depthRule == DepthRule::Middle ? 0.5 : 0;
  std::vector<double> samples;
  for (const auto& [from, to, count] : depths) {
    for (std::size_t j = 0; j < count; ++j)
      samples.push_back(from + (static_cast<double>(j) + within) * (to - from) / static_cast<double>(count));
  }
  return samples;
}

void validate(const BevSettings& settings) {
  validateRanges(kBevParameters, settings);
  if (!(settings.zMin < settings.zMax))
    throw UsageError("the lowest z (--z-min) must be below the highest (--z-max)");
  validateGrid(settings);
  validateView(settings);
  double reached = 0;
  std::size_t samples = 0;
  for (const auto& [from, to, count] : settings.depths) {
    if (!(from >= reached && to > from && std::isfinite(to)) || count == 0)
      throw UsageError(
          "depth segments must rise from 0 or more without overlapping, and each have a sample: " +
          depthsText(settings.depths));
    reached = to;
    samples += std::min(count, kMostDepths + 1);
  }
  if (samples == 0 || samples > kMostDepths)
    throw UsageError(fmt::format("there must be 1 to {} depth samples", kMostDepths));
  if (settings.heights.size() > kMostHeights ||
      !std::ranges::all_of(settings.heights, [](double z) { return std::isfinite(z); }))
    throw UsageError(fmt::format("Levels (--heights) takes up to {} finite numbers", kMostHeights));
}

}  // namespace voxelscope
