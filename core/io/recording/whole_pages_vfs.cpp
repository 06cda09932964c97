#include "core/io/recording/whole_pages_vfs.hpp"

#include <sqlite3.h>

#include <array>
#include <mutex>

namespace voxelscope {
namespace {

sqlite3_vfs* systemVfs() {
  static sqlite3_vfs* const vfs = sqlite3_vfs_find(nullptr);
  return vfs;
}

/// The system's methods for a database file, and ours. Both are set as the first database is opened.
const sqlite3_io_methods* systemMethods = nullptr;
sqlite3_io_methods ownMethods{};

int sizeInWholePages(sqlite3_file* file, sqlite3_int64* size) {
  constexpr int kPageSizeOffset = 16;
  const int status = systemMethods->xFileSize(file, size);
  std::array<unsigned char, 2> field{};
  if (status != SQLITE_OK || systemMethods->xRead(file, field.data(), 2, kPageSizeOffset) != SQLITE_OK)
    return status;
  const int stated = field[0] * 256 + field[1];
  const int page = stated == 1 ? 65536 : stated;
  if (page > 0 && *size > page) *size -= *size % page;
  return SQLITE_OK;
}

int openFile(sqlite3_vfs*, const char* name, sqlite3_file* file, int flags, int* outFlags) {
  const int status = systemVfs()->xOpen(systemVfs(), name, file, flags, outFlags);
  if (status != SQLITE_OK || (flags & SQLITE_OPEN_MAIN_DB) == 0) return status;
  static std::once_flag once;
  std::call_once(once, [file] {
    systemMethods = file->pMethods;
    ownMethods = *systemMethods;
    ownMethods.xFileSize = sizeInWholePages;
  });
  if (file->pMethods == systemMethods) file->pMethods = &ownMethods;
  return status;
}

}  // namespace

const char* wholePagesVfs() {
  static sqlite3_vfs vfs = *systemVfs();
  static std::once_flag once;
  std::call_once(once, [] {
    vfs.zName = "voxelscope-whole-pages";
    vfs.xOpen = openFile;
    sqlite3_vfs_register(&vfs, 0);
  });
  return vfs.zName;
}

}  // namespace voxelscope
