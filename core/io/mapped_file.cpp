#include "core/io/mapped_file.hpp"

#include "core/base/error.hpp"
#include "core/base/memory.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

namespace voxelscope {
namespace {

constexpr const char* kChanged =
    "it changed or went away while it was being read; open it again once it is complete";

Buffer<char> copyOf(const Descriptor& file, std::size_t size) {
  requireMemory(static_cast<double>(size), "reading it");
  Buffer<char> bytes(size);
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = read(file.get(), &bytes[done], size - done);
    if (count == 0) throw Error(kChanged);
    if (count < 0 && errno != EINTR) throw Error("cannot read it: " + systemReason());
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return bytes;
}

std::int64_t modifiedAt(const struct stat& status) {
  return status.st_mtim.tv_sec % 1'000'000'000 * 1'000'000'000 + status.st_mtim.tv_nsec;
}

}  // namespace

RegularFile openRegularFile(const std::string& path) {
  // O_NONBLOCK: opening a pipe that has no writer would otherwise wait for ever.
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file.valid() || fstat(file.get(), &status) != 0) throw Error("cannot open it: " + systemReason());
  if (S_ISDIR(status.st_mode)) throw Error("it is a folder, not a file");
  if (!S_ISREG(status.st_mode)) throw Error("it is a pipe or a device, not a regular file");
  if (status.st_size == 0) throw Error("the file is empty");
  return {std::move(file), static_cast<std::size_t>(status.st_size), modifiedAt(status)};
}

MappedFile::MappedFile(const std::string& path) : m_file(openRegularFile(path)) {
  if (fileMappingEnabled()) {
    m_bytes = m_mapping.emplace(m_file.descriptor.get(), m_file.size).bytes();
  } else {
    m_copy = copyOf(m_file.descriptor, m_file.size);
    m_bytes = {m_copy.data(), m_file.size};
  }
}

void MappedFile::requireUnchanged() const {
  struct stat status {};
  if ((m_mapping && m_mapping->lost()) || fstat(m_file.descriptor.get(), &status) != 0 ||
      std::cmp_not_equal(status.st_size, m_bytes.size()) || modifiedAt(status) != m_file.modified)
    throw Error(kChanged);
}

}  // namespace voxelscope
