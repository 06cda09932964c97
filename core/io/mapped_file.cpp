#include "core/io/mapped_file.hpp"

#include "core/base/descriptor.hpp"
#include "core/base/error.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace voxelscope {

MappedFile::MappedFile(const std::string& path) {
  // O_NONBLOCK: opening a pipe that has no writer would otherwise wait for ever.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file.valid() || fstat(file.get(), &status) != 0) throw Error("cannot open it: " + systemReason());
  if (S_ISDIR(status.st_mode)) throw Error("it is a folder, not a file");
  if (!S_ISREG(status.st_mode)) throw Error("it is a pipe or a device, not a regular file");
  if (status.st_size == 0) throw Error("the file is empty");
  m_size = static_cast<std::size_t>(status.st_size);
  m_data = mmap(nullptr, m_size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (m_data == MAP_FAILED) throw Error("cannot read it: " + systemReason());
}

MappedFile::~MappedFile() {
  munmap(m_data, m_size);
}

}  // namespace voxelscope
