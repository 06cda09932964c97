#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/image.hpp"

#include <fmt/core.h>
#include <libexif/exif-data.h>
#include <opencv2/core.hpp>
#include <turbojpeg.h>

namespace voxelscope {
namespace {

/// Returns EXIF's orientation, from 1 to 8, where 1 is upright.
int orientationOf(std::string_view bytes) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()),
      exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

}  // namespace

Image upright(Image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposes = orientation >= 5;
  Image turned =
      transposes ? Image::ofSize(stored.height, stored.width) : Image::ofSize(stored.width, stored.height);
  const cv::Mat from(stored.height, stored.width, CV_8UC3, stored.pixels.data());
  cv::Mat to(turned.height, turned.width, CV_8UC3, turned.pixels.data());
  if (transposes) cv::transpose(from, to);
  // OpenCV's codes: left to right, both ways, and top to bottom.
  constexpr std::array kFlips{1, -1, 0};
  if (orientation != 5) cv::flip(transposes ? to : from, to, kFlips.at((orientation - 2) % 4));
  return turned;
}

Image decodeJpeg(std::string_view bytes) {
  const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
  const auto check = [&](int status) {
    if (status != 0)
      throw Error(std::string("the JPEG is truncated or damaged: ") + tjGetErrorStr2(decoder.get()));
  };
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int colourSpace = 0;
  check(tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &subsampling, &colourSpace));
  if (colourSpace == TJCS_CMYK || colourSpace == TJCS_YCCK)
    throw Error("the JPEG is CMYK, for printing; save it as RGB");
  if (width <= 0 || height <= 0) throw Error("the JPEG is truncated or damaged: it holds no image");
  // A block of 8 x 8 takes a bit at the least. Arithmetic coding can take less, so it has up to 8K for free.
  if (1.0 * width * height > std::max(0x1p25, 512 * static_cast<double>(bytes.size())))
    throw Error(fmt::format("the JPEG is truncated: {} cannot hold {} x {} pixels",
                            formatCount(bytes.size(), "byte"), width, height));
  Image image = Image::ofSize(width, height);
  const auto decode = [&](int flags) {
    return tjDecompress2(decoder.get(), data, bytes.size(), image.pixels.data(), width, 0, height, TJPF_RGB,
                         flags | TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS);
  };
  int status = decode(TJFLAG_STOPONWARNING);
  // Many cameras pad the data after its last block, which libjpeg warns of as it does of damage.
  const bool padded =
      status != 0 && std::string_view(tjGetErrorStr2(decoder.get())).ends_with("bytes before marker 0xd9");
  if (padded && (decode(0) == 0 || tjGetErrorCode(decoder.get()) == TJERR_WARNING)) status = 0;
  check(status);

  image = upright(std::move(image), orientationOf(bytes));
  if (padded && bytes.find(std::string_view("\0\0\xFF\xD9", 4)) == std::string_view::npos)
    image.note =
        "bytes after its last block were passed over; if the picture looks wrong, the file is damaged";
  return image;
}

}  // namespace voxelscope
