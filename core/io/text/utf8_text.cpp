#include "core/io/text/utf8_text.hpp"

#include "core/base/error.hpp"
#include "core/base/memory.hpp"

#include <iconv.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <memory>

namespace voxelscope {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kMark = "\xEF\xBB\xBF";

const char* wideEncodingOf(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  const auto zerosAt = [bytes](std::size_t parity) {
    constexpr std::size_t kTried = 8;
    for (std::size_t i = 0; i < kTried; ++i) {
      if (i >= bytes.size() || (bytes[i] == 0) != (i % 2 == parity)) return false;
    }
    return true;
  };
  return zerosAt(1) ? "UTF-16LE" : (zerosAt(0) ? "UTF-16BE" : nullptr);
}

std::string narrowed(std::string_view bytes, const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (std::bit_cast<std::intptr_t>(opened) == -1)
    throw Error("this system cannot convert " + encoding + "; save the file as UTF-8");
  const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, iconv_close);
  requireMemory(1.5 * static_cast<double>(bytes.size()), "converting it from " + encoding);
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  if (iconv(converter.get(), &from, &unread, &to, &room) == static_cast<std::size_t>(-1))
    throw Error(errno == EINVAL
                    ? "the file is truncated: it ends within a character"
                    : "its " + encoding + " is damaged at byte " + std::to_string(bytes.size() - unread));
  text.resize(text.size() - room);
  if (text.starts_with(kMark)) text.erase(0, kMark.size());
  return text;
}

}  // namespace

bool isWideText(std::string_view bytes) {
  return wideEncodingOf(bytes) != nullptr;
}

Utf8Text::Utf8Text(std::string_view bytes)
    : m_given(bytes.substr(bytes.starts_with(kMark) ? kMark.size() : 0)) {
  if (const char* encoding = wideEncodingOf(bytes)) m_converted = narrowed(bytes, encoding);
  // Excel for the Mac ends lines with a carriage return alone.
  constexpr std::size_t kFewLines = 4096;
  const std::string_view start = view().substr(0, kFewLines);
  if (std::ranges::count(start, '\r') <= 2 * std::ranges::count(start, '\n')) return;
  if (!m_converted) m_converted = m_given;
  std::ranges::replace(*m_converted, '\r', '\n');
}

}  // namespace voxelscope
