#pragma once

#include "core/base/descriptor.hpp"

#include <string>
#include <string_view>

namespace voxelscope {

/// Writes beside the target and renames on commit(), so that a failure leaves the old file whole.
/// Throws Error naming the file and the cause.
class AtomicFile {
public:
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

private:
  [[noreturn]] void fail() const;

  std::string m_name;
  std::string m_target;
  std::string m_temporary;
  Descriptor m_file;
  bool m_nameless = false;
};

/// All of a file at once.
void saveText(const std::string& path, std::string_view text);

}  // namespace voxelscope
