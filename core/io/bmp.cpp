// The BMP part of image.hpp. libjpeg-turbo's loader refuses the later headers, which GIMP and ImageMagick
// write.

#include "core/io/byte_cursor.hpp"
#include "core/io/image.hpp"

#include <cstdlib>

namespace voxelscope {
namespace {

constexpr const char* kTruncated = "the BMP is truncated or damaged";

enum Compression : std::uint32_t { kPlain, kRuns8, kRuns4, kMasks, kMasksWithAlpha = 6 };

struct BmpHeader {
  std::int64_t width = 0;
  std::int64_t height = 0;
  bool topFirst = false;
  unsigned bits = 0;
  std::uint32_t compression = kPlain;
  /// Red, green, blue and alpha.
  std::array<std::uint32_t, 4> masks{};
  /// Blue, green and red, in entries of `entryBytes`.
  std::string_view palette;
  std::size_t entryBytes = 4;
  std::string_view data;

  explicit BmpHeader(std::string_view bytes) {
    constexpr std::size_t kFileHeader = 14;
    ByteCursor cursor(bytes, kTruncated);
    cursor.take(10);
    const auto dataStart = cursor.get<std::uint32_t>();
    const auto size = cursor.get<std::uint32_t>();
    const bool oldest = size == 12;
    width = oldest ? cursor.get<std::uint16_t>() : cursor.get<std::int32_t>();
    height = oldest ? cursor.get<std::uint16_t>() : cursor.get<std::int32_t>();
    topFirst = height < 0;
    height = std::abs(height);
    cursor.take(2);
    bits = cursor.get<std::uint16_t>();
    if (!oldest) compression = cursor.get<std::uint32_t>();
    entryBytes = oldest ? 3 : 4;
    masks = bits == 16 ? std::array{0x7C00U, 0x3E0U, 0x1FU, 0U} : std::array{0xFF0000U, 0xFF00U, 0xFFU, 0U};
    if (compression == kMasks || compression == kMasksWithAlpha) {
      cursor.take(20);
      for (std::size_t i = 0; i < (size >= 56 ? 4 : 3); ++i) masks.at(i) = cursor.get<std::uint32_t>();
    } else if (compression > kRuns4) {
      throw Error("the BMP wraps another format; save it as a plain BMP or a PNG");
    }
    if (width <= 0 || height == 0 || height > INT32_MAX || dataStart > bytes.size() ||
        dataStart < kFileHeader + size ||
        std::ranges::count(std::array{1U, 2U, 4U, 8U, 16U, 24U, 32U}, bits) == 0)
      throw Error(kTruncated);
    palette = bytes.substr(kFileHeader + size, dataStart - kFileHeader - size);
    data = bytes.substr(dataStart);
  }

  /// `value` is an index into the palette, or the channels' bits.
  void paint(std::uint32_t value, std::int64_t x, std::int64_t row, Image& image) const {
    if (x >= width || row >= height) return;
    std::uint8_t* pixel = &image.pixels[3 * ((topFirst ? row : height - 1 - row) * width + x)];
    if (bits <= 8 && (value + 1) * entryBytes > palette.size()) throw Error(kTruncated);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const std::uint64_t mask = masks.at(channel);
      pixel[channel] = bits <= 8 ? palette[value * entryBytes + 2 - channel]
                                 : static_cast<std::uint8_t>(((value & mask) * 255 + mask / 2) /
                                                             std::max<std::uint64_t>(mask, 1));
    }
  }
};

Image readPlain(const BmpHeader& header) {
  const std::size_t rowBytes = (header.width * header.bits + 7) / 8;
  const std::size_t step = (rowBytes + 3) / 4 * 4;
  if (header.data.size() < rowBytes ||
      std::cmp_greater(header.height - 1, (header.data.size() - rowBytes) / step))
    throw Error(kTruncated);
  Image image = Image::ofSize(header.width, header.height);
  for (std::int64_t row = 0; row < header.height; ++row) {
    for (std::int64_t x = 0; x < header.width; ++x) {
      const std::size_t bit = x * header.bits;
      std::uint32_t value = 0;
      for (std::size_t byte = (header.bits + 7) / 8; byte-- > 0;)
        value = value << 8U | static_cast<std::uint8_t>(header.data[row * step + bit / 8 + byte]);
      if (header.bits < 8) value = value >> (8 - header.bits - bit % 8) & ((1U << header.bits) - 1);
      header.paint(value, x, row, image);
    }
  }
  return image;
}

/// Pairs of a count and a value. A count of 0 ends a row or the image, skips, or starts values that do not
/// repeat.
Image readRuns(const BmpHeader& header) {
  const bool halves = header.compression == kRuns4;
  if (header.bits != (halves ? 4 : 8) ||
      std::cmp_greater(header.width * header.height, 1000 * header.data.size() + (1U << 22U)))
    throw Error(kTruncated);
  Image image = Image::ofSize(header.width, header.height);
  std::ranges::fill(image.pixels, 0);
  std::int64_t x = 0;
  std::int64_t row = 0;
  const auto paint = [&](std::uint8_t byte, unsigned i) {
    header.paint(halves ? (i % 2 == 0 ? byte / 16 : byte % 16) : byte, x++, row, image);
  };
  for (ByteCursor cursor(header.data, kTruncated); row < header.height;) {
    const auto count = cursor.get<std::uint8_t>();
    const auto value = cursor.get<std::uint8_t>();
    for (unsigned i = 0; i < count; ++i) paint(value, i);
    if (count > 0) continue;
    if (value == 1) break;
    if (value == 0) {
      x = 0;
      ++row;
    } else if (value == 2) {
      x += cursor.get<std::uint8_t>();
      row += cursor.get<std::uint8_t>();
    } else {
      const std::size_t size = halves ? (value + 1) / 2 : value;
      const std::string_view values = cursor.take(size + size % 2);
      for (unsigned i = 0; i < value; ++i) paint(values[halves ? i / 2 : i], i);
    }
  }
  return image;
}

}  // namespace

Image decodeBmp(std::string_view bytes) {
  const BmpHeader header(bytes);
  Image image =
      header.compression == kRuns8 || header.compression == kRuns4 ? readRuns(header) : readPlain(header);
  if (header.masks[3] != 0) image.note = kAlphaNote;
  return image;
}

}  // namespace voxelscope
