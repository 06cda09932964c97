#include "core/report/sequence.hpp"

#include "core/base/text.hpp"
#include "core/io/drive/drive.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

/// "sites/2" becomes "sites_3", since people count layers from 1.
std::string headingOf(const FrameFigure& figure) {
  const std::vector<std::string_view> parts = split(figure.key, '/');
  return parts.size() == 1
             ? figure.key
             : std::string(parts[0]) + "_" + std::to_string(parseCount(parts[1]).value_or(0) + 1);
}

std::string cellOf(double value, const FrameFigure& figure) {
  return figure.unit == FrameFigure::Unit::Count && !std::isnan(value) ? formatNumber(value, 1)
                                                                       : plainNumber(value);
}

}  // namespace

std::string FrameFigure::text(double value) const {
  if (!(value >= 0 && value < 0x1p63)) return "–";
  if (unit == Unit::Count) return formatCount(static_cast<std::uint64_t>(std::round(value)));
  // Rounded down, so that 100% means every one.
  if (unit == Unit::Share) return formatNumber(std::floor(1000 * value) / 10) + "%";
  if (unit == Unit::Number)
    return std::abs(value) < 1e-3 ? fmt::format("{:.3g}", value) : formatNumber(value);
  return unit == Unit::Degrees ? formatDegrees(value) : formatDuration(value);
}

Statistics FrameSeries::statistics() const {
  std::vector<double> measured = values;
  std::erase_if(measured, [](double value) { return std::isnan(value); });
  return summarise(std::move(measured));
}

std::optional<std::size_t> FrameSeries::worst() const {
  const Statistics all = statistics();
  if (all.count == 0) return std::nullopt;
  return std::ranges::find(values, figure.lowestIsWorst ? all.min : all.max) - values.begin();
}

Sequence Sequence::of(const Drive& drive) {
  Sequence sequence{drive.inputs(), drive.import()};
  for (const std::size_t frame : drive.chosenFrames()) sequence.frames.push_back({drive.nameOf(frame)});
  return sequence;
}

void Sequence::note(std::size_t frame, const FrameValues& values) {
  for (const auto& [figure, value] : values) {
    auto known =
        std::ranges::find(series, figure.key, [](const FrameSeries& each) { return each.figure.key; });
    if (known == series.end())
      known = series.insert(known, {figure, std::vector<double>(frames.size(), NAN)});
    known->values.at(frame) = value;
  }
}

void Sequence::forgetMeasurements() {
  for (Frame& frame : frames) frame = {frame.name};
  series.clear();
}

FrameSeries Sequence::times(std::size_t side) const {
  FrameSeries totals{{side == 0 ? "a_total_ms" : "b_total_ms", side == 0 ? "time" : "time of B",
                      FrameFigure::Unit::Milliseconds},
                     {}};
  for (const Frame& frame : frames) totals.values.push_back(frame.totalMs.at(side));
  return totals;
}

std::vector<FrameSeries> Sequence::allSeries() const {
  std::vector<FrameSeries> all{times(0), times(1)};
  all.insert(all.end(), series.begin(), series.end());
  std::erase_if(all, [](const FrameSeries& each) {
    return std::ranges::all_of(each.values, [](double value) { return std::isnan(value); });
  });
  return all;
}

std::vector<TitledTable> sequenceTables(const Sequence& sequence) {
  const std::vector<FrameSeries> all = sequence.allSeries();
  Table frames{{"frame", "name"}};
  for (std::size_t i = 0; i < sequence.frames.size(); ++i)
    frames.push_back({std::to_string(sequence.numberOf(i)), printable(sequence.frames[i].name)});
  Table summary{{"figure", "frames", "min", "median", "p95", "max", "worst_frame"}};
  for (const FrameSeries& series : all) {
    frames[0].push_back(headingOf(series.figure));
    for (std::size_t i = 0; i < series.values.size(); ++i)
      frames[i + 1].push_back(cellOf(series.values[i], series.figure));
    const Statistics over = series.statistics();
    auto& row = summary.emplace_back(std::vector{headingOf(series.figure), std::to_string(over.count)});
    for (const double value : {over.min, over.median, over.p95, over.max})
      row.push_back(cellOf(value, series.figure));
    row.push_back(std::to_string(sequence.numberOf(series.worst().value_or(0))));
  }
  frames[0].emplace_back("error");
  for (std::size_t i = 0; i < sequence.frames.size(); ++i)
    frames[i + 1].push_back(printable(sequence.frames[i].refusal));
  return {{"Each frame", frames}, {"Over the frames", summary}};
}

Table sequenceSummary(const Sequence& sequence, bool withRepeats) {
  Table table{{"", "median", "P95", "worst", "at frame"}};
  for (const FrameSeries& series : sequence.allSeries()) {
    if (series.figure.repeats && !withRepeats) continue;
    const FrameFigure& figure = series.figure;
    const Statistics over = series.statistics();
    const std::size_t worst = series.worst().value_or(0);
    table.push_back({figure.label, figure.text(over.median), figure.text(over.p95),
                     figure.text(series.values[worst]), std::to_string(sequence.numberOf(worst))});
  }
  return table;
}

}  // namespace voxelscope
