#include "core/base/error.hpp"
#include "core/io/image.hpp"
#include "tests/support/files.hpp"

namespace voxelscope::test {
namespace {

std::string plainJpeg() {
  return readFile(fixturePath("../fuzz/inputs/image/jpeg"));
}

std::string withOrientation(std::string jpeg, std::uint16_t orientation) {
  using U16 = std::uint16_t;
  const std::string exif =
      std::string("Exif\0\0II*\0", 10) + bytesOf(8U, U16{1}, U16{0x112}, U16{3}, 1U, orientation, U16{0}, 0U);
  return jpeg.insert(2, "\xFF\xE1" + bytesOf('\0', static_cast<char>(exif.size() + 2)) + exif);
}

TEST(Jpeg, IsTurnedAsItsExifOrientationSays) {
  const Image stored = decodeJpeg(plainJpeg());
  for (std::uint16_t orientation = 1; orientation <= 8; ++orientation) {
    const Image shown = decodeJpeg(withOrientation(plainJpeg(), orientation));
    ASSERT_EQ(shown.width, orientation < 5 ? stored.width : stored.height);
    for (int i = 0; i < stored.width * stored.height; ++i) {
      const int x = i % stored.width;
      const int y = i / stored.width;
      const int backX = stored.width - 1 - x;
      const int backY = stored.height - 1 - y;
      // From the standard's table of where the first row and column belong.
      const auto [column, row] = std::to_array<std::pair<int, int>>({{x, y},
                                                                     {backX, y},
                                                                     {backX, backY},
                                                                     {x, backY},
                                                                     {y, x},
                                                                     {backY, x},
                                                                     {backY, backX},
                                                                     {y, backX}})
                                     .at(orientation - 1);
      for (int channel = 0; channel < 3; ++channel)
        ASSERT_EQ(shown.pixels[3 * (row * shown.width + column) + channel], stored.pixels[3 * i + channel])
            << orientation;
    }
    EXPECT_EQ(shown.pixels == stored.pixels, orientation == 1) << "the picture must not be symmetric";
  }
}

TEST(Jpeg, OfARealCameraOnItsSideEqualsItsUprightTwin) {
  REQUIRE_DATA("images/Landscape_6.jpg");
  const Image turned = readImage(dataPath("images/Landscape_6.jpg"));
  const Image upright = readImage(dataPath("images/Landscape_1.jpg"));
  ASSERT_EQ(std::pair(turned.width, turned.height), std::pair(upright.width, upright.height));
  double difference = 0;
  for (std::size_t i = 0; i < turned.pixels.size(); ++i)
    difference += std::abs(turned.pixels[i] - upright.pixels[i]);
  EXPECT_LT(difference / static_cast<double>(turned.pixels.size()), 5);
}

TEST(Jpeg, OpensWithPaddingButNotCutShort) {
  const std::string jpeg = plainJpeg();
  for (const std::string& padded : {jpeg + std::string(500, '\0'), jpeg + "\xFF\xFF trailer",
                                    std::string(jpeg).insert(jpeg.size() - 2, 64, '\0')})
    EXPECT_EQ(decodeJpeg(padded).pixels, decodeJpeg(jpeg).pixels);
  EXPECT_THROW(decodeJpeg(jpeg.substr(0, jpeg.size() - 12)), Error);
}

}  // namespace
}  // namespace voxelscope::test
