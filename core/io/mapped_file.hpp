#pragma once

#include <string>
#include <string_view>

namespace voxelscope {

/// A whole file's bytes, read-only. Throws Error with the cause if it cannot be read.
class MappedFile {
public:
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(m_data), m_size}; }

private:
  void* m_data = nullptr;
  std::size_t m_size = 0;
};

}  // namespace voxelscope
