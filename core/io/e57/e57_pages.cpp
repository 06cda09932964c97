#include "core/io/e57/e57_pages.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/scalar_type.hpp"

#include <boost/crc.hpp>
#include <fmt/core.h>

namespace voxelscope {
namespace {

constexpr std::size_t kHeaderBytes = 48;
constexpr std::uint64_t kPage = 1024;
constexpr std::uint64_t kPayload = 1020;

using Crc32c = boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true>;

}  // namespace

E57Pages::E57Pages(std::string_view bytes, const Task& task) : m_bytes(bytes) {
  if (!bytes.starts_with("ASTM-E57") || bytes.size() < kHeaderBytes)
    throw Error("it does not start as an E57 file must");
  const std::uint64_t length = headerField(16);
  if (length > bytes.size())
    throw Error(fmt::format("the file is truncated: it holds {} of {}", formatCount(bytes.size()),
                            formatCount(length, "byte")));
  if (headerField(40) != kPage || length % kPage != 0 || length == 0)
    throw Error("its header is damaged: an E57 file is made of pages of 1,024 bytes");
  m_bytes = bytes.substr(0, length);

  parallelForItems(
      length / kPage,
      [&](std::size_t page) {
        task.throwIfCancelled();
        Crc32c checksum;
        checksum.process_bytes(&bytes[page * kPage], kPayload);
        if (checksum.checksum() !=
            loadScalar<std::uint32_t>(&bytes[page * kPage + kPayload], std::endian::big))
          throw Error("it is damaged: the checksum fails near byte " + formatCount(page * kPage));
      },
      1024);
}

std::uint64_t E57Pages::headerField(std::size_t offset) const {
  return loadScalar<std::uint64_t>(&m_bytes[offset], std::endian::little);
}

std::string E57Pages::index() const {
  return read(logical(headerField(24)), headerField(32));
}

std::uint64_t E57Pages::logical(std::uint64_t physical) const {
  return physical / kPage * kPayload + std::min(physical % kPage, kPayload);
}

void E57Pages::append(std::uint64_t logicalOffset, std::uint64_t count, std::string& to) const {
  if (logicalOffset > size() || count > size() - logicalOffset)
    throw Error("it is damaged: a part of it lies beyond its end");
  for (const std::uint64_t end = logicalOffset + count; logicalOffset < end;) {
    const std::uint64_t within = logicalOffset % kPayload;
    const std::uint64_t taken = std::min(end - logicalOffset, kPayload - within);
    to += m_bytes.substr(logicalOffset / kPayload * kPage + within, taken);
    logicalOffset += taken;
  }
}

std::string E57Pages::read(std::uint64_t logicalOffset, std::uint64_t count) const {
  std::string bytes;
  append(logicalOffset, count, bytes);
  return bytes;
}

}  // namespace voxelscope
