#include "core/io/recording/message_reader.hpp"

namespace voxelscope {
namespace {

constexpr const char* kShort = "a message is shorter than its type calls for";

ByteCursor bodyOf(const Message& message) {
  ByteCursor cursor(message.bytes, kShort);
  if (!message.cdr) return cursor;
  // The second byte is 0 or 1 for plain CDR and 6 or 7 for its second version. The odd ones are
  // little-endian.
  const std::string_view preamble = cursor.take(4);
  const auto form = static_cast<std::uint8_t>(preamble[1]);
  if (preamble[0] != 0 || (form / 2 != 0 && form / 2 != 3))
    throw Error("a message is damaged, or in a form of CDR that ROS 2 does not record");
  return {cursor.rest(), kShort, form % 2 == 1 ? std::endian::little : std::endian::big};
}

}  // namespace

MessageReader::MessageReader(const Message& message)
    : m_cdr(message.cdr), m_cursor(bodyOf(message)), m_size(m_cursor.rest().size()) {
  if (m_cdr) m_widestAlignment = message.bytes[1] < 2 ? 8 : 4;
}

void MessageReader::align(std::size_t size) {
  const std::size_t alignment = std::min(size, m_widestAlignment);
  m_cursor.take((alignment - (m_size - m_cursor.rest().size()) % alignment) % alignment);
}

std::string MessageReader::text() {
  const std::string_view stored = bytes();
  return std::string(stored.substr(0, stored.find('\0')));
}

std::string MessageReader::frameName() {
  const std::string name = text();
  return name.substr(name.starts_with('/') ? 1 : 0);
}

std::vector<double> MessageReader::doubles(std::size_t count) {
  std::vector<double> values;
  while (values.size() < count) values.push_back(get<double>());
  return values;
}

MessageHeader MessageReader::header() {
  if (!m_cdr) get<std::uint32_t>();  // ROS 1 numbers its messages.
  const Nanoseconds seconds = get<std::uint32_t>();
  return {seconds * 1'000'000'000 + get<std::uint32_t>(), frameName()};
}

}  // namespace voxelscope
