#include "core/io/las/las_parts.hpp"

#include "core/base/error.hpp"

#include <cmath>

namespace voxelscope {
namespace {

constexpr std::size_t kOwnerAt = 2;
constexpr std::size_t kIdAt = 18;
constexpr std::size_t kLengthAt = 20;
constexpr unsigned kExtraBytesId = 4;
constexpr unsigned kWavesId = 65535;

bool isRecord(std::string_view record, std::string_view owner, unsigned id) {
  return record.substr(kOwnerAt).starts_with(owner) &&
         loadScalar<std::uint16_t>(&record[kIdAt], std::endian::little) == id;
}

/// Returns what is left after the records.
template <class Length>
std::string_view takeRecords(std::string_view bytes, std::size_t count, std::vector<std::string>& kept,
                             std::string& descriptors) {
  constexpr std::size_t kHead = 52 + sizeof(Length);
  for (; count > 0 && bytes.size() >= kHead; --count) {
    const auto length = std::min<std::size_t>(loadScalar<Length>(&bytes[kLengthAt], std::endian::little),
                                              bytes.size() - kHead);
    const std::string_view record = bytes.substr(0, kHead + length);
    bytes.remove_prefix(record.size());
    const std::string_view owner = record.substr(kOwnerAt);
    if (isRecord(record, "LASF_Spec", kExtraBytesId)) {
      descriptors += record.substr(kHead, length - length % LasParts::kDescriptorBytes);
    } else if (!owner.starts_with("laszip encoded") && !owner.starts_with("copc")) {
      kept.emplace_back(record);
    }
  }
  return bytes;
}

}  // namespace

LasParts::LasParts(std::string_view file)
    : header(file.substr(0, loadScalar<std::uint16_t>(&file[94], std::endian::little))) {
  header[104] = static_cast<char>(inHeader<std::uint8_t>(104) % 64);  // The bits above mark compression.
  const std::size_t start = inHeader<std::uint32_t>(96);
  gap = takeRecords<std::uint16_t>(file.substr(header.size(), start - header.size()),
                                   inHeader<std::uint32_t>(100), before, descriptors);
  // In LAS 1.3 the waveforms are the one record after the points.
  const bool counted = header[25] == 4 && inHeader<std::uint32_t>(243) > 0;
  const std::size_t later =
      header[25] >= 3 && header.size() >= 235 ? inHeader<std::uint64_t>(counted ? 235 : 227) : 0;
  if (later >= start && later < file.size())
    takeRecords<std::uint64_t>(file.substr(later), counted ? inHeader<std::uint32_t>(243) : 1, after,
                               descriptors);

  // PDAL looks for the names of extra bytes in LAS 1.4 alone, which allows every older point format too.
  if (header[25] < 4) header.resize(227);
  header.resize(kHeaderBytes, '\0');
  header[25] = 4;
  storeAt<std::uint16_t>(header, 94, kHeaderBytes);
}

bool LasParts::append(const LasParts& other) {
  const auto same = [&](std::size_t offset, std::size_t size) {
    return header.compare(offset, size, other.header, offset, size) == 0;
  };
  // The point format with the record's size, and the scales.
  if (points.empty() || !same(104, 3) || !same(131, 24) || descriptors != other.descriptors) return false;
  std::string moved = other.points;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double steps = (other.inHeader<double>(155 + 8 * axis) - inHeader<double>(155 + 8 * axis)) /
                         inHeader<double>(131 + 8 * axis);
    if (std::abs(steps - std::round(steps)) > 1e-3) return false;
    for (std::size_t at = 4 * axis; at < moved.size(); at += recordBytes()) {
      const double value = loadScalar<std::int32_t>(&moved[at], std::endian::little) + std::round(steps);
      if (std::abs(value) > INT32_MAX) return false;
      storeAt(moved, at, static_cast<std::int32_t>(value));
    }
  }
  points += moved;
  return true;
}

std::pair<std::string, std::string> LasParts::around(std::size_t pointBytes) const {
  if (descriptors.size() > UINT16_MAX) throw Error("LAS cannot describe more than 341 extra fields");
  std::string head = header;
  for (const std::string& record : before) head += record;
  std::string extra(54, '\0');
  extra.replace(kOwnerAt, 9, "LASF_Spec");
  storeAt<std::uint16_t>(extra, kIdAt, kExtraBytesId);
  storeAt<std::uint16_t>(extra, kLengthAt, descriptors.size());
  head += extra + descriptors + gap;
  storeAt<std::uint32_t>(head, 96, head.size());
  storeAt<std::uint32_t>(head, 100, before.size() + 1);

  std::string tail;
  const std::size_t end = head.size() + pointBytes;
  storeAt<std::uint64_t>(head, 227, 0);
  for (const std::string& record : after) {
    if (isRecord(record, "LASF_Spec", kWavesId)) storeAt<std::uint64_t>(head, 227, end + tail.size());
    tail += record;
  }
  storeAt<std::uint64_t>(head, 235, after.empty() ? 0 : end);
  storeAt<std::uint32_t>(head, 243, after.size());
  return {head, tail};
}

}  // namespace voxelscope
