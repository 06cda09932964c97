#include "core/base/error.hpp"
#include "core/io/image.hpp"
#include "tests/support/files.hpp"

#include <zlib.h>

#include <random>

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string bigEndian(std::size_t value) {
  return bytesOf(__builtin_bswap32(static_cast<std::uint32_t>(value)));
}

std::string chunk(const std::string& body) {
  return bigEndian(body.size() - 4) + body +
         bigEndian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// `rows` has a filter byte before each row.
std::string pngOf(int width, int height, int bits, int colourType, bool interlaced, const std::string& chunks,
                  const std::vector<Bytef>& rows) {
  std::string packed(100, '\0');
  uLongf size = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, rows.data(), rows.size());
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR" + bigEndian(width) + bigEndian(height) +
               bytesOf<char, char, char, char, char>(bits, colourType, 0, 0, interlaced)) +
         chunks + chunk("IDAT" + packed.substr(0, size)) + chunk("IEND");
}

TEST(Png, GreyAndRgbComeBackExactly) {
  std::mt19937 random(7);
  for (const auto& [width, height] : {std::pair(1, 1), {7, 3}, {64, 33}, {1'000'001, 1}}) {
    for (const int channels : {1, 3}) {
      std::vector<std::uint8_t> pixels(std::size_t{1} * width * height * channels);
      for (auto& value : pixels) value = random();
      const Image image = decodePng(encodePng(width, height, pixels));
      ASSERT_EQ(std::pair(image.width, image.height), std::pair(width, height));
      for (std::size_t i = 0; i < image.pixels.size(); ++i)
        ASSERT_EQ(image.pixels[i], pixels[i * channels / 3]);
    }
  }
}

TEST(Png, PalettesAndInterlacingAreUndoneAndGammaIsNotApplied) {
  const std::string palette = chunk("PLTE\1\2\3\4\5\6") + chunk("tRNS\x10");
  EXPECT_THAT(decodePng(pngOf(2, 1, 1, 3, false, palette, {0, 0b1000'0000})).pixels,
              ElementsAre(4, 5, 6, 1, 2, 3));
  // Adam7 sends a 2 x 2 image as its first pixel, its second, and then its lower row.
  EXPECT_THAT(decodePng(pngOf(2, 2, 8, 0, true, "", {0, 1, 0, 2, 0, 3, 4})).pixels,
              ElementsAre(1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4));
  EXPECT_THAT(decodePng(pngOf(1, 1, 8, 0, false, chunk("gAMA" + bigEndian(100'000)), {0, 64})).pixels,
              ElementsAre(64, 64, 64));
}

TEST(Png, ACutOrAChangedByteBeforeTheLastChunkIsAnError) {
  const std::string whole = pngOf(2, 2, 8, 0, false, "", {0, 1, 2, 0, 3, 4});
  for (std::size_t at = 0; at < whole.size() - chunk("IEND").size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    for (const std::string& bytes : {whole.substr(0, at), changed})
      EXPECT_THAT(messageOf<Error>([&] { decodePng(bytes); }), HasSubstr("truncated or damaged")) << at;
  }
  EXPECT_THAT(messageOf<Error>([] {
                decodePng(pngOf(2, 2, 8, 0, false, "", {0, 1, 2}));
              }),
              HasSubstr("truncated or damaged"));
}

}  // namespace
}  // namespace voxelscope::test
