// Not through OpenCV: Debian's build of its codecs loads GDAL and much else at every start.

#include "core/io/image.hpp"

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/mapped_file.hpp"

#include <fmt/core.h>
#include <spng.h>
#include <turbojpeg.h>

namespace voxelscope {

Image decodePng(std::string_view bytes) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> decoder(spng_ctx_new(0), spng_ctx_free);
  const auto check = [](int status) {
    if (status != 0) throw Error(std::string("the PNG is truncated or damaged: ") + spng_strerror(status));
  };
  spng_ihdr header{};
  check(spng_set_png_buffer(decoder.get(), bytes.data(), bytes.size()));
  check(spng_get_ihdr(decoder.get(), &header));
  constexpr double kBestDeflateRatio = 1032;
  if (1.0 * header.width * header.height * header.bit_depth / 8 >
      kBestDeflateRatio * static_cast<double>(bytes.size()))
    throw Error(fmt::format("the PNG is truncated: {} cannot hold {} x {} pixels",
                            formatCount(bytes.size(), "byte"), header.width, header.height));
  const bool alpha = header.color_type == SPNG_COLOR_TYPE_GRAYSCALE_ALPHA ||
                     header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  Image image = Image::ofSize(header.width, header.height);
  check(spng_decode_image(decoder.get(), image.pixels.data(), image.pixels.size(), SPNG_FMT_RGB8, 0));
  std::vector<std::string> losses;
  if (header.bit_depth == 16) losses.emplace_back("of its 16 bits a channel, the top 8 are used");
  if (alpha) losses.emplace_back("its alpha channel is not used");
  image.note = joined(losses, ", and ");
  return image;
}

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

std::string encodePng(int width, int height, std::span<const std::uint8_t> pixels) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> encoder(spng_ctx_new(SPNG_CTX_ENCODER),
                                                                    spng_ctx_free);
  const auto check = [&](int status) {
    if (status != 0) throw Error(std::string("the image cannot be encoded: ") + spng_strerror(status));
  };
  spng_ihdr header{};
  header.width = width;
  header.height = height;
  header.bit_depth = 8;
  header.color_type = pixels.size() == std::size_t{header.width} * header.height ? SPNG_COLOR_TYPE_GRAYSCALE
                                                                                 : SPNG_COLOR_TYPE_TRUECOLOR;
  check(spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1));
  check(spng_set_ihdr(encoder.get(), &header));
  check(spng_encode_image(encoder.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
  std::size_t size = 0;
  int status = 0;
  const std::unique_ptr<void, decltype(&std::free)> bytes(spng_get_png_buffer(encoder.get(), &size, &status),
                                                          std::free);
  check(status);
  return {static_cast<const char*>(bytes.get()), size};
}

void savePng(int width, int height, std::span<const std::uint8_t> pixels, const std::string& path) {
  AtomicFile file(path);
  file.write(encodePng(width, height, pixels));
  file.commit();
}

}  // namespace voxelscope
