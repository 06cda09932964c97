#include "app/gui/normals/results/sweep_views.hpp"

#include "core/base/text.hpp"
#include "widgets/theme/theme.hpp"

namespace voxelscope {
namespace {

double valueOf(const SweepTile& tile, TileValue value) {
  if (!tile.hasResult()) return NAN;
  if (value == TileValue::Error) return tile.score.mean;
  return value == TileValue::Time ? tile.totalMs.median : 100 * tile.validShare();
}

std::string textOf(const Sweep& sweep, double number, TileValue value) {
  if (std::isnan(number)) return "–";
  if (value == TileValue::Error) return sweep.errorText(number);
  // Rounded down, so that 100% means every one.
  return value == TileValue::Time ? formatDuration(number) : formatNumber(std::floor(10 * number) / 10) + "%";
}

QString tooltipOf(const SweepTile& tile, const Sweep& sweep) {
  const std::string settings = joined(settingPhrases(tile.settings, sweep.unit), ", ") + "\n";
  if (!tile.hasResult())
    return toQt(settings + (tile.done ? "Declined: " + tile.refusal : "Not measured yet"));
  const auto text = [&](TileValue value) { return textOf(sweep, valueOf(tile, value), value); };
  return toQt(settings + "Error " + text(TileValue::Error) + " (RMS " +
              textOf(sweep, tile.score.rms, TileValue::Error) + "), over " +
              formatNumber(100 * tile.score.covered) + "% of the points\n" +
              formatCount(tile.voxels, "voxel") + ", " + text(TileValue::ValidShare) +
              " with a normal\nTotal " + text(TileValue::Time) + ", the median of " +
              formatCount(tile.totalMs.count, "run") + "\nClick to load");
}

}  // namespace

ColourScale scaleOf(const Sweep& sweep, TileValue value) {
  if (value == TileValue::ValidShare) return {.max = 100, .unit = "%"};
  const bool error = value == TileValue::Error;
  const std::vector<std::size_t> rivals = contenders(sweep);
  Box<double> range;
  for (std::size_t i = 0; i < sweep.tiles.size(); ++i) {
    if (const double number = valueOf(sweep.tiles[i], value);
        number > 0 && (!error || std::ranges::count(rivals, i) > 0))
      range.add(Vec3d{number, 0, 0});
  }
  return {error ? ColourMap::Plasma : ColourMap::Viridis, range.empty() ? 0 : range.min.x,
          range.empty() ? 0 : range.max.x, !error,
          error ? (sweep.measuresAngles() ? "°" : " " + sweep.unit) : " ms"};
}

Legend legendOf(const Sweep& sweep, TileValue value) {
  return {"Dot: on the Pareto front. Faded: too few points get a normal", scaleOf(sweep, value)};
}

Tiles tilesOf(const Sweep& sweep, TileValue value, const NormalsSettings& current) {
  const Method method = sweep.tiles.at(0).settings.method;
  Tiles tiles{sweep.methods().size() > 1 || method == Method::Auto ? "voxel ↓"
              : method == Method::Nearest                          ? "voxel ↓  k →"
                                                                   : "voxel ↓  r →",
              {},
              {},
              {},
              {}};
  for (const double voxel : sweep.voxels) tiles.rows << toQt(kVoxelParameter.format(voxel, sweep.unit));
  for (std::size_t column = 0; column < sweep.reaches.size(); ++column)
    tiles.columns << toQt(sweep.columnLabel(column));
  const ColourScale scale = scaleOf(sweep, value);
  const std::vector<std::size_t> rivals = contenders(sweep);
  const std::vector<std::size_t> front = paretoFront(sweep);
  for (std::size_t i = 0; i < sweep.tiles.size(); ++i) {
    const SweepTile& tile = sweep.tiles[i];
    const double number = valueOf(tile, value);
    tiles.tiles.push_back(
        {std::isnan(number) ? std::nullopt : std::optional(scale.colour(number)),
         tile.done ? toQt(tile.refusal.empty() ? textOf(sweep, number, value) : "declined") : QString(),
         tooltipOf(tile, sweep), std::ranges::count(front, i) > 0,
         value == TileValue::Error && !std::isnan(number) && std::ranges::count(rivals, i) == 0});
    if (tile.isLoadedIn(current)) tiles.current = i;
  }
  return tiles;
}

Chart paretoChartOf(const Sweep& sweep, const NormalsSettings& current) {
  using enum ChartSeries::Style;
  const auto pointOf = [&](std::size_t i) {
    return ChartPoint{sweep.tiles[i].totalMs.median, sweep.tiles[i].score.mean,
                      tooltipOf(sweep.tiles[i], sweep), i};
  };
  ChartSeries others{"others", theme().muted, Rings};
  ChartSeries front{"Pareto front", seriesColour(0), Line};
  ChartSeries loaded{"loaded", seriesColour(1), LargeRings};
  for (const std::size_t i : paretoFront(sweep)) front.points.push_back(pointOf(i));
  for (const std::size_t i : contenders(sweep)) {
    if (std::ranges::count(front.points, i, &ChartPoint::id) == 0) others.points.push_back(pointOf(i));
    if (sweep.tiles[i].isLoadedIn(current)) loaded.points.push_back(pointOf(i));
  }
  return {{toQt(sweep.isOfProgram() ? "time of the whole process" : "total time on " + sweep.backend),
           formatDuration},
          {toQt(std::string(measureKey(sweep.measure)) + " error"),
           [sweep](double error) { return sweep.errorText(error); }},
          {others, front, loaded}};
}

}  // namespace voxelscope
