#pragma once

#include "core/base/descriptor.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace voxelscope {

/// A whole file's bytes, read-only. Throws Error with the cause if it cannot be read. Bytes that vanish while
/// it is open, as when the file is cut short or its drive is pulled, read as zeros.
class MappedFile {
public:
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(m_data), m_size}; }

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

  Descriptor m_file;
  void* m_data = nullptr;
  std::size_t m_size = 0;
  std::int64_t m_modified = 0;
  std::size_t m_guard = 0;
};

}  // namespace voxelscope
