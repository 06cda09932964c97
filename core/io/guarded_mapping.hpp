#pragma once

#include <string_view>

namespace voxelscope {

/// Lets files be mapped instead of copied, which saves time and memory. Touching a page that a mapped file
/// has lost raises SIGBUS, so this installs a handler for the whole process. Only main() may call it.
void enableFileMapping();

bool fileMappingEnabled();

/// A file mapped read-only, which needs enableFileMapping(). If the file is cut short or its drive is pulled,
/// the bytes read as zeros.
class GuardedMapping {
public:
  /// Throws Error with the cause.
  GuardedMapping(int descriptor, std::size_t size);
  GuardedMapping(const GuardedMapping&) = delete;
  GuardedMapping& operator=(const GuardedMapping&) = delete;
  ~GuardedMapping();

  std::string_view bytes() const { return {m_start, m_size}; }
  /// Whether zeros have taken the file's place.
  bool lost() const;

private:
  char* m_start;
  std::size_t m_size;
  std::size_t m_guard = 0;
};

}  // namespace voxelscope
