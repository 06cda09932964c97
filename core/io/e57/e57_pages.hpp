#pragma once

#include "core/base/task.hpp"

#include <cstdint>
#include <string>

namespace voxelscope {

/// An E57 file is cut into pages that each end in a checksum. A physical offset counts those checksums, and
/// a logical one does not. This refers to the file's bytes, and throws Error with the cause.
class E57Pages {
public:
  /// Checks the header and every page.
  E57Pages(std::string_view bytes, const Task& task);

  /// The XML that describes the scans.
  std::string index() const;

  std::uint64_t logical(std::uint64_t physical) const;
  std::uint64_t size() const { return logical(m_bytes.size()); }
  void append(std::uint64_t logicalOffset, std::uint64_t count, std::string& to) const;
  std::string read(std::uint64_t logicalOffset, std::uint64_t count) const;

private:
  std::uint64_t headerField(std::size_t offset) const;

  std::string_view m_bytes;
};

}  // namespace voxelscope
