#pragma once

#include "core/display/layer.hpp"
#include "core/normals/sweep/sweep.hpp"
#include "widgets/charts/tile_grid.hpp"
#include "widgets/charts/xy_chart.hpp"

// A sweep, as what its widgets show.
namespace voxelscope {

enum class TileValue { Error, ValidShare, Time };

ColourScale scaleOf(const Sweep& sweep, TileValue value);
Legend legendOf(const Sweep& sweep, TileValue value);

/// `current` gets an outline, if it is among them.
Tiles tilesOf(const Sweep& sweep, TileValue value, const NormalsSettings& current);
Chart paretoChartOf(const Sweep& sweep, const NormalsSettings& current);

}  // namespace voxelscope
