#include "tests/support/e57_file.hpp"

#include "tests/support/e57_checksums.hpp"
#include "tests/support/files.hpp"

#include <fmt/core.h>

#include <numbers>

namespace voxelscope::test {
namespace {

constexpr std::size_t kPayload = 1020;

std::uint64_t physical(std::size_t logical) {
  return logical + 4 * (logical / kPayload);
}

std::string streamOf(const E57Column& column) {
  if (column.bits == 0)
    return {reinterpret_cast<const char*>(column.values.data()), 8 * column.values.size()};
  std::vector<std::uint8_t> bytes((column.values.size() * column.bits + 7) / 8);
  for (std::size_t bit = 0; bit < column.values.size() * column.bits; ++bit) {
    const auto value = static_cast<std::uint64_t>(column.values[bit / column.bits]);
    bytes[bit / 8] |= (value >> bit % column.bits & 1U) << bit % 8;
  }
  return {bytes.begin(), bytes.end()};
}

/// Each takes an odd number of bytes from every stream, so that values straddle them.
std::string packetsOf(const E57Scan& scan) {
  constexpr std::size_t kSlice = 1001;
  std::vector<std::string> streams;
  std::ranges::transform(scan.columns, std::back_inserter(streams), streamOf);
  std::string packets;
  while (!std::ranges::all_of(streams, &std::string::empty)) {
    std::string body = bytesOf(static_cast<std::uint16_t>(streams.size()));
    for (const std::string& stream : streams)
      body += bytesOf(static_cast<std::uint16_t>(std::min(kSlice, stream.size())));
    for (std::string& stream : streams) {
      body += stream.substr(0, kSlice);
      stream.erase(0, kSlice);
    }
    body.resize((body.size() + 3) / 4 * 4);
    packets += bytesOf(std::uint8_t{1}, std::uint8_t{0}, static_cast<std::uint16_t>(body.size() + 3)) + body;
  }
  return packets;
}

std::string xmlOf(const E57Scan& scan, std::uint64_t section) {
  const auto number = [](const char* name, double value) {
    return fmt::format(R"(<{0} type="Float">{1}</{0}>)", name, value);
  };
  std::string prototype;
  for (const E57Column& column : scan.columns)
    prototype += column.bits == 0 ? fmt::format(R"(<{} type="Float"/>)", column.name)
                                  : fmt::format(R"(<{} type="Integer" minimum="0" maximum="{}"/>)",
                                                column.name, (1U << column.bits) - 1);
  const double half = scan.yawDegrees * std::numbers::pi / 360;
  const Vec3d at = scan.translation;
  return fmt::format(
      R"(<vectorChild type="Structure"><pose type="Structure"><rotation type="Structure">{}</rotation>)"
      R"(<translation type="Structure">{}</translation></pose>)"
      R"(<points type="CompressedVector" fileOffset="{}" recordCount="{}">)"
      R"(<prototype type="Structure">{}</prototype></points></vectorChild>)",
      number("w", std::cos(half)) + number("x", 0) + number("y", 0) + number("z", std::sin(half)),
      number("x", at.x) + number("y", at.y) + number("z", at.z), section, scan.columns[0].values.size(),
      prototype);
}

}  // namespace

std::vector<E57Column> e57Triple(const std::string& stem, const std::vector<Vec3d>& values) {
  std::vector<E57Column> columns{{stem + "X", {}}, {stem + "Y", {}}, {stem + "Z", {}}};
  for (const Vec3d& value : values) {
    for (int axis = 0; axis < 3; ++axis) columns[axis].values.push_back(value[axis]);
  }
  return columns;
}

std::string e57File(const std::vector<E57Scan>& scans) {
  constexpr std::size_t kHeaderBytes = 48;
  constexpr std::size_t kSectionHeadBytes = 32;
  std::string content(kHeaderBytes, '\0');
  std::string xml = R"(<?xml version="1.0"?><e57Root type="Structure"><data3D type="Vector">)";
  for (const E57Scan& scan : scans) {
    xml += xmlOf(scan, physical(content.size()));
    const std::string packets = packetsOf(scan);
    content += bytesOf<std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t>(
                   1, kSectionHeadBytes + packets.size(), physical(content.size() + kSectionHeadBytes), 0) +
               packets;
  }
  xml += "</data3D></e57Root>";
  const std::uint64_t pages = (content.size() + xml.size()) / kPayload + 1;
  content.replace(
      0, kHeaderBytes,
      "ASTM-E57" + bytesOf(1U, 0U, pages * 1024, physical(content.size()), xml.size(), std::uint64_t{1024}));
  content += xml;

  std::string file;
  for (std::uint64_t page = 0; page < pages; ++page) {
    file += content.substr(page * kPayload, kPayload);
    file.resize((page + 1) * 1024);
  }
  return withE57Checksums(file);
}

}  // namespace voxelscope::test
