#include "core/normals/display/error_histogram.hpp"

#include "core/base/text.hpp"
#include "core/normals/display/choices.hpp"
#include "core/normals/inspect/uncertainty.hpp"

#include <algorithm>

namespace voxelscope {

namespace {

template <class Items, class AngleOf>
Histogram histogramOf(const Items& items, const AngleOf& angleOf, const ColourScale& scale) {
  constexpr std::size_t kBins = 48;
  Histogram histogram{scale, std::vector<std::size_t>(kBins)};
  for (const auto& item : items) {
    if (const double angle = angleOf(item); !std::isnan(angle))
      ++histogram.counts[std::min(kBins - 1, static_cast<std::size_t>(scale.position(angle) * kBins))];
  }
  return histogram;
}

}  // namespace

ColourScale estimateScale() {
  return {ColourMap::Plasma, 0.1, 90, true, "°", true};
}

ColourScale errorScale(const Comparison& comparison, bool fitted) {
  const double largest = comparison.all.count > 0 ? std::max(comparison.all.max, 1.0) : 90;
  const double top = fitted ? std::min(90.0, std::pow(10, std::ceil(std::log10(largest)))) : 90;
  // Two backends differ by millionths of a degree and two radii by degrees. A fitted scale spends no colours
  // far below the bulk, and none on rounding.
  const double bulk = comparison.all.count > 0 ? std::max(comparison.all.p25, comparison.all.p95 / 1000) : 0;
  const double bottom =
      fitted ? std::max(kRoundingDegrees, std::pow(10, std::floor(std::log10(bulk)))) : 1e-6;
  return {.map = ColourMap::Plasma,
          .min = bottom,
          .max = top,
          .logarithmic = true,
          .unit = "°",
          .clippedBelow = true};
}

std::size_t Histogram::tallest() const {
  return counts.empty() ? 0 : *std::ranges::max_element(counts);
}

double Histogram::heightOf(std::size_t count) const {
  return count == 0
             ? 0
             : std::log(2.0 * static_cast<double>(count)) / std::log(2.0 * static_cast<double>(tallest()));
}

AngleRange Histogram::rangeOf(std::size_t firstBin, std::size_t lastBin) const {
  const auto edge = [this](std::size_t bin) {
    return scale.valueAt(static_cast<double>(bin) / static_cast<double>(counts.size()));
  };
  return {firstBin == 0 ? 0 : edge(firstBin), lastBin + 1 == counts.size() ? INFINITY : edge(lastBin + 1)};
}

bool Histogram::overlaps(std::size_t bin, AngleRange range) const {
  const AngleRange own = rangeOf(bin, bin);
  return own.low < range.high && range.low < own.high;
}

std::string rangeText(AngleRange range) {
  return "from " + formatDegrees(range.low) +
         (std::isfinite(range.high) ? " to " + formatDegrees(range.high) : " up");
}

Histogram errorHistogram(const Comparison& comparison, const ColourScale& scale) {
  return histogramOf(
      comparison.voxels, [](const VoxelComparison& voxel) { return voxel.angle; }, scale);
}

Histogram estimateHistogram(const NormalsResult& result) {
  return histogramOf(
      result.voxels, [estimate = Uncertainty(result)](const Voxel& voxel) { return estimate.degrees(voxel); },
      estimateScale());
}

}  // namespace voxelscope
