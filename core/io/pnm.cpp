// The Netpbm part of image.hpp: PPM and PGM, as text or as bytes.

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/image.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

constexpr const char* kTruncated = "the PPM or PGM is truncated or damaged";
constexpr std::string_view kBlanks = " \t\r\n\v\f";

std::uint64_t takeNumber(std::string_view& text) {
  while (!text.empty() && (text[0] == '#' || kBlanks.find(text[0]) != std::string_view::npos))
    text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  const auto value = parseCount(digits);
  if (!value || *value > INT32_MAX) throw Error(kTruncated);
  return *value;
}

}  // namespace

Image decodePnm(std::string_view bytes) {
  const char kind = bytes.at(1);
  if (kind == '1' || kind == '4')
    throw Error("it is a PBM, of black and white alone; save it as a PGM or a PNG");
  const bool binary = kind >= '5';
  const std::size_t channels = kind == '3' || kind == '6' ? 3 : 1;
  bytes.remove_prefix(2);
  const std::uint64_t width = takeNumber(bytes);
  const std::uint64_t height = takeNumber(bytes);
  const std::uint64_t white = takeNumber(bytes);
  const std::size_t valueBytes = binary && white > 255 ? 2 : 1;
  if (white == 0 || white > UINT16_MAX || width * height == 0 || bytes.empty() ||
      width * height > (bytes.size() - 1) / (channels * valueBytes))
    throw Error(kTruncated);
  // One blank ends the header, or both of a Windows line end where the size shows that.
  bytes.remove_prefix(
      bytes.starts_with("\r\n") && bytes.size() == width * height * channels * valueBytes + 2 ? 2 : 1);

  Image image = Image::ofSize(width, height);
  for (std::size_t i = 0; i < width * height * channels; ++i) {
    std::uint64_t value = binary ? static_cast<std::uint8_t>(bytes[i * valueBytes]) : takeNumber(bytes);
    if (valueBytes == 2) value = 256 * value + static_cast<std::uint8_t>(bytes[2 * i + 1]);
    const std::uint64_t level = white == UINT16_MAX ? value / 256 : (value * 255 + white / 2) / white;
    std::fill_n(&image.pixels[i * (3 / channels)], 3 / channels,
                static_cast<std::uint8_t>(std::min<std::uint64_t>(level, 255)));
  }
  if (white > 255)
    image.note = "its levels, from 0 to " + formatCount(white) + ", are brought down to 8 bits";
  return image;
}

}  // namespace voxelscope
