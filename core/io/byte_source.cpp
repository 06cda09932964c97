#include "core/io/byte_source.hpp"

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/io/mapped_file.hpp"

#include <algorithm>
#include <cerrno>

namespace voxelscope {

ByteSource ByteSource::ofFile(const std::string& path) {
  ByteSource source;
  RegularFile file = openRegularFile(path);
  source.m_size = file.size;
  source.m_file = std::make_shared<const Descriptor>(std::move(file.descriptor));
  return source;
}

ByteSource ByteSource::ofBytes(std::string bytes) {
  ByteSource source;
  source.m_size = bytes.size();
  source.m_bytes = std::make_shared<const std::string>(std::move(bytes));
  return source;
}

ByteSource ByteSource::part(std::uint64_t offset, std::uint64_t count) const {
  if (!holds(offset, count)) throw Error("it is truncated or damaged: a record reaches past its end");
  ByteSource narrower = *this;
  narrower.m_start += offset;
  narrower.m_size = count;
  return narrower;
}

std::string ByteSource::read(std::uint64_t offset, std::uint64_t count) const {
  constexpr std::uint64_t kWorthChecking = 1U << 26U;
  const std::uint64_t start = part(offset, count).m_start;
  if (m_bytes) return m_bytes->substr(start, count);
  if (count > kWorthChecking) requireMemory(static_cast<double>(count), "one of its records");
  std::string bytes(count, '\0');
  for (std::size_t done = 0; done < count;) {
    const ssize_t got = pread(m_file->get(), &bytes[done], count - done, static_cast<off_t>(start + done));
    if (got == 0) throw Error("it has become shorter since it was opened; open it again");
    if (got < 0 && errno != EINTR) throw Error("cannot read it: " + systemReason());
    if (got > 0) done += static_cast<std::size_t>(got);
  }
  return bytes;
}

std::string ByteSource::readUpTo(std::uint64_t offset, std::uint64_t most) const {
  return offset < m_size ? read(offset, std::min(most, m_size - offset)) : std::string();
}

std::string startOfFile(const std::string& path, std::size_t most) {
  try {
    return ByteSource::ofFile(path).readUpTo(0, most);
  } catch (const Error&) {
    return {};  // Whoever goes on to read the file gives the reason.
  }
}

}  // namespace voxelscope
