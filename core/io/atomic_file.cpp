#include "core/io/atomic_file.hpp"

#include "core/base/error.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>
#include <random>

namespace voxelscope {

AtomicFile::AtomicFile(const std::string& path) : m_name(path) {
  std::error_code unresolved;
  std::filesystem::path target = std::filesystem::canonical(path, unresolved);  // Writes through a link.
  if (unresolved) target = path;
  m_target = target;

  struct stat old {};
  const bool replacing = stat(m_target.c_str(), &old) == 0;
  if (replacing && !S_ISREG(old.st_mode)) throw Error(m_name + ": cannot write it: it is not a regular file");
  if (replacing && access(m_target.c_str(), W_OK) != 0) fail();

  m_temporary = target.parent_path() / fmt::format(".voxelscope-{:08x}.part", std::random_device()());
  m_file = Descriptor(open(m_temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!m_file.valid()) fail();
  // Some file systems have no permissions; the data matters more.
  if (replacing) static_cast<void>(fchmod(m_file.get(), old.st_mode & 0777U));
}

AtomicFile::~AtomicFile() {
  if (!m_temporary.empty()) unlink(m_temporary.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(m_file.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void AtomicFile::commit() {
  if (fsync(m_file.get()) != 0 || rename(m_temporary.c_str(), m_target.c_str()) != 0) fail();
  m_temporary.clear();
}

void AtomicFile::fail() const {
  throw Error(m_name + ": cannot write it: " + systemReason());
}

void saveText(const std::string& path, std::string_view text) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace voxelscope
