#include "core/display/map_picture.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/display/principal_components.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

constexpr Colour kEmpty{};
/// The pixels across a whole contact sheet, at most.
constexpr double kSheetPixels = 1600;

using Plane = std::span<const float>;
using Cells = std::vector<std::uint32_t>;

Raster blankRaster(int columns, int rows) {
  return {columns, rows, Buffer<Colour>(static_cast<std::size_t>(columns) * rows, kEmpty)};
}

Plane planeOf(const BevMap& map, std::size_t channel) {
  return std::span(map.features.values).subspan(channel * map.grid.cells(), map.grid.cells());
}

ColourScale scaleOf(std::initializer_list<Plane> planes, const Cells& filled, const MapChannel& channel = {},
                    std::size_t sample = kScaleSample) {
  const Subset subset(filled.size(), sample);
  std::vector<double> values;
  for (const Plane plane : planes) {
    for (std::size_t i = 0; i < subset.size(); ++i) {
      if (const float value = plane[filled[subset[i]]]; value != channel.unknown) values.push_back(value);
    }
  }
  ColourScale scale = fitScale(std::move(values), channel.unit == "°" ? " °" : channel.unit);
  // Cells outside the sample may lie beyond either end.
  for (const Plane plane : planes) {
    for (const std::uint32_t cell : filled) {
      if (!std::isfinite(plane[cell]) || plane[cell] == channel.unknown) continue;
      scale.clippedBelow |= plane[cell] < scale.min;
      scale.clippedAbove |= plane[cell] > scale.max;
    }
  }
  return scale;
}

Colour colourOf(float value, const ColourScale& scale, const MapChannel& channel = {}) {
  if (!std::isfinite(value)) return kNotFiniteColour;
  return value == channel.unknown ? kMissingColour : scale.colour(value);
}

MapPicture scalarPicture(const BevGrid& grid, Plane plane, const Cells& filled, Legend legend,
                         const MapChannel& channel = {}) {
  const ColourScale scale = legend.scale ? *legend.scale : scaleOf({plane}, filled, channel);
  Raster raster = blankRaster(grid.columns, grid.rows);
  parallelForItems(filled.size(), [&](std::size_t i) {
    raster.pixels[filled[i]] = colourOf(plane[filled[i]], scale, channel);
  });
  if (!filled.empty()) legend.scale = scale;
  if (channel.unknown) legend.swatches.push_back({kMissingColour, "unknown"});
  return {grid, {std::move(raster)}, std::move(legend)};
}

Raster rgbRaster(const BevGrid& grid, const std::array<Plane, 3>& planes,
                 const std::array<ColourScale, 3>& scales, const Cells& filled) {
  Raster raster = blankRaster(grid.columns, grid.rows);
  parallelForItems(filled.size(), [&](std::size_t i) {
    const std::uint32_t cell = filled[i];
    const auto level = [&](std::size_t k) {
      return static_cast<std::uint8_t>(std::lround(255 * scales[k].position(planes[k][cell])));
    };
    const bool finite =
        std::ranges::all_of(planes, [cell](Plane plane) { return std::isfinite(plane[cell]); });
    raster.pixels[cell] = finite ? Colour{level(0), level(1), level(2), 255} : kNotFiniteColour;
  });
  return raster;
}

std::vector<Swatch> rgbKey(const std::array<std::string, 3>& labels) {
  return {{opaque(0xe5484d), labels[0]}, {opaque(0x30c060), labels[1]}, {opaque(0x3e7bfa), labels[2]}};
}

MapPicture colourPicture(const BevMap& map, const Cells& filled) {
  const std::array planes{planeOf(map, 0), planeOf(map, 1), planeOf(map, 2)};
  const auto inUnitRange = [](Plane plane) {
    return std::ranges::none_of(plane, [](float value) { return value < 0 || value > 1; });
  };
  const ColourScale scale = std::ranges::all_of(planes, inUnitRange)
                                ? ColourScale()
                                : scaleOf({planes[0], planes[1], planes[2]}, filled);
  return {map.grid,
          {rgbRaster(map.grid, planes, {scale, scale, scale}, filled)},
          {fmt::format("The first three channels as colour, from {} to {}", formatNumber(scale.min),
                       formatNumber(scale.max)),
           {},
           rgbKey({"channel 0", "channel 1", "channel 2"})}};
}

MapPicture componentsPicture(const BevMap& map, const Cells& filled) {
  const PrincipalComponents found = principalComponents(map, filled);
  std::array<ColourScale, 3> scales;
  std::array<std::string, 3> labels;
  for (std::size_t k = 0; k < 3; ++k) {
    scales[k] = scaleOf({found.scores[k]}, filled);
    labels[k] =
        fmt::format("{} {:.3g}%", std::array{"first", "second", "third"}[k], 100 * found.varianceShares[k]);
  }
  return {map.grid,
          {rgbRaster(map.grid, {found.scores[0], found.scores[1], found.scores[2]}, scales, filled)},
          {"Principal components as colour, with their shares of the variance", {}, rgbKey(labels)}};
}

/// Each cell's channels folded into one number. A NaN stays.
template <class Fold>
std::vector<float> folded(const BevMap& map, float start, const Fold& fold) {
  std::vector<float> result(map.grid.cells(), start);
  Chunks::ofSize(result.size(), 8192).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    for (std::size_t channel = 0; channel < map.channels(); ++channel) {
      const Plane plane = planeOf(map, channel);
      for (std::size_t cell = begin; cell < end; ++cell) result[cell] = fold(result[cell], plane[cell]);
    }
  });
  return result;
}

