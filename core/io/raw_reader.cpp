// Points with no header, as LiDAR data sets keep their sweeps.

#include "core/base/text.hpp"
#include "core/cloud/damage.hpp"
#include "core/io/column_names.hpp"
#include "core/io/record_table.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

using Names = std::vector<std::string>;
using enum ScalarType;

constexpr std::size_t kSampledValues = 6000;
constexpr std::size_t kFewestToJudge = 64;
constexpr std::size_t kWidestTried = 9;

/// Takes values from the middle, since a scanner's first points are often all zero. The sample starts at a
/// point, whatever the layout.
std::vector<double> sampleOf(std::string_view bytes, ScalarType type) {
  constexpr std::size_t kEveryStride = 8 * 2520;
  bytes.remove_prefix(bytes.size() / 2 / kEveryStride * kEveryStride);
  std::vector<double> values(std::min(kSampledValues, bytes.size() / sizeOf(type)));
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = loadScalar(&bytes[i * sizeOf(type)], type, std::endian::little);
  return values;
}

bool coordinatesAreWild(const std::vector<double>& values, std::size_t width) {
  std::size_t wild = 0;
  for (std::size_t i = 0; i < values.size(); ++i) wild += i % width < 3 && isWild(values[i]) ? 1 : 0;
  return wild * 20 > values.size() * 3 / width;
}

/// How much a value differs from the one `width` on. That is least where both are of the same column.
double roughness(const std::vector<double>& values, std::size_t width) {
  std::vector<double> steps;
  for (std::size_t i = width; i < values.size(); ++i) {
    if (const double step = std::abs(values[i] - values[i - width]); std::isfinite(step))
      steps.push_back(step);
  }
  std::ranges::sort(steps);
  steps.resize(steps.size() - steps.size() / 50);  // Outliers have no say.
  double sum = 0;
  for (const double step : steps) sum += std::sqrt(step);
  return steps.empty() ? INFINITY : sum / static_cast<double>(steps.size());
}

struct Fit {
  ScalarType type = Float32;
  std::size_t width = 0;
  double roughness = INFINITY;
};

/// The fit's width is 0 if no layout of plain floats suits. Multiples of `assumed` are left to widerFit().
Fit likeliestFit(std::string_view bytes, std::size_t assumed) {
  Fit best;
  for (const ScalarType type : {Float32, Float64}) {
    const std::vector<double> values = sampleOf(bytes, type);
    for (std::size_t width = 3; width <= kWidestTried; ++width) {
      if (bytes.size() % (width * sizeOf(type)) != 0 || coordinatesAreWild(values, width)) continue;
      if (assumed > 0 && (type != Float32 || width % assumed == 0)) continue;
      if (const double rough = roughness(values, width); best.width == 0 || rough < 0.8 * best.roughness)
        best = {type, width, rough};
    }
    if (best.width > 0) break;
  }
  return best;
}

/// Tries multiples of `assumed`, as PCL's padded points have. One must fit far better, since lasers that fire
/// in turns also make every other point the nearer.
Fit widerFit(std::string_view bytes, const std::vector<double>& values, std::size_t assumed) {
  for (const std::size_t width : {2 * assumed, 3 * assumed}) {
    const double rough = roughness(values, width);
    if (bytes.size() % (width * sizeof(float)) == 0 && rough < 0.45 * roughness(values, assumed))
      return {Float32, width, rough};
  }
  return {};
}

bool isText(std::string_view bytes) {
  constexpr std::size_t kStart = 256;
  return bytes.substr(0, kStart).find('\n') != std::string_view::npos &&
         std::ranges::all_of(bytes.substr(0, kStart), [](char c) {
           return (c >= ' ' && c <= '~') || c == '\n' || c == '\r' || c == '\t';
         });
}

RecordTable tableOf(std::string_view bytes, const Names& names, ScalarType usual, const std::string& kind) {
  RecordTable table;
  for (const std::string& name : names) {
    const std::size_t colon = name.rfind(':');
    table.columns.push_back(
        {name.substr(0, colon), colon == std::string::npos ? usual : parseTypeName(name.substr(colon + 1))});
  }
  table.bytes = packedRecords(table.columns, bytes.data());
  table.points = bytes.size() / recordSize(table.columns);
  table.description = fmt::format("{}, {} {}", kind, typeName(usual), printable(joined(names, " ")));
  return table;
}

std::string misfit(std::string_view bytes, const RecordTable& table) {
  const std::size_t stride = recordSize(table.columns);
  if (bytes.size() % stride == 0) return {};
  return fmt::format(
      "its {} are not a whole number of {}-byte points ({}); it is truncated or has another layout",
      formatCount(bytes.size(), "byte"), stride, table.description);
}

