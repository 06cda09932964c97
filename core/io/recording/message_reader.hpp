#pragma once

#include "core/io/byte_cursor.hpp"
#include "core/io/recording/recording.hpp"

namespace voxelscope {

struct MessageHeader {
  Nanoseconds stamp = 0;
  /// Without the slash that ROS 1 allowed at its start.
  std::string frame;
};

/// Takes a message's fields in order, from ROS 1's serialisation or from CDR. The two differ only in padding,
/// byte order and a zero after text, so one reader serves both and copies nothing. It refers to the message,
/// and throws Error where that is too short.
class MessageReader {
public:
  explicit MessageReader(const Message& message);

  template <class T>
  T get() {
    align(sizeof(T));
    return m_cursor.get<T>();
  }
  /// An array of bytes of any length.
  std::string_view bytes() { return take(get<std::uint32_t>()); }
  std::string_view take(std::uint64_t count) { return m_cursor.take(count); }
  std::string text();
  std::string frameName();
  std::vector<double> doubles(std::size_t count);
  MessageHeader header();

  bool cdr() const { return m_cdr; }
  std::endian order() const { return m_cursor.order(); }

private:
  void align(std::size_t size);

  bool m_cdr;
  std::size_t m_widestAlignment = 1;
  ByteCursor m_cursor;
  /// Of what follows CDR's four bytes of preamble, from where alignment counts.
  std::size_t m_size;
};

/// For every kind of message but transforms.
inline MessageHeader headerOf(const Message& message) {
  return MessageReader(message).header();
}

}  // namespace voxelscope