MapPicture contactSheet(const BevMap& map, const std::vector<MapChannel>& channels, const Cells& filled,
                        const Task& task) {
  const BevGrid& grid = map.grid;
  const auto step = static_cast<int>(std::ceil(
      std::max(grid.columns, grid.rows) * std::sqrt(static_cast<double>(map.channels())) / kSheetPixels));
  MapPicture picture{grid,
                     std::vector<Raster>(map.channels()),
                     {"Each channel on its own scale; click one", ColourScale{.max = 100, .unit = "%"}},
                     true};
  parallelFor(map.channels(), [&](std::size_t channel) {
    task.throwIfCancelled();
    const Plane plane = planeOf(map, channel);
    const ColourScale scale = scaleOf({plane}, filled, channels[channel], 2000);
    Raster tile = blankRaster((grid.columns + step - 1) / step, (grid.rows + step - 1) / step);
    // A pixel shows the first filled cell under it, so that a sparse map does not fade away.
    for (const std::uint32_t cell : filled) {
      Colour& pixel = tile.pixels[cell / grid.columns / step * tile.columns + cell % grid.columns / step];
      if (pixel == kEmpty) pixel = colourOf(plane[cell], scale, channels[channel]);
    }
    picture.tiles[channel] = std::move(tile);
  });
  return picture;
}

MapPicture samplesPicture(const BevMap& map, const Cells& filled) {
  const std::vector<float> counts(map.counts.begin(), map.counts.end());
  return scalarPicture(
      map.grid, counts, filled,
      {"Samples or points in the cell, log scale",
       ColourScale{.min = 1, .max = std::max(1.0F, std::ranges::max(counts)), .logarithmic = true}});
}

MapPicture pictureFor(const BevMap& map, const std::vector<MapChannel>& channels, MapLook look,
                      std::size_t channel, const Cells& filled, const Task& task) {
  const auto larger = [](float soFar, float value) {
    return std::isnan(value) || value > soFar ? value : soFar;
  };
  const auto longer = [](float soFar, float value) { return std::hypot(soFar, value); };
  switch (look) {
    case MapLook::Colour: return colourPicture(map, filled);
    case MapLook::ContactSheet: return contactSheet(map, channels, filled, task);
    case MapLook::Maximum:
      return scalarPicture(map.grid, folded(map, -INFINITY, larger), filled, {"Maximum over the channels"});
    case MapLook::Norm:
      return scalarPicture(map.grid, folded(map, 0, longer), filled, {"Norm over the channels"});
    case MapLook::PrincipalComponents: return componentsPicture(map, filled);
    case MapLook::Samples: return samplesPicture(map, filled);
    case MapLook::Channel: break;
  }
  return scalarPicture(map.grid, planeOf(map, channel), filled, {channelTitle(channels, channel)},
                       channels[channel]);
}

MapPicturePtr finished(MapPicture picture, const std::string& emptyLabel) {
  const auto anyNotFinite = [](const Raster& tile) {
    return std::ranges::count(tile.pixels, kNotFiniteColour) > 0;
  };
  if (std::ranges::any_of(picture.tiles, anyNotFinite))
    picture.legend.swatches.push_back({kNotFiniteColour, "not finite"});
  picture.legend.swatches.push_back({kEmpty, emptyLabel});
  return std::make_shared<const MapPicture>(std::move(picture));
}

}  // namespace

std::string channelTitle(const std::vector<MapChannel>& channels, std::size_t channel) {
  const std::string& name = channels.at(channel).name;
  return fmt::format("Channel {}{}{}", channel, name.empty() ? "" : ", ", name);
}

std::string whyNotShownAs(MapLook look, const BevMap& map) {
  if (look == MapLook::Samples && map.counts.empty())
    return "A finished map does not say how many samples a cell had.";
  if ((look == MapLook::Colour || look == MapLook::PrincipalComponents) && map.channels() < 3)
    return "It needs three channels.";
  return {};
}

MapPicturePtr drawMap(const BevMap& map, const std::vector<MapChannel>& channels, MapLook look,
                      std::size_t channel, const Task& task) {
  Cells filled;
  for (std::uint32_t cell = 0; cell < map.grid.cells(); ++cell) {
    if (map.filled(cell)) filled.push_back(cell);
  }
  if (!whyNotShownAs(look, map).empty()) look = MapLook::Channel;
  return finished(pictureFor(map, channels, look, std::min(channel, map.channels() - 1), filled, task),
                  map.counts.empty() ? "all 0" : "empty");
}

MapPicturePtr drawDifference(const BevMap& a, const BevMap& b, const BevDifference& difference) {
  constexpr double kDecades = 1e-4;
  const ColourScale scale{
      ColourMap::Plasma, difference.largest * kDecades, difference.largest, true, {}, true};
  bool rounded = false;
  Raster raster = blankRaster(a.grid.columns, a.grid.rows);
  for (std::uint32_t cell = 0; cell < a.grid.cells(); ++cell) {
    if (difference.byCell[cell] > 0) {
      const bool off = difference.verdicts[cell] == BevDifference::Verdict::Off;
      rounded = rounded || !off;
      raster.pixels[cell] = off ? colourOf(difference.byCell[cell], scale) : kRoundingColour;
    } else if (a.filled(cell) || b.filled(cell)) {
      raster.pixels[cell] = kEqualColour;
    }
  }
  Legend legend{"Largest |A − B|",
                difference.largest > 0 && !difference.agrees() ? std::optional(scale) : std::nullopt,
                {{kEqualColour, "equal"}}};
  if (rounded) legend.swatches.push_back({kRoundingColour, "rounding"});
  return finished({a.grid, {std::move(raster)}, std::move(legend)}, "empty");
}

}  // namespace voxelscope