/// Suggests another layout, in place of one that the values speak against.
RecordTable suggestion(std::string_view bytes, RecordTable assumed, const Fit& fit,
                       const std::string& doubt) {
  Names names = numberedNames(std::max<std::size_t>(fit.width, 3));
  std::ranges::copy(Names{"x", "y", "z"}, names.begin());
  for (std::string& name : names) std::erase(name, ' ');
  RecordTable table = fit.width > 0 ? tableOf(bytes, names, fit.type, "no header") : std::move(assumed);
  table.doubt = doubt;
  table.remedy = fit.width > 0
                     ? fmt::format("give its layout, as in --columns {} --type {}", joined(names, ","),
                                   typeName(fit.type))
                     : "if it is whole and little-endian, give its layout with --columns and --type";
  return table;
}

}  // namespace

RecordTable rawTable(std::string_view bytes, SweepKind kind, const ImportChoices& given) {
  if (bytes.starts_with("CCB"))
    throw Error("it is CloudCompare's own format; export it from there as PLY or LAS");
  if (given.skip > bytes.size())
    throw Error("it is shorter than the " + formatCount(given.skip, "byte") + " to skip");
  bytes.remove_prefix(given.skip);
  Names names{"x", "y", "z", "intensity"};
  if (kind == SweepKind::NuScenes) names.emplace_back("ring");
  if (!given.columns.empty() || !given.type.empty()) {
    RecordTable table = tableOf(bytes, given.columns.empty() ? names : given.columns,
                                given.type.empty() ? Float32 : parseTypeName(given.type), "no header");
    names.clear();
    for (const Column& column : table.columns) names.push_back(column.name);
    namesFromUser(names, names);
    if (const std::string cause = misfit(bytes, table); !cause.empty()) throw Error(cause);
    return table;
  }

  if (isText(bytes)) throw Error("it is text, which needs an ending such as .txt");
  RecordTable table =
      tableOf(bytes, names, Float32, kind == SweepKind::Kitti ? "KITTI sweep" : "nuScenes sweep");
  const std::vector<double> values = sampleOf(bytes, Float32);
  if (const std::string cause = misfit(bytes, table); !cause.empty()) {
    // Another layout may divide a truncated file by chance.
    const Fit fit = likeliestFit(bytes, 0);
    const bool truncated = table.points >= kFewestToJudge && !coordinatesAreWild(values, names.size()) &&
                           roughness(values, names.size()) < 0.8 * fit.roughness;
    return suggestion(bytes, table, truncated ? Fit() : fit, cause);
  }
  if (table.points < kFewestToJudge) return table;
  const std::string against =
      "its values do not fit the layout that its name suggests (" + table.description + ")";
  if (coordinatesAreWild(values, names.size()))
    return suggestion(bytes, table, likeliestFit(bytes, 0), against);
  Fit rival = likeliestFit(bytes, names.size());
  if (const Fit wider = widerFit(bytes, values, names.size()); wider.roughness < 0.8 * rival.roughness)
    rival = wider;
  if (!(rival.roughness < 0.8 * roughness(values, names.size()))) return table;
  return suggestion(bytes, table, rival,
                    fmt::format("{}, but do fit {} values a point{}", against, rival.width,
                                rival.width == 5 ? ", as nuScenes has" : ""));
}

namespace {

RawCloud readSweep(std::string_view bytes, SweepKind kind, const ReadOptions& options) {
  RawCloud cloud = rawTable(bytes, kind, options.import).read(options);
  cloud.up = UpAxis::PlusZ;
  cloud.scans = {{.count = cloud.size(), .clue = SensorClue::SweepFormat}};
  if (!options.import.columns.empty() || !options.import.type.empty()) return cloud;
  // Under the wrong layout coordinates land in the last column, where they stand out.
  const auto& last = std::get<Buffer<float>>(cloud.fields.back().values);
  const auto odd = [kind](float value) {
    return !(value >= 0) || (kind == SweepKind::NuScenes && value != std::floor(value));
  };
  if (std::cmp_greater(std::ranges::count_if(last, odd), last.size() / 100))
    cloud.warnings.emplace_back(
        kind == SweepKind::Kitti
            ? "many intensities are negative, so it may not have KITTI's four values "
              "a point (nuScenes has five); name the columns (--columns, or Open > How this file is read)"
            : "its ring numbers are not whole, so it may not have nuScenes' five "
              "values a point; name the columns (--columns, or Open > How this file is read)");
  return cloud;
}

}  // namespace

RawCloud readKittiSweep(std::string_view bytes, const ReadOptions& options) {
  return readSweep(bytes, SweepKind::Kitti, options);
}

RawCloud readNuScenesSweep(std::string_view bytes, const ReadOptions& options) {
  return readSweep(bytes, SweepKind::NuScenes, options);
}

}  // namespace voxelscope
