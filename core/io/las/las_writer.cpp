#include "core/io/las/las_writer.hpp"

#include "core/base/text.hpp"
#include "core/io/las/las_header.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace voxelscope {
namespace {

using enum ScalarType;
constexpr std::size_t kNameAt = 4;
constexpr std::size_t kNameBytes = 32;

std::string blankHeader(bool coloured) {
  constexpr std::uint16_t kWktBit = 16;
  std::string header(LasParts::kHeaderBytes, '\0');
  header.replace(0, 4, "LASF").replace(58, 10, "Voxelscope");
  storeAt(header, 6, kWktBit);
  header[24] = 1;
  header[25] = 4;
  storeAt(header, 94, LasParts::kHeaderBytes);
  storeAt<std::uint32_t>(header, 96, LasParts::kHeaderBytes);
  header[104] = coloured ? 7 : 6;
  storeAt<std::uint16_t>(header, 105, coloured ? 36 : 30);
  return header;
}

/// LAS has no NaN, so a point without a position lies at the offset, and is withheld.
void encodePositions(PointTable& table, LasParts& las) {
  constexpr char kWithheld = 4;
  const std::size_t stride = las.recordBytes();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const TypedColumn* column = table.find(std::string(1, "xyz"[axis]));
    Box<double> range;
    for (std::size_t i = 0; i < table.points; ++i) {
      if (std::isfinite((*column)[i])) range.add(Vec3d{(*column)[i], 0, 0});
    }
    const double half = range.empty() ? 0 : range.max.x / 2 - range.min.x / 2;
    const double scale = std::pow(10, std::max(-9.0, std::ceil(std::log10(half / 2e9))));
    const double offset = range.empty() ? 0 : std::round(range.centre().x / (1e6 * scale)) * (1e6 * scale);
    storeAt(las.header, 131 + 8 * axis, scale);
    storeAt(las.header, 155 + 8 * axis, offset);
    for (std::size_t i = 0; i < table.points; ++i) {
      if (std::isfinite((*column)[i])) {
        storeAt(las.points, i * stride + 4 * axis,
                static_cast<std::int32_t>(std::round(((*column)[i] - offset) / scale)));
      } else {
        las.points[i * stride + 15] |= kWithheld;
      }
    }
    table.columns.erase(table.columns.begin() + (column - table.columns.data()));
  }
}

/// Its steps are 0.006 degrees, so a whole angle is only near one.
bool encodeScanAngle(const TypedColumn& column, const LasField& field, LasParts& las) {
  bool exact = true;
  for (std::size_t i = 0; i < column.size(); ++i) {
    const double steps = std::abs(column[i]) <= 180 ? std::round(column[i] / field.scale) : 0;
    storeAt(las.points, i * las.recordBytes() + field.offset, static_cast<std::int16_t>(steps));
    exact = exact && steps * field.scale == column[i];
  }
  return exact;
}

constexpr std::array<std::string_view, 3> kChannels{"red", "green", "blue"};

/// Returns false if the field cannot hold the column's values exactly.
bool encodeField(const TypedColumn& column, const LasField& field, bool byteColours, LasParts& las) {
  const unsigned bits = field.bits > 0 ? field.bits : 8 * sizeOf(field.type);
  if (field.scale != 1) return encodeScanAngle(column, field, las);
  if (field.type != Float64 && !column.isWholeWithin(0, std::ldexp(1, bits) - 1)) return false;
  const bool channel = byteColours && std::ranges::count(kChannels, field.name) > 0;
  for (std::size_t i = 0; i < column.size(); ++i) {
    const std::size_t at = i * las.recordBytes() + field.offset;
    if (field.type == Float64) storeAt(las.points, at, column[i]);
    if (field.type == UInt16)
      storeAt(las.points, at, static_cast<std::uint16_t>(column[i] * (channel ? 257 : 1)));
    if (field.type == UInt8)
      las.points[at] |= static_cast<char>(static_cast<unsigned>(column[i]) << field.firstBit);
  }
  return true;
}

/// Takes the columns that have a standard field out of the table.
LasParts encode(PointTable& table) {
  const TypedColumn* red = table.find("red");
  const std::string blank = blankHeader(red != nullptr && red->isWholeWithin(0, UINT16_MAX));
  LasParts las(blank);
  if (table.las && !(table.las->before.empty() && table.las->after.empty())) {
    las.before = table.las->before;
    las.after = table.las->after;
    storeAt(las.header, 6, table.las->inHeader<std::uint16_t>(6));
  }
  las.points.assign(table.points * las.recordBytes(), '\0');
  encodePositions(table, las);
  const bool byteColours = std::ranges::all_of(kChannels, [&](std::string_view name) {
    return table.find(name) == nullptr || table.find(name)->type == UInt8;
  });
  for (const LasField& field : LasHeader(blank).fields) {
    TypedColumn* column = table.find(field.name);
    if (column != nullptr && encodeField(*column, field, byteColours, las)) {
      table.columns.erase(table.columns.begin() + (column - table.columns.data()));
      continue;
    }
    // Other programs would take an extra field of this name for the standard one.
    if (column != nullptr) column->name = "input_" + column->name;
    if (field.name == "return_number" || field.name == "number_of_returns") {
      for (std::size_t i = 0; i < table.points; ++i)
        las.points[i * las.recordBytes() + field.offset] |= static_cast<char>(1U << field.firstBit);
    }
  }
  return las;
}

