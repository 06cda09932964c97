#pragma once

#include "core/base/descriptor.hpp"

#include <cstdint>
#include <memory>
#include <string>

namespace voxelscope {

/// A stretch of a file or of memory, from which pieces are read on demand. Unlike a MappedFile, it costs no
/// memory however much of the file has been read. Its errors give the cause; the caller adds the name.
class ByteSource {
public:
  ByteSource() = default;
  static ByteSource ofFile(const std::string& path);
  static ByteSource ofBytes(std::string bytes);

  std::uint64_t size() const { return m_size; }
  bool holds(std::uint64_t offset, std::uint64_t count) const {
    return offset <= m_size && count <= m_size - offset;
  }

  /// These two throw Error unless it holds all that is asked for.
  std::string read(std::uint64_t offset, std::uint64_t count) const;
  ByteSource part(std::uint64_t offset, std::uint64_t count) const;
  /// Fewer bytes, or none, near the end.
  std::string readUpTo(std::uint64_t offset, std::uint64_t most) const;

private:
  std::shared_ptr<const Descriptor> m_file;
  std::shared_ptr<const std::string> m_bytes;
  std::uint64_t m_start = 0;
  std::uint64_t m_size = 0;
};

/// Up to so many of a file's first bytes. It is empty if the file cannot be read.
std::string startOfFile(const std::string& path, std::size_t most);

}  // namespace voxelscope
