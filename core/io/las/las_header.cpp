#include "core/io/las/las_header.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

using enum ScalarType;

template <class T>
T at(std::string_view bytes, std::size_t offset) {
  if (offset + sizeof(T) > bytes.size()) throw Error("the file is truncated within its header");
  return loadScalar<T>(&bytes[offset], std::endian::little);
}

std::string textAt(std::string_view bytes, std::size_t offset, std::size_t size) {
  const std::string_view text = bytes.substr(offset, size);
  return std::string(trimmed(text.substr(0, text.find('\0'))));
}

std::vector<LasField> commonFields(const LasHeader& header) {
  if (header.pointFormat >= 6)
    return {{"intensity", 12, UInt16},
            {"return_number", 14, UInt8, 4},
            {"number_of_returns", 14, UInt8, 4, 4},
            {"synthetic", 15, UInt8, 1},
            {"key_point", 15, UInt8, 1, 1},
            {"withheld", 15, UInt8, 1, 2},
            {"overlap", 15, UInt8, 1, 3},
            {"scanner_channel", 15, UInt8, 2, 4},
            {"scan_direction", 15, UInt8, 1, 6},
            {"edge_of_flight_line", 15, UInt8, 1, 7},
            {"classification", 16, UInt8},
            {"user_data", 17, UInt8},
            {"scan_angle", 18, Int16, 0, 0, 0.006},
            {"point_source_id", 20, UInt16}};
  std::vector<LasField> fields{{"intensity", 12, UInt16},
                               {"return_number", 14, UInt8, 3},
                               {"number_of_returns", 14, UInt8, 3, 3},
                               {"scan_direction", 14, UInt8, 1, 6},
                               {"edge_of_flight_line", 14, UInt8, 1, 7},
                               {"classification", 15, UInt8, header.minorVersion == 0 ? 8U : 5U},
                               {"scan_angle", 16, Int8},
                               {"user_data", 17, UInt8},
                               {"point_source_id", 18, UInt16}};
  if (header.minorVersion > 0)
    fields.insert(
        fields.end(),
        {{"synthetic", 15, UInt8, 1, 5}, {"key_point", 15, UInt8, 1, 6}, {"withheld", 15, UInt8, 1, 7}});
  return fields;
}

/// Returns the size of the format's own part of a record.
std::size_t addStandardFields(LasHeader& header) {
  const int format = header.pointFormat;
  header.fields = commonFields(header);
  std::size_t offset = format >= 6 ? 22 : 20;
  const auto add = [&](std::initializer_list<int> formats, std::initializer_list<const char*> names,
                       ScalarType type) {
    if (std::ranges::count(formats, format) == 0) return;
    for (const char* name : names)
      header.fields.push_back({name, std::exchange(offset, offset + sizeOf(type)), type});
  };
  add({1, 3, 4, 5, 6, 7, 8, 9, 10}, {"gps_time"}, Float64);
  add({2, 3, 5, 7, 8, 10}, {"red", "green", "blue"}, UInt16);
  add({8, 10}, {"near_infrared"}, UInt16);
  const auto withWaves = {4, 5, 9, 10};
  add(withWaves, {"wave_descriptor"}, UInt8);
  add(withWaves, {"wave_offset"}, UInt64);
  add(withWaves, {"wave_size"}, UInt32);
  add(withWaves, {"wave_location", "wave_dx", "wave_dy", "wave_dz"}, Float32);
  return offset;
}

/// Moves `offset` past the fields that the record describes.
void addExtraFields(std::string_view record, std::size_t& offset, LasHeader& header) {
  constexpr std::size_t kEntryBytes = 192;
  constexpr std::array kTypes{UInt8, Int8, UInt16, Int16, UInt32, Int32, UInt64, Int64, Float32, Float64};
  for (; record.size() >= kEntryBytes && offset <= header.recordBytes; record.remove_prefix(kEntryBytes)) {
    const unsigned code = at<std::uint8_t>(record, 2);
    const unsigned options = at<std::uint8_t>(record, 3);
    const std::string name = textAt(record, 4, 32);
    if (code > 30)
      throw Error(fmt::format("its extra field {} has the unknown type {}", inQuotes(name), code));
    // Type 0 is so many plain bytes, and the types from 11 on are pairs and triples.
    const std::size_t count = code == 0 ? options : (code + 9) / 10;
    for (std::size_t k = 0; k < count; ++k) {
      LasField field{count == 1 ? name : fmt::format("{}[{}]", name, k), offset,
                     code == 0 ? UInt8 : kTypes.at((code - 1) % 10)};
      const auto has = [&](unsigned bit) { return code != 0 && (options >> bit & 1U) != 0; };
      const ScalarType widest = field.type >= Float32 ? Float64 : (code % 2 == 1 ? UInt64 : Int64);
      if (has(0)) field.missing = loadScalar(&record[40 + 8 * k], widest, std::endian::little);
      if (has(3)) field.scale = at<double>(record, 112 + 8 * k);
      if (has(4)) field.shift = at<double>(record, 136 + 8 * k);
      offset += sizeOf(field.type);
      if (offset <= header.recordBytes) header.extraFields.push_back(field);
    }
  }
}

