// Leica's PTX: scans in text, each with its pose and a row for every ray.

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"
#include "core/io/line_reader.hpp"
#include "core/io/pose_values.hpp"
#include "core/io/text/utf8_text.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

struct ScanHeader {
  std::size_t columns;
  std::size_t rows;
  Vec3d scanner;
  Pose pose;
};

void requireLine(LineReader& lines) {
  if (!lines.next()) throw Error("the file is truncated: it ends before the last row that a scan promises");
}

/// `lines` is at the header's first line, and is left at its last.
ScanHeader readHeader(LineReader& lines) {
  const auto count = [&] {
    if (lines.words().size() != 1)
      lines.fail("a scan must start with its columns and its rows, each on a line");
    return lines.count(0);
  };
  const auto vector = [&] {
    requireLine(lines);
    return Vec3d{lines.number(0), lines.number(1), lines.number(2)};
  };
  ScanHeader header{count(), 0, {}, {}};
  requireLine(lines);
  header.rows = count();
  header.scanner = vector();
  for (int axis = 0; axis < 3; ++axis) vector();  // The scanner's axes, which the matrix repeats.
  // The matrix multiplies a row vector from the right.
  header.pose = Pose{vector(), vector(), vector()}.transposed();
  header.pose.translation = vector();
  if (!isFinite(header.scanner + header.pose(Vec3d{1, 1, 1})) ||
      !(std::abs(header.pose.determinant()) > 1e-12))
    lines.fail("the scan's pose is not finite, or flattens it");
  return header;
}

std::vector<Column> columnsOf(const LineReader& lines) {
  using enum ScalarType;
  const std::size_t values = lines.words().size();
  std::vector<Column> columns{{"x", Float64}, {"y", Float64}, {"z", Float64}};
  if (values == 4 || values >= 7) columns.push_back({"intensity", Float32});
  if (values >= 6) columns.insert(columns.end(), {{"red", UInt8}, {"green", UInt8}, {"blue", UInt8}});
  if (values != columns.size())
    lines.fail("a row must be x y z, and then an intensity, red green blue, or both");
  return columns;
}

/// Moves past a scan's rows. Returns a reader at the start of each block of them, and the widest row's
/// columns: a ray with no return often has no colour.
std::pair<std::vector<LineReader>, std::vector<Column>> findBlocks(LineReader& lines, std::size_t points,
                                                                   const Task& task) {
  std::vector<LineReader> blocks;
  std::vector<Column> columns{
      {"x", ScalarType::Float64}, {"y", ScalarType::Float64}, {"z", ScalarType::Float64}};
  for (std::size_t point = 0; point < points; ++point) {
    if (point % kRowsPerReport == 0) {
      task.report("Reading", static_cast<double>(point) / static_cast<double>(points));
      blocks.push_back(lines);
    }
    requireLine(lines);
    if (lines.words().size() > columns.size()) columns = columnsOf(lines);
  }
  return {blocks, columns};
}

RawCloud readScan(LineReader& lines, const ReadOptions& options) {
  constexpr std::size_t kShortestRow = 5;
  const ScanHeader header = readHeader(lines);
  if (header.rows > 0 && header.columns > lines.rest().size() / kShortestRow / header.rows)
    throw Error(
        fmt::format("the file is truncated: a scan promises {} x {} rows", header.columns, header.rows));
  const std::size_t points = header.columns * header.rows;
  const auto found = findBlocks(lines, points, options.task);
  const std::vector<LineReader>& blocks = found.first;
  const std::size_t width = found.second.size();

  CloudBuilder builder(found.second, points, CloudBuilder::Encoding::Text,
                       {.memory = options.memory, .task = {}});
  std::atomic<std::size_t> noReturn = 0;
  parallelFor(blocks.size(), [&](std::size_t block) {
    options.task.throwIfCancelled();
    LineReader row = blocks[block];
    for (std::size_t point = block * kRowsPerReport; point < std::min(points, (block + 1) * kRowsPerReport);
         ++point) {
      row.next();
      const Vec3d stored{row.number(0), row.number(1), row.number(2)};
      const bool missed = stored == Vec3d{};
      const Vec3d position = missed ? Vec3d{NAN, NAN, NAN} : header.pose(stored);
      if (missed) ++noReturn;
      for (int axis = 0; axis < 3; ++axis) builder.set(axis, point, position[axis]);
      for (std::size_t i = 3; i < width; ++i)
        builder.set(i, point, missed && i >= row.words().size() ? 0 : row.number(i));
    }
  });
  RawCloud cloud = std::move(builder).finish({});
  cloud.leftOut.noReturn = noReturn;
  // Some exports register the points themselves, and leave the matrix as the identity.
  cloud.viewpoint = header.pose == Pose() ? header.scanner : header.pose.translation;
  cloud.viewRotation = Rotation::ofRows({header.pose.x, header.pose.y, header.pose.z});
  cloud.rows = header.rows > 1 && header.columns > 1 ? header.columns : 1;
  const bool posed = !(cloud.viewpoint == Vec3d{}) || cloud.viewRotation != Rotation();
  cloud.scans = {{0, points, cloud.viewpoint, posed ? SensorClue::Pose : SensorClue::Organized}};
  return cloud;
}

}  // namespace

RawCloud readPtx(std::string_view bytes, const ReadOptions& options) {
  const Utf8Text text(bytes);
  std::vector<RawCloud> scans;
  for (LineReader lines(text.view()); lines.next();) {
    const bool remark =
        lines.words()[0].starts_with('#') || (scans.empty() && !parseNumber(lines.words()[0]));
    if (!remark) scans.push_back(readScan(lines, options));
  }
  if (scans.empty())
    throw Error("it holds no scan; a PTX starts with a scan's columns and rows, each on a line");
  const std::string format = "PTX, " + formatCount(scans.size(), "scan");
  RawCloud cloud = mergeClouds(std::move(scans));
  cloud.sources = {{.name = {}, .format = format, .points = cloud.size()}};
  return cloud;
}

}  // namespace voxelscope
