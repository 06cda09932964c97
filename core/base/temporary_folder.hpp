#pragma once

#include "core/base/error.hpp"
#include "core/base/leftovers.hpp"

#include <cstdlib>
#include <filesystem>
#include <optional>

namespace voxelscope {

/// A folder under $TMPDIR. It is removed with its contents, also when a signal ends the program.
class TemporaryFolder {
public:
  TemporaryFolder() {
    std::string pattern =
        std::filesystem::absolute(std::filesystem::temp_directory_path()) / "voxelscope-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make a temporary folder: " + systemReason());
    m_path = pattern;
    m_leftover.emplace(pattern);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
  }

  std::string operator/(const std::string& name) const { return m_path / name; }

private:
  std::filesystem::path m_path;
  std::optional<Leftover> m_leftover;
};

}  // namespace voxelscope
