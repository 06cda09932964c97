#include "core/base/resources.hpp"

#include "core/base/child_process.hpp"

namespace voxelscope {

std::filesystem::path programFolder() {
  std::error_code unknown;
  return std::filesystem::read_symlink(ChildProcess::kThisProgram, unknown).parent_path();
}

std::filesystem::path resourceFolder() {
  return programFolder().parent_path() / "share" / "voxelscope";
}

std::filesystem::path userDataFolder() {
  const char* data = std::getenv("XDG_DATA_HOME");
  if (data != nullptr && *data == '/') return std::filesystem::path(data) / "voxelscope";
  const char* home = std::getenv("HOME");
  return std::filesystem::path(home != nullptr ? home : "/") / ".local" / "share" / "voxelscope";
}

}  // namespace voxelscope