/// `LengthType` tells the records before the points from those after them.
template <class LengthType>
void readRecords(std::string_view bytes, std::size_t count, std::size_t& extraOffset, LasHeader& header) {
  constexpr std::size_t kHeadBytes = 52 + sizeof(LengthType);
  for (std::size_t i = 0; i < count; ++i) {
    // Some writers count a record too many before the points, which loses nothing.
    if (sizeof(LengthType) == 2 && bytes.size() < kHeadBytes) return;
    if (bytes.size() < kHeadBytes || at<LengthType>(bytes, 20) > bytes.size() - kHeadBytes)
      throw Error(
          fmt::format("the file is truncated or damaged: record {} of its {} does not fit", i + 1, count));
    const std::string owner = textAt(bytes, 2, 16);
    const unsigned id = at<std::uint16_t>(bytes, 18);
    const std::string_view record = bytes.substr(kHeadBytes, at<LengthType>(bytes, 20));
    if (owner == "LASF_Spec" && id == 4) addExtraFields(record, extraOffset, header);
    if (owner == "LASF_Projection" && id == 34735) header.system.geoKeys = record;
    if (owner == "LASF_Projection" && id == 34736) header.system.geoDoubles = record;
    if (id == 2112 && (owner == "LASF_Projection" || (owner == "liblas" && header.system.wkt.empty())))
      header.system.wkt = record;
    bytes.remove_prefix(kHeadBytes + record.size());
  }
}

void readFrame(std::string_view bytes, LasHeader& header) {
  for (int axis = 0; axis < 3; ++axis) {
    header.scale[axis] = at<double>(bytes, 131 + 8 * axis);
    header.offset[axis] = at<double>(bytes, 155 + 8 * axis);
    header.bounds.max[axis] = at<double>(bytes, 179 + 16 * axis);
    header.bounds.min[axis] = at<double>(bytes, 187 + 16 * axis);
    if (!std::isfinite(header.scale[axis] + header.offset[axis]) ||
        (header.scale[axis] == 0 && header.points > 0))
      throw Error(fmt::format("its {} has a scale of {} and an offset of {}", "xyz"[axis], header.scale[axis],
                              header.offset[axis]));
  }
}

}  // namespace

double LasField::valueIn(const char* record) const {
  if (bits > 0) return static_cast<unsigned char>(record[offset]) >> firstBit & ((1U << bits) - 1);
  const double stored = loadScalar(record + offset, type, std::endian::little);
  return stored == missing ? NAN : stored * scale + shift;
}

LasHeader::LasHeader(std::string_view bytes) : file(bytes) {
  if (!bytes.starts_with("LASF")) throw Error("it does not start with \"LASF\", as a LAS file must");
  minorVersion = at<std::uint8_t>(bytes, 25);
  if (at<std::uint8_t>(bytes, 24) != 1 || minorVersion > 4)
    throw Error(fmt::format("it is LAS {}.{}, and only 1.0 to 1.4 are read", at<std::uint8_t>(bytes, 24),
                            minorVersion));
  const std::size_t headerBytes = at<std::uint16_t>(bytes, 94);
  const std::size_t start = at<std::uint32_t>(bytes, 96);
  if (headerBytes < (minorVersion == 4 ? 375 : 227) || start < headerBytes)
    throw Error(fmt::format("its header is damaged: it claims {} bytes, with points from byte {}",
                            headerBytes, start));
  if (start > bytes.size()) throw Error("the file is truncated before its first point");
  compressed = at<std::uint8_t>(bytes, 104) >= 64;
  pointFormat = at<std::uint8_t>(bytes, 104) % 64;
  if (pointFormat > 10) throw Error(fmt::format("its point format is {}, and LAS has 0 to 10", pointFormat));
  recordBytes = at<std::uint16_t>(bytes, 105);
  const std::size_t legacy = at<std::uint32_t>(bytes, 107);
  points = minorVersion == 4 ? at<std::uint64_t>(bytes, 247) : 0;
  if (points != 0 && legacy != 0 && points != legacy)
    throw Error(fmt::format("the header contradicts itself: it counts {} points, and {}", formatCount(points),
                            formatCount(legacy)));
  points = std::max(points, legacy);
  readFrame(bytes, *this);

  std::size_t offsetInRecord = addStandardFields(*this);
  if (recordBytes < offsetInRecord)
    throw Error(fmt::format("its points have {} bytes, and format {} needs {}", recordBytes, pointFormat,
                            offsetInRecord));
  readRecords<std::uint16_t>(bytes.substr(headerBytes, start - headerBytes), at<std::uint32_t>(bytes, 100),
                             offsetInRecord, *this);
  const std::size_t laterRecords = minorVersion == 4 ? at<std::uint32_t>(bytes, 243) : 0;
  const std::size_t later = laterRecords > 0 ? at<std::uint64_t>(bytes, 235) : 0;
  const std::size_t waves = minorVersion >= 3 && headerBytes >= 235 ? at<std::uint64_t>(bytes, 227) : 0;
  data = bytes.substr(start,
                      std::min(later >= start ? later : SIZE_MAX, waves >= start ? waves : SIZE_MAX) - start);
  if (!compressed) requireData(points, recordBytes, data.size());
  readRecords<std::uint64_t>(bytes.substr(std::min(later, bytes.size())), laterRecords, offsetInRecord,
                             *this);
  for (; offsetInRecord < recordBytes; ++offsetInRecord)
    fields.push_back({fmt::format("byte {}", offsetInRecord), offsetInRecord, UInt8});
  constexpr unsigned kWktBit = 16;
  system.prefersWkt = (at<std::uint16_t>(bytes, 6) & kWktBit) != 0;
}

std::string LasHeader::outsideBounds(std::span<const Vec3d> positions) const {
  const Vec3d slack = highest(scale, -scale) * 2;
  const Box<double> allowed{bounds.min - slack, bounds.max + slack};
  const auto outside =
      std::ranges::count_if(positions, [&](Vec3d position) { return !allowed.contains(position); });
  return outside > 0 ? "outside the bounds in its header, which may be stale or damaged: " +
                           formatCount(outside, "point")
                     : "";
}

std::string LasHeader::description() const {
  return fmt::format("{} 1.{}, point format {}", compressed ? "LAZ" : "LAS", minorVersion, pointFormat);
}

}  // namespace voxelscope
