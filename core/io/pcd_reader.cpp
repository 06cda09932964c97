#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"
#include "core/io/line_reader.hpp"
#include "core/io/readers.hpp"
#include "core/io/text/plain_rows.hpp"
#include "core/io/text/utf8_text.hpp"

#include <fmt/core.h>
#include <lzf.h>

#include <map>

namespace voxelscope {
namespace {

constexpr std::size_t kLzfBestRatio = 88;  // Three bytes stand for at most 264.

struct PcdHeader {
  std::vector<std::string> names;
  std::vector<std::string> types;
  std::vector<std::size_t> sizes;
  std::vector<std::size_t> counts;
  std::optional<std::size_t> width;
  std::optional<std::size_t> points;
  std::size_t height = 1;
  Vec3d viewpoint{};
  Rotation viewRotation;
  std::string encoding;
};

std::vector<std::size_t> countsOn(const LineReader& lines) {
  std::vector<std::size_t> counts;
  for (std::size_t i = 1; i < lines.words().size(); ++i) counts.push_back(lines.count(i));
  return counts;
}

/// Keeps the viewpoint's quaternion as the file has it, so that it is saved with the same digits.
Rotation rotationOn(const LineReader& viewpoint) {
  const Rotation rotation{viewpoint.number(4),
                          {viewpoint.number(5), viewpoint.number(6), viewpoint.number(7)}};
  if (!std::isfinite(rotation.w) || !isFinite(rotation.axis)) viewpoint.fail("the viewpoint is not finite");
  return rotation == Rotation{0} ? Rotation() : rotation;
}

PcdHeader readHeader(LineReader& lines) {
  PcdHeader header;
  while (lines.next()) {
    const auto& words = lines.words();
    const std::string key = lowerCase(words[0]);
    if (key.starts_with('#') || key == "version") continue;
    if (key == "fields" || key == "columns") {
      header.names.assign(words.begin() + 1, words.end());
    } else if (key == "type") {
      header.types.assign(words.begin() + 1, words.end());
    } else if (key == "size") {
      header.sizes = countsOn(lines);
    } else if (key == "count") {
      header.counts = countsOn(lines);
    } else if (key == "width") {
      header.width = lines.count(1);
    } else if (key == "height") {
      header.height = lines.count(1);
    } else if (key == "points") {
      header.points = lines.count(1);
    } else if (key == "viewpoint") {
      header.viewpoint = {lines.number(1), lines.number(2), lines.number(3)};
      if (!isFinite(header.viewpoint.as<float>())) lines.fail("the viewpoint is not finite");
      if (words.size() > 7) header.viewRotation = rotationOn(lines);
    } else if (key == "data") {
      header.encoding = words.size() > 1 ? lowerCase(words[1]) : "";
      // PCL writes so a cloud whose points were added without setting its size.
      if ((header.width == 0U || header.height == 0) && header.points > 0U) header.width.reset();
      return header;
    } else {
      lines.fail(inQuotes(words[0]) + " does not belong in a PCD header");
    }
  }
  throw Error("the PCD header has no DATA line");
}

std::size_t pointCount(const PcdHeader& header) {
  if (!header.width) {
    if (!header.points) throw Error("the PCD header has neither POINTS nor WIDTH");
    return *header.points;
  }
  std::size_t grid = 0;
  if (__builtin_mul_overflow(*header.width, header.height, &grid))
    throw Error("WIDTH x HEIGHT is impossibly large");
  if (header.points.value_or(grid) != grid) {
    throw Error(fmt::format("the header contradicts itself: WIDTH x HEIGHT is {} x {}, but POINTS is {}",
                            *header.width, header.height, *header.points));
  }
  return grid;
}

ScalarType scalarType(const std::string& field, const std::string& letter, std::size_t size) {
  using enum ScalarType;
  static const std::map<std::string, ScalarType> kTypes{
      {"i1", Int8},   {"u1", UInt8}, {"i2", Int16},  {"u2", UInt16},  {"i4", Int32},
      {"u4", UInt32}, {"i8", Int64}, {"u8", UInt64}, {"f4", Float32}, {"f8", Float64}};
  const auto found = kTypes.find(lowerCase(letter) + std::to_string(size));
  if (found == kTypes.end()) {
    throw Error(fmt::format("the field {} has TYPE {} and SIZE {}, which is no PCD type", inQuotes(field),
                            inQuotes(letter), size));
  }
  return found->second;
}

/// Fills in what old versions of the format leave out.
void completeFields(PcdHeader& header) {
  const std::size_t fields = header.names.size();
  if (fields == 0) throw Error("the PCD header has no FIELDS line");
  const auto complete = [fields](auto& entries, const auto& fallback, const char* key) {
    if (entries.empty()) entries.assign(fields, fallback);
    if (entries.size() != fields)
      throw Error(fmt::format("FIELDS has {} entries, but {} has {}", fields, key, entries.size()));
  };
  complete(header.types, "F", "TYPE");
  complete(header.sizes, 4, "SIZE");
  complete(header.counts, 1, "COUNT");
}

/// A field with a COUNT of n becomes the n columns name[0] to name[n - 1].
std::vector<Column> columnsOf(const PcdHeader& header) {
  std::vector<Column> columns;
  for (std::size_t field = 0; field < header.names.size(); ++field) {
    const std::string& name = header.names[field];
    const std::size_t count = header.counts[field];
    if (count > kMostColumns - columns.size())
      throw Error("a point has more than " + formatCount(kMostColumns, "value"));
    const ScalarType type = scalarType(name, header.types[field], header.sizes[field]);
    for (std::size_t k = 0; k < count; ++k) {
      columns.push_back({count == 1 || name == "_" ? name : fmt::format("{}[{}]", name, k), type});
    }
  }
  return columns;
}

RawCloud readAscii(LineReader& lines, const std::vector<Column>& columns, std::size_t points,
                   const ReadOptions& options) {
  requireData(points, 2 * columns.size(), lines.rest().size() + 1);
  CloudBuilder builder(columns, points, CloudBuilder::Encoding::Text, options);
  // Commas separate values, unless blanks alone give the right number: they are then decimal marks.
  LineReader first = lines;
  const bool byBlanks = first.next() && first.words().size() == columns.size() &&
                        std::ranges::none_of(first.words(), [](std::string_view word) {
                          return word.starts_with('#') || word.ends_with(',');
                        });
  const auto nextRow = [&] {
    while (lines.next(byBlanks ? LineReader::Commas::InWords : LineReader::Commas::Separate)) {
      if (!lines.words()[0].starts_with('#')) return true;
    }
    return false;
  };
  const bool needsDigits = options.table != nullptr && std::ranges::any_of(columns, [](const Column& column) {
                             return column.type == ScalarType::Int64 || column.type == ScalarType::UInt64;
                           });
  const auto plain = needsDigits
                         ? std::nullopt
                         : PlainRows(lines.rest(), options.task).read(points, {columns.size()}, builder);
  if (plain) lines.skip(*plain, points);
  for (std::size_t point = 0; !plain && point < points; ++point) {
    if (point % kRowsPerReport == 0)
      options.task.report("Reading", static_cast<double>(point) / static_cast<double>(points));
    if (!nextRow()) requireData(points, 1, point);
    if (lines.words().size() != columns.size()) {
      lines.fail(fmt::format("it has {}, but the header describes {}",
                             formatCount(lines.words().size(), "value"), columns.size()));
    }
    for (std::size_t column = 0; column < columns.size(); ++column)
      builder.set(column, point, lines.number(column), lines.words()[column]);
  }
  if (nextRow())
    lines.fail("there are more rows than the " + formatCount(points, "point") + " that the header promises");
  return std::move(builder).finish("PCD, ascii");
}

RawCloud readBinary(std::string_view data, const std::vector<Column>& columns, std::size_t points,
                    const ReadOptions& options) {
  const std::size_t stride = recordSize(columns);
  requireData(points, stride, data.size());
  CloudBuilder builder(columns, points, CloudBuilder::Encoding::Binary, options);
  builder.readBinary(packedRecords(columns, data.data()), std::endian::little, options.task);
  RawCloud cloud = std::move(builder).finish("PCD, binary");
  // PCL pads its files with zeros; anything else may be points that the header leaves out.
  const std::string_view trailing = data.substr(points * stride);
  if (trailing.size() >= stride && trailing.find_first_not_of('\0') != std::string_view::npos) {
    cloud.warnings.push_back(formatCount(trailing.size(), "byte") +
                             " after the header's last point were not read");
  }
  return cloud;
}

Buffer<char> decompress(std::string_view data, std::size_t points, std::size_t stride) {
  if (points == 0) return {};
  if (data.size() < 8) throw Error("the file is truncated: the compressed data is missing");
  const auto packed = loadScalar<std::uint32_t>(data.data(), std::endian::little);
  const auto unpacked = loadScalar<std::uint32_t>(data.data() + 4, std::endian::little);
  if (packed > data.size() - 8) {
    throw Error(fmt::format("the file is truncated: it holds {} of {} compressed bytes",
                            formatCount(data.size() - 8), formatCount(packed)));
  }
  if (stride == 0 || unpacked % stride != 0 || unpacked / stride != points) {
    throw Error(
        fmt::format("the compressed data unpacks to {}, which is not the header's {} of {} bytes each",
                    formatCount(unpacked, "byte"), formatCount(points, "point"), stride));
  }
  if (unpacked > packed * kLzfBestRatio) throw Error("the compressed data is damaged");
  requireMemory(unpacked, "unpacking it");
  Buffer<char> bytes(unpacked);
  if (lzf_decompress(data.data() + 8, packed, bytes.data(), unpacked) != unpacked)
    throw Error("the compressed data is damaged");
  return bytes;
}

/// Compressed data holds each field for all points, then the next field.
RawCloud readCompressed(std::string_view data, const PcdHeader& header, const std::vector<Column>& columns,
                        std::size_t points, const ReadOptions& options) {
  // PCL leaves padding out of the compressed block even where the header lists it.
  std::vector<Column> stored = columns;
  std::erase_if(stored, [](const Column& column) { return column.name == "_"; });
  const bool holdsPadding =
      data.size() >= 8 &&
      loadScalar<std::uint32_t>(data.data() + 4, std::endian::little) == points * recordSize(columns);
  const Buffer<char> bytes = decompress(data, points, recordSize(holdsPadding ? columns : stored));

  CloudBuilder builder(stored, points, CloudBuilder::Encoding::Binary, options);
  std::vector<ColumnBytes> layout;
  const char* start = bytes.data();
  for (std::size_t field = 0; field < header.names.size() && points > 0; ++field) {
    const bool padding = header.names[field] == "_";
    const std::size_t stride = header.sizes[field] * header.counts[field];
    for (std::size_t k = 0; k < header.counts[field] && !padding; ++k)
      layout.push_back({start + k * header.sizes[field], stride});
    if (!padding || holdsPadding) start += stride * points;
  }
  builder.readBinary(layout, std::endian::little, options.task);
  return std::move(builder).finish("PCD, binary_compressed");
}

}  // namespace

RawCloud readPcd(std::string_view bytes, const ReadOptions& options) {
  const std::optional<Utf8Text> narrowed = isWideText(bytes) ? std::optional(Utf8Text(bytes)) : std::nullopt;
  LineReader lines(narrowed ? narrowed->view() : bytes);
  PcdHeader header = readHeader(lines);
  if (narrowed && header.encoding != "ascii")
    throw Error("it was saved as UTF-16 text, which ruins binary data");
  completeFields(header);
  const std::vector<Column> columns = columnsOf(header);
  const std::size_t points = pointCount(header);

  RawCloud cloud;
  if (header.encoding == "ascii") {
    cloud = readAscii(lines, columns, points, options);
  } else if (header.encoding == "binary") {
    cloud = readBinary(lines.rest(), columns, points, options);
  } else if (header.encoding == "binary_compressed") {
    cloud = readCompressed(lines.rest(), header, columns, points, options);
  } else {
    lines.fail("DATA is " + inQuotes(header.encoding) + ", not ascii, binary or binary_compressed");
  }
  cloud.viewpoint = header.viewpoint;
  cloud.viewRotation = header.viewRotation;
  cloud.rows = header.width && points > 0 ? header.height : 1;
  return cloud;
}

}  // namespace voxelscope
