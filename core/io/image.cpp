// Images are not read through OpenCV, since Debian's build of its codecs loads GDAL and much else at every
// start.

#include "core/io/image.hpp"

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/mapped_file.hpp"

#include <algorithm>

namespace voxelscope {

Image Image::ofSize(std::size_t width, std::size_t height) {
  requireMemory(3.0 * static_cast<double>(width) * static_cast<double>(height), "the image");
  return {static_cast<int>(width), static_cast<int>(height), Buffer<std::uint8_t>(3 * width * height)};
}

Image decodeImage(std::string_view bytes) {
  if (bytes.starts_with(kPngSignature)) return decodePng(bytes);
  if (bytes.starts_with("\xFF\xD8")) return decodeJpeg(bytes);
  if (isTiff(bytes)) return decodeTiff(bytes);
  if (bytes.starts_with("BM")) return decodeBmp(bytes);
  if (bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6') return decodePnm(bytes);
  throw Error("it is not a PNG, JPEG, TIFF, BMP, PPM or PGM image");
}

Image readImage(const std::string& path) {
  Image image;
  const std::string failure = refusalOf([&] { image = MappedFile(path).read(decodeImage); });
  if (!failure.empty()) throw Error(path + ": " + failure);
  if (!image.note.empty()) image.note = path + ": " + image.note + ".";
  return image;
}

std::vector<std::string> imageExtensions() {
  return {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".ppm", ".pgm", ".pnm"};
}

bool isImageFile(const std::string& path) {
  return std::ranges::any_of(imageExtensions(),
                             [&](const std::string& extension) { return hasExtension(path, extension); });
}

void savePng(int width, int height, std::span<const std::uint8_t> pixels, const std::string& path) {
  AtomicFile file(path);
  file.write(encodePng(width, height, pixels));
  file.commit();
}

}  // namespace voxelscope
