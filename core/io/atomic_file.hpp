#pragma once

#include "core/base/descriptor.hpp"
#include "core/base/leftovers.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  std::optional<Leftover> m_leftover;
  Descriptor m_file;
  bool m_nameless = false;
};

/// Throws UsageError if `output` is one of `inputs`, under any name.
void refuseToOverwrite(const std::optional<std::string>& output, const std::vector<std::string>& inputs);

/// Writes a whole file at once, through an AtomicFile.
void saveText(const std::string& path, std::string_view text);

}  // namespace voxelscope
