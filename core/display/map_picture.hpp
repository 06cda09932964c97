#pragma once

#include "core/display/layer.hpp"
#include "core/display/map_choices.hpp"
#include "core/map/map.hpp"

namespace voxelscope {

/// A map as colours. An empty cell is transparent, which no value is.
struct MapPicture {
  BevGrid grid;
  /// Each tile spans the grid, with its first row at the lowest y. A contact sheet has a tile for each
  /// channel, and any other picture has one.
  std::vector<Raster> tiles;
  Legend legend;
  bool isSheet = false;
};

using MapPicturePtr = std::shared_ptr<const MapPicture>;

inline constexpr Colour kNotFiniteColour = opaque(0xff4d4d);
inline constexpr Colour kEqualColour = opaque(0x4f6076);
inline constexpr Colour kRoundingColour = opaque(0x5c7f86);

/// A name and a description for each MapLook.
inline constexpr std::array<std::pair<const char*, const char*>, 7> kMapLooks{
    {{"Colour", "The first three channels as red, green and blue"},
     {"One channel", "The channel that is chosen"},
     {"Contact sheet", "Every channel, small"},
     {"Maximum", "Each cell's largest channel"},
     {"Norm", "The length of each cell's feature vector"},
     {"Components", "The first three principal components as red, green and blue"},
     {"Samples a cell", "How many samples, points or sites lie in each cell"}}};

/// Returns a title such as "Channel 3, slope".
std::string channelTitle(const std::vector<MapChannel>& channels, std::size_t channel);

/// Why this map cannot be shown so; empty if it can.
std::string whyNotShownAs(MapLook look, const BevMap& map);

/// `channels` has an entry for each of the map's. A look that the map cannot have falls back to one channel.
MapPicturePtr drawMap(const BevMap& map, const std::vector<MapChannel>& channels, MapLook look,
                      std::size_t channel, const Task& task = {});

MapPicturePtr drawDifference(const BevMap& a, const BevMap& b, const BevDifference& difference);

}  // namespace voxelscope
