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

}  // namespace voxelscope
