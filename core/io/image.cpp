// Not through OpenCV: Debian's build of its codecs loads GDAL and much else at every start.

#include "core/io/image.hpp"

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/mapped_file.hpp"

#include <fmt/core.h>
#include <turbojpeg.h>

namespace voxelscope {
namespace {

Image readJpeg(std::string_view bytes) {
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
  check(tjDecompress2(decoder.get(), data, bytes.size(), image.pixels.data(), width, 0, height, TJPF_RGB,
                      TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS));
  return image;
}

}  // namespace

Image Image::ofSize(std::size_t width, std::size_t height) {
  requireMemory(3.0 * static_cast<double>(width) * static_cast<double>(height), "the image");
  return {static_cast<int>(width), static_cast<int>(height), Buffer<std::uint8_t>(3 * width * height)};
}

Image readImage(const std::string& path) {
  Image image;
  const std::string failure = refusalOf([&] {
    const MappedFile file(path);
    const bool png = file.bytes().starts_with("\x89PNG");
    if (!png && !file.bytes().starts_with("\xFF\xD8")) throw Error("it is neither a PNG nor a JPEG image");
    image = file.read([png](std::string_view bytes) { return png ? decodePng(bytes) : readJpeg(bytes); });
  });
  if (!failure.empty()) throw Error(path + ": " + failure);
  if (!image.note.empty()) image.note = path + ": " + image.note + ".";
  return image;
}

bool isImageFile(const std::string& path) {
  return hasExtension(path, ".png") || hasExtension(path, ".jpg") || hasExtension(path, ".jpeg");
}

void savePng(int width, int height, std::span<const std::uint8_t> pixels, const std::string& path) {
  AtomicFile file(path);
  file.write(encodePng(width, height, pixels));
  file.commit();
}

}  // namespace voxelscope
