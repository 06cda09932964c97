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
double cellsAcross(const BevSettings& settings) {
  return std::max(1.0, std::ceil(2 * settings.range / settings.cell - 1e-6));
}

}  // namespace

std::vector<double> parseHeights(std::string_view text) {
  std::vector<double> heights;
  if (trimmed(text).empty()) return heights;
  for (const std::string_view part : split(text, ',')) {
    const auto height = parseNumber(trimmed(part));
    if (!height) throw UsageError("heights are numbers with commas between, and not " + inQuotes(part));
    heights.push_back(*height);
  }
  return heights;
}

std::string heightsText(const std::vector<double>& heights) {
  return fmt::format("{}", fmt::join(heights, ","));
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
  const auto across = static_cast<int>(cellsAcross(*this));
  return {centre.x - range, centre.y - range, cell, across, across, centre.z + zMin, centre.z + zMax};
}

std::vector<double> BevSettings::depthSamples() const {
  std::vector<double> samples;
  for (const auto& [from, to, count] : depths) {
    for (std::size_t j = 0; j < count; ++j)
      samples.push_back(from + (static_cast<double>(j) + 0.5) * (to - from) / static_cast<double>(count));
  }
  return samples;
}

void validate(const BevSettings& settings) {
  validateRanges(kBevParameters, settings);
  if (!(settings.zMin < settings.zMax))
    throw UsageError("the lowest z (--z-min) must be below the highest (--z-max)");
  if (cellsAcross(settings) > kMostCellsAcross)
    throw UsageError(fmt::format("this range and cell size make {:.0f} cells across, and the most is {}",
                                 cellsAcross(settings), kMostCellsAcross));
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
    throw UsageError(fmt::format("--heights takes up to {} finite numbers", kMostHeights));
}

}  // namespace voxelscope
