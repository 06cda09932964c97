// The PNG half of image.hpp.

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/depth_image.hpp"
#include "core/io/image.hpp"

#include <fmt/core.h>
#include <png.h>

#include <array>
#include <cstring>

namespace voxelscope {
namespace {

/// libpng's state for one file.
class PngStream {
public:
  explicit PngStream(std::string_view toRead) : m_unread(toRead) {
    m_png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, ignoreWarning);
    png_set_read_fn(m_png, this, supply);
  }

  explicit PngStream(std::string* toWrite) : m_written(toWrite) {
    m_png = png_create_write_struct(PNG_LIBPNG_VER_STRING, this, fail, ignoreWarning);
    png_set_write_fn(m_png, this, append, [](png_structp) {});
  }

  PngStream(const PngStream&) = delete;
  PngStream& operator=(const PngStream&) = delete;

  ~PngStream() {
    if (m_written != nullptr)
      png_destroy_write_struct(&m_png, &m_info);
    else
      png_destroy_read_struct(&m_png, &m_info, nullptr);
  }

  /// libpng fails by a long jump out of `calls`, so nothing in it may need destroying.
  template <typename Calls>
  void run(const Calls& calls) {
    if (m_info == nullptr) m_info = png_create_info_struct(m_png);
    if (m_info == nullptr) throw std::bad_alloc();
    png_set_user_limits(m_png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    if (setjmp(png_jmpbuf(m_png)) != 0) {
      throw Error(
          (m_written != nullptr ? "the image cannot be encoded: " : "the PNG is truncated or damaged: ") +
          std::string(m_failure.data()));
    }
    calls(m_png, m_info);
  }

private:
  static void fail(png_structp png, png_const_charp message) {
    auto& failure = static_cast<PngStream*>(png_get_error_ptr(png))->m_failure;
    std::strncpy(failure.data(), message, failure.size() - 1);
    png_longjmp(png, 1);
  }

  static void ignoreWarning(png_structp, png_const_charp) {}

  static void supply(png_structp png, png_bytep to, std::size_t count) {
    std::string_view& unread = static_cast<PngStream*>(png_get_io_ptr(png))->m_unread;
    if (count > unread.size()) png_error(png, "it ends too soon");
    std::memcpy(to, unread.data(), count);
    unread.remove_prefix(count);
  }

  static void append(png_structp png, png_bytep from, std::size_t count) {
    static_cast<PngStream*>(png_get_io_ptr(png))
        ->m_written->append(reinterpret_cast<const char*>(from), count);
  }

  std::string_view m_unread;
  std::string* m_written = nullptr;
  std::array<char, 200> m_failure{};
  png_structp m_png = nullptr;
  png_infop m_info = nullptr;
};

struct PngHeader {
  png_uint_32 width = 0;
  png_uint_32 height = 0;
  int bits = 0;
  int colourType = 0;
};

PngHeader readHeader(PngStream& reader) {
  PngHeader header;
  reader.run([&header](png_structp png, png_infop info) {
    // Pixels are taken as stored, so gamma, profiles and text are not even unpacked.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, info);
    png_get_IHDR(png, info, &header.width, &header.height, &header.bits, &header.colourType, nullptr, nullptr,
                 nullptr);
  });
  return header;
}

void requireData(const PngHeader& header, std::string_view bytes) {
  constexpr double kBestDeflateRatio = 1032;
  if (1.0 * header.width * header.height * header.bits / 8 >
      kBestDeflateRatio * static_cast<double>(bytes.size()))
    throw Error(fmt::format("the PNG is truncated: {} cannot hold {} x {} pixels",
                            formatCount(bytes.size(), "byte"), header.width, header.height));
}

bool isDeepGrey(const PngHeader& header) {
  return header.bits == 16 && header.colourType == PNG_COLOR_TYPE_GRAY;
}

void readPixels(PngStream& reader, Image& image) {
  reader.run([&image](png_structp png, png_infop info) {
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_strip_alpha(png);
    png_set_gray_to_rgb(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const std::size_t rowBytes = std::size_t{3} * image.width;
    if (png_get_rowbytes(png, info) != rowBytes) png_error(png, "its pixels do not convert to RGB");
    for (int pass = 0; pass < passes; ++pass)
      for (int row = 0; row < image.height; ++row)
        png_read_row(png, image.pixels.data() + row * rowBytes, nullptr);
  });
}

}  // namespace

Image decodePng(std::string_view bytes) {
  PngStream reader(bytes);
  const PngHeader header = readHeader(reader);
  requireData(header, bytes);
  Image image = Image::ofSize(header.width, header.height);
  readPixels(reader, image);
  std::vector<std::string> losses;
  if (header.bits == 16) losses.emplace_back(kTopBitsNote);
  if ((header.colourType & PNG_COLOR_MASK_ALPHA) != 0) losses.emplace_back(kAlphaNote);
  image.note = joined(losses, ", and ");
  return image;
}

bool pngHoldsDepth(std::string_view bytes) {
  PngStream reader(bytes);
  return isDeepGrey(readHeader(reader));
}

DepthImage decodePngDepth(std::string_view bytes) {
  PngStream reader(bytes);
  const PngHeader header = readHeader(reader);
  if (!isDeepGrey(header)) throw Error("its PNG is not grey of 16 bits, as depth is");
  requireData(header, bytes);
  DepthImage depth = DepthImage::ofSize(header.width, header.height, false);
  std::vector<std::uint8_t> stored(2 * depth.values.size());
  reader.run([&](png_structp png, png_infop) {
    for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
      for (std::size_t row = 0; row < depth.height; ++row)
        png_read_row(png, &stored[2 * row * depth.width], nullptr);
    }
  });
  for (std::size_t i = 0; i < depth.values.size(); ++i)
    depth.values[i] = static_cast<float>(256 * stored[2 * i] + stored[2 * i + 1]);
  return depth;
}

std::string encodePng(int width, int height, std::span<const std::uint8_t> pixels) {
  const std::size_t count = static_cast<std::size_t>(width) * height;
  const std::size_t channels = pixels.size() == count ? 1 : 3;
  if (pixels.size() != channels * count)
    throw Error("the image cannot be encoded: it is neither grey nor RGB");
  std::string bytes;
  PngStream writer(&bytes);
  writer.run([&](png_structp png, png_infop info) {
    png_set_IHDR(png, info, width, height, 8, channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int row = 0; row < height; ++row) png_write_row(png, pixels.data() + channels * width * row);
    png_write_end(png, info);
  });
  return bytes;
}

}  // namespace voxelscope
