#pragma once

#include "core/io/scalar_type.hpp"

#include <string>
#include <vector>

namespace voxelscope {

/// A LAS file taken apart, so that it can be put together again as LAS 1.4 with more in each point.
struct LasParts {
  static constexpr std::uint16_t kHeaderBytes = 375;
  /// What an extra-bytes record says of one field.
  static constexpr std::size_t kDescriptorBytes = 192;

  /// `file` must have a header that LasHeader accepts. It takes no points.
  explicit LasParts(std::string_view file);

  template <class T>
  T inHeader(std::size_t offset) const {
    return loadScalar<T>(&header[offset], std::endian::little);
  }
  std::size_t recordBytes() const { return inHeader<std::uint16_t>(105); }

  /// Returns false, and changes nothing, unless the other's points can be records of this file.
  bool append(const LasParts& other);

  /// All that goes before the points, and all that goes after them, for so many bytes of points.
  std::pair<std::string, std::string> around(std::size_t pointBytes) const;

  std::string header;
  /// Whole records with their heads, before and after the points. Those of compression and of extra bytes are
  /// left out.
  std::vector<std::string> before, after;
  /// What lies between the records and the points.
  std::string gap;
  std::string descriptors;
  /// It is empty where several files' records did not match, and the columns then stand for them.
  std::string points;
};

/// LAS is little-endian, as every machine that Voxelscope runs on is.
template <class T>
void storeAt(std::string& bytes, std::size_t offset, T value) {
  static_assert(std::endian::native == std::endian::little);
  std::memcpy(&bytes.at(offset + sizeof value - 1) - (sizeof value - 1), &value, sizeof value);
}

}  // namespace voxelscope
