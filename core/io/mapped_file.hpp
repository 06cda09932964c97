#pragma once

#include "core/base/buffer.hpp"
#include "core/base/descriptor.hpp"
#include "core/io/guarded_mapping.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace voxelscope {

struct RegularFile {
  Descriptor descriptor;
  std::size_t size;
  std::int64_t modified;
};

/// For reading. Throws Error with the cause unless it is a regular file with something in it.
RegularFile openRegularFile(const std::string& path);

/// A whole file's bytes, read-only. They are mapped if the program called enableFileMapping(), and otherwise
/// copied, so a file that is cut short cannot crash either kind. Throws Error with the cause if it cannot be
/// read.
class MappedFile {
public:
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return m_bytes; }

  /// Returns `parse(bytes())`. If the file changed meanwhile, it throws Error saying so instead.
  template <class Parse>
  auto read(const Parse& parse) const {
    try {
      auto result = parse(bytes());
      requireUnchanged();
      return result;
    } catch (const std::exception&) {
      requireUnchanged();
      throw;
    }
  }

private:
  void requireUnchanged() const;

  RegularFile m_file;
  std::optional<GuardedMapping> m_mapping;
  Buffer<char> m_copy;
  std::string_view m_bytes;
};

}  // namespace voxelscope