void setName(std::string& descriptors, std::size_t at, std::string name) {
  name.resize(kNameBytes, '\0');
  descriptors.replace(at + kNameAt, kNameBytes, name);
}

void describe(LasParts& las, const std::string& name, std::size_t code, std::size_t plainBytes) {
  const std::size_t at = las.descriptors.size();
  las.descriptors.append(LasParts::kDescriptorBytes, '\0');
  las.descriptors[at + 2] = static_cast<char>(code);
  las.descriptors[at + 3] = static_cast<char>(plainBytes);
  setName(las.descriptors, at, name);
}

/// Counts and bounds, which change when files are joined.
void summarise(LasParts& las, std::size_t count) {
  const bool extended = las.header[104] >= 6;
  std::array<std::uint64_t, 16> byReturn{};
  Box<double> bounds;
  for (std::size_t at = 0; at < las.points.size(); at += las.recordBytes()) {
    ++byReturn.at(las.points[at + 14] & (extended ? 15 : 7));
    bounds.add(loadScalar<Vec3<std::int32_t>>(&las.points[at], std::endian::native).as<double>());
  }
  for (int axis = 0; axis < 3 && count > 0; ++axis) {
    const auto real = [&](double stored) {
      return stored * las.inHeader<double>(131 + 8 * axis) + las.inHeader<double>(155 + 8 * axis);
    };
    storeAt(las.header, 179 + 16 * axis, std::max(real(bounds.min[axis]), real(bounds.max[axis])));
    storeAt(las.header, 187 + 16 * axis, std::min(real(bounds.min[axis]), real(bounds.max[axis])));
  }
  byReturn[0] = count;  // The header has the whole count just before those of each return.

  for (std::size_t i = 0; i <= 5; ++i)
    storeAt<std::uint32_t>(las.header, 107 + 4 * i, extended ? 0 : byReturn.at(i));
  for (std::size_t i = 0; i < byReturn.size(); ++i) storeAt(las.header, 247 + 8 * i, byReturn.at(i));
}

/// Bytes that no descriptor covers must get one, or the new fields would be looked for there.
void describeTheRest(LasParts& las) {
  LasParts bare = las;
  std::fill_n(&bare.header[107], 4, '\0');
  std::fill_n(&bare.header[247], 8, '\0');
  bare.after.clear();
  for (const LasField& field : LasHeader(bare.around(0).first).fields) {
    if (field.name.starts_with("byte ")) describe(las, fmt::format("byte_{}", field.offset), 1, 0);
  }
}

}  // namespace

void writeLas(PointTable table, const std::vector<TypedColumn>& added,
              const std::function<std::string(const std::string&)>& rename,
              const std::function<void(std::string_view)>& write) {
  const bool hasRecords = table.las && table.las->points.size() == table.points * table.las->recordBytes();
  LasParts las = hasRecords ? std::move(*table.las) : encode(table);
  std::vector<const TypedColumn*> extras;
  for (const TypedColumn& column : table.columns) {
    if (!hasRecords) extras.push_back(&column);
  }
  for (const TypedColumn& column : added) extras.push_back(&column);

  summarise(las, table.points);
  const std::string points = std::exchange(las.points, {});
  const std::size_t ownBytes = las.recordBytes();
  for (std::size_t at = 0; at < las.descriptors.size(); at += LasParts::kDescriptorBytes) {
    const std::string name = las.descriptors.substr(at + kNameAt, kNameBytes);
    setName(las.descriptors, at, rename(name.substr(0, name.find('\0'))));
  }
  describeTheRest(las);
  std::size_t recordBytes = ownBytes;
  for (const TypedColumn* column : extras) {
    constexpr std::array kTypes{UInt8, Int8, UInt16, Int16, UInt32, Int32, UInt64, Int64, Float32, Float64};
    describe(las, column->name, std::ranges::find(kTypes, column->type) - kTypes.begin() + 1, 0);
    recordBytes += sizeOf(column->type);
  }
  if (recordBytes > UINT16_MAX) throw Error("a point has more bytes than a LAS record can");
  storeAt<std::uint16_t>(las.header, 105, recordBytes);

  auto [chunk, tail] = las.around(table.points * recordBytes);
  for (std::size_t i = 0; i < table.points; ++i) {
    chunk.append(points, i * ownBytes, ownBytes);
    for (const TypedColumn* column : extras) chunk += column->bytesAt(i);
    if (chunk.size() < 1U << 20U) continue;
    write(chunk);
    chunk.clear();
  }
  write(chunk + tail);
}

}  // namespace voxelscope
