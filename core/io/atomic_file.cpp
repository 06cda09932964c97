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
  m_leftover.emplace(m_temporary);
  // With no name until it is whole, it leaves nothing behind if the program is killed. Naming it needs /proc.
  const std::filesystem::path folder = target.has_parent_path() ? target.parent_path() : ".";
  if (access("/proc/self/fd", X_OK) == 0)
    m_file = Descriptor(open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
  m_nameless = m_file.valid();
  if (!m_nameless)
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
  if (fsync(m_file.get()) != 0) fail();
  const std::string self = fmt::format("/proc/self/fd/{}", m_file.get());
  if (m_nameless && linkat(AT_FDCWD, self.c_str(), AT_FDCWD, m_temporary.c_str(), AT_SYMLINK_FOLLOW) != 0)
    fail();
  if (rename(m_temporary.c_str(), m_target.c_str()) != 0) fail();
  m_temporary.clear();
}

void AtomicFile::fail() const {
  throw Error(m_name + ": cannot write it: " + systemReason());
}

void refuseToOverwrite(const std::optional<std::string>& output, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    std::error_code missing;
    if (output && std::filesystem::equivalent(input, *output, missing))
      throw UsageError(input + ": an output would overwrite this input");
  }
}

void saveText(const std::string& path, std::string_view text) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace voxelscope
