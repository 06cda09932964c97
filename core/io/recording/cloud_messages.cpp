// The half of messages.hpp that is about points.

#include "core/base/text.hpp"
#include "core/io/column_names.hpp"
#include "core/io/record_table.hpp"
#include "core/io/recording/messages.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

struct PointField {
  Column column;
  std::uint64_t offset;
};

std::vector<PointField> takeFields(MessageReader& reader) {
  using enum ScalarType;
  // By PointField's codes, from 1. The last is a truth value.
  constexpr std::array kTypes{Int8,    UInt8,   Int16, UInt16, Int32, UInt32,
                              Float32, Float64, Int64, UInt64, UInt8};
  std::vector<PointField> fields;
  for (auto left = reader.get<std::uint32_t>(); left > 0; --left) {
    const std::string name = reader.text();
    const std::uint64_t offset = reader.get<std::uint32_t>();
    const std::size_t code = reader.get<std::uint8_t>();
    // Some drivers leave the count at 0, which PCL takes for 1.
    const std::uint64_t count = std::max(reader.get<std::uint32_t>(), 1U);
    if (name == "_") continue;
    if (code < 1 || code > kTypes.size())
      throw Error(
          fmt::format("its field {} has the type {}, which is none of PointField's", inQuotes(name), code));
    if (fields.size() + count > kMostColumns)
      throw Error("a point has more than " + formatCount(kMostColumns, "value"));
    const ScalarType type = kTypes.at(code - 1);
    for (std::uint64_t k = 0; k < count; ++k)
      fields.push_back(
          {{count == 1 ? name : fmt::format("{}[{}]", name, k), type}, offset + k * sizeOf(type)});
  }
  return fields;
}

RecordTable pointCloud2(MessageReader& reader) {
  const std::uint64_t height = reader.get<std::uint32_t>();
  const std::uint64_t width = reader.get<std::uint32_t>();
  std::vector<PointField> fields = takeFields(reader);
  const bool bigEndian = reader.get<std::uint8_t>() != 0;
  const std::uint64_t pointStep = reader.get<std::uint32_t>();
  const std::uint64_t rowStep = reader.get<std::uint32_t>();
  std::string_view data = reader.bytes();

  RecordTable table{.columns = {},
                    .bytes = {},
                    .points = width * height,
                    .order = bigEndian ? std::endian::big : std::endian::little};
  table.rows = width > 1 && height > 1 ? height : 1;
  if (table.points == 0 && fields.empty())
    fields = {
        {{"x", ScalarType::Float32}, 0}, {{"y", ScalarType::Float32}, 0}, {{"z", ScalarType::Float32}, 0}};
  if (pointStep > 0 && table.points > data.size() / pointStep)
    throw Error(fmt::format("its cloud claims {} x {} points, and has the data of {}", width, height,
                            formatCount(data.size() / pointStep)));
  // Many drivers leave row_step wrong, so it counts only where the data has room for it.
  const std::uint64_t rowBytes = width * pointStep;
  if (table.points > 0 && height > 1 && rowStep > rowBytes &&
      (height - 1) * rowStep + rowBytes <= data.size()) {
    const auto packed = std::make_shared<std::string>();
    for (std::uint64_t row = 0; row < height; ++row) packed->append(data.substr(row * rowStep, rowBytes));
    data = *packed;
    table.storage = packed;
  }

  if (pointStep > 0 && data.size() / pointStep > std::max(table.points, height * rowStep / pointStep))
    table.warnings.push_back(
        fmt::format("its cloud claims {} x {} points and has the data of {}; the rest was not read", width,
                    height, formatCount(data.size() / pointStep)));
  std::vector<std::string> names;
  std::ranges::transform(fields, std::back_inserter(names),
                         [](const PointField& field) { return field.column.name; });
  makeDistinct(names);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto& [column, offset] = fields[i];
    if (table.points > 0 && offset + sizeOf(column.type) > pointStep)
      throw Error(
          fmt::format("its field {} lies beyond the {} bytes of a point", inQuotes(column.name), pointStep));
    table.columns.push_back({names[i], column.type});
    table.bytes.push_back({data.data() + (table.points > 0 ? offset : 0), pointStep});
  }
  table.description = "PointCloud2";
  return table;
}

RecordTable livoxCloud(MessageReader& reader) {
  using enum ScalarType;
  reader.get<std::uint64_t>();  // The time of the first point.
  reader.get<std::uint32_t>();  // The count, which the array repeats.
  reader.take(4);               // The LiDAR's number, and three spare bytes.
  RecordTable table{.columns = {{"offset_time", UInt32},
                                {"x", Float32},
                                {"y", Float32},
                                {"z", Float32},
                                {"reflectivity", UInt8},
                                {"tag", UInt8},
                                {"line", UInt8}},
                    .bytes = {},
                    .points = reader.get<std::uint32_t>(),
                    .order = reader.order()};
  // CDR pads each point but the last.
  const std::size_t size = recordSize(table.columns);
  const std::size_t stride = reader.cdr() ? size + 1 : size;
  const std::string_view data = reader.take(table.points > 0 ? (table.points - 1) * stride + size : 0);
  table.bytes = table.points > 0 ? packedRecords(table.columns, data.data())
                                 : std::vector(table.columns.size(), ColumnBytes{data.data(), 0});
  for (ColumnBytes& column : table.bytes) column.stride = stride;
  table.description = "Livox";
  return table;
}

}  // namespace

bool isFixedFrame(const std::string& frame) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"map", "odom", "world", "earth", "utm", "camera_init"});
  return std::ranges::count(kNames, lowerCase(frame.substr(frame.rfind('/') + 1))) > 0;
}

RawCloud decodeCloud(const Message& message, const ReadOptions& options) {
  MessageReader reader(message);
  const MessageHeader header = reader.header();
  RecordTable table = message.kind == TopicKind::LivoxCloud ? livoxCloud(reader) : pointCloud2(reader);
  table.description += " in " + inQuotes(header.frame);
  table.stated = StatedCoordinates::in(LengthUnit::Metre);
  RawCloud cloud = table.read(options);
  if (header.frame.find("optical") != std::string::npos) cloud.up = UpAxis::MinusY;
  if (cloud.rows == 1 && !isFixedFrame(header.frame))
    cloud.scans = {{.count = cloud.size(), .clue = SensorClue::SweepFormat}};
  return cloud;
}

}  // namespace voxelscope
