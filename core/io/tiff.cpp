// The TIFF part of image.hpp and depth_image.hpp.

#include "core/base/text.hpp"
#include "core/io/depth_image.hpp"
#include "core/io/image.hpp"
#include "core/io/scalar_type.hpp"

#include <fmt/core.h>
#include <tiffio.h>

#include <cstdio>

namespace voxelscope {
namespace {

/// The first image of a TIFF in memory.
class Tiff {
public:
  explicit Tiff(std::string_view bytes) : m_bytes(bytes) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteFailure, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), static_cast<tmsize_t>(mostBytes()));
    m_tiff.reset(TIFFClientOpenExt(
        "", "rm", this, supply, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return static_cast<Tiff*>(self)->m_bytes.size(); }, nullptr, nullptr,
        options.get()));
    check(m_tiff != nullptr);
    width = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    height = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    channels = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    sampleFormat = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    check(width > 0 && height > 0);
    if (1.0 * width * height * channels * bits / 8 > mostBytes() || std::max(width, height) > INT32_MAX)
      throw Error(fmt::format("the TIFF is truncated: {} cannot hold {} x {} pixels",
                              formatCount(bytes.size(), "byte"), width, height));
  }
  Tiff(const Tiff&) = delete;
  Tiff& operator=(const Tiff&) = delete;
  ~Tiff() = default;

  TIFF* get() const { return m_tiff.get(); }
  template <class T>
  T field(std::uint32_t tag) const {
    T value{};
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }
  void check(bool succeeded) const {
    if (!succeeded)
      throw Error("the TIFF is truncated, damaged or of a kind that is not read: " +
                  printable(trimmed(m_failure.data())));
  }
  /// What the file could unpack to. A small one may be of one colour, which packs to nearly nothing.
  double mostBytes() const { return std::max(0x1p27, 2000.0 * static_cast<double>(m_bytes.size())); }
  bool holdsDepth() const { return channels == 1 && (bits == 16 || bits == 32 || bits == 64); }

  std::uint32_t width = 0;
  std::uint32_t height = 0;
  int bits = 0;
  int channels = 0;
  int sampleFormat = 0;

private:
  static int noteFailure(TIFF*, void* self, const char*, const char* format, va_list values) {
    auto& failure = static_cast<Tiff*>(self)->m_failure;
    std::vsnprintf(failure.data(), failure.size(), format, values);
    return 1;
  }
  static tmsize_t supply(thandle_t handle, void* to, tmsize_t count) {
    Tiff& self = *static_cast<Tiff*>(handle);
    const std::size_t copied =
        self.m_at < self.m_bytes.size() ? self.m_bytes.copy(static_cast<char*>(to), count, self.m_at) : 0;
    self.m_at += copied;
    return static_cast<tmsize_t>(copied);
  }
  static toff_t seek(thandle_t handle, toff_t offset, int from) {
    Tiff& self = *static_cast<Tiff*>(handle);
    return self.m_at = offset + (from == SEEK_SET ? 0 : (from == SEEK_CUR ? self.m_at : self.m_bytes.size()));
  }

  std::string_view m_bytes;
  toff_t m_at = 0;
  std::array<char, 200> m_failure{};
  std::unique_ptr<TIFF, decltype(&TIFFClose)> m_tiff{nullptr, TIFFClose};
};

ScalarType sampleTypeOf(const Tiff& tiff) {
  using enum ScalarType;
  const bool isSigned = tiff.sampleFormat == SAMPLEFORMAT_INT;
  if (tiff.sampleFormat == SAMPLEFORMAT_IEEEFP && tiff.bits > 16) return tiff.bits == 32 ? Float32 : Float64;
  if ((!isSigned && tiff.sampleFormat != SAMPLEFORMAT_UINT) || tiff.bits == 64)
    throw Error("its values are neither whole numbers of 16 or 32 bits, nor floats of 32 or 64");
  return tiff.bits == 16 ? (isSigned ? Int16 : UInt16) : (isSigned ? Int32 : UInt32);
}

}  // namespace

bool isTiff(std::string_view bytes) {
  using namespace std::string_view_literals;
  return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4)) > 0;
}

Image decodeTiff(std::string_view bytes) {
  const Tiff tiff(bytes);
  if (tiff.bits > 16 || tiff.sampleFormat == SAMPLEFORMAT_IEEEFP)
    throw Error(
        "its values are not of 8 or 16 bits, as a picture's are; a depth image opens as a point cloud");
  std::array<char, 1024> reason{};
  TIFFRGBAImage reader{};
  // A colour that is stored apart from its alpha is wanted as it is, and not multiplied by that.
  const std::uint16_t premultiplied = EXTRASAMPLE_ASSOCALPHA;
  const bool hasAlpha =
      tiff.channels == 2 ||
      (tiff.channels == 4 && tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB);
  if (hasAlpha) TIFFSetField(tiff.get(), TIFFTAG_EXTRASAMPLES, 1, &premultiplied);
  if (TIFFRGBAImageBegin(&reader, tiff.get(), 1, reason.data()) == 0)
    throw Error("the TIFF is of a kind that is not read: " + printable(reason.data()));
  const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> owner(&reader, TIFFRGBAImageEnd);
  const int orientation = reader.req_orientation = reader.orientation;

  requireMemory(7.0 * tiff.width * tiff.height, "the image");
  Image image = Image::ofSize(tiff.width, tiff.height);
  std::vector<std::uint32_t> packed(image.pixels.size() / 3);
  tiff.check(TIFFRGBAImageGet(&reader, packed.data(), tiff.width, tiff.height) != 0);
  for (std::size_t i = 0; i < image.pixels.size(); ++i)
    image.pixels[i] = static_cast<std::uint8_t>(packed[i / 3] >> (8 * (i % 3)));
  image = upright(std::move(image), orientation);

  std::vector<std::string> losses;
  if (tiff.bits == 16) losses.emplace_back(kTopBitsNote);
  if (hasAlpha) losses.emplace_back(kAlphaNote);
  if (TIFFLastDirectory(tiff.get()) == 0) losses.emplace_back("only its first page is used");
  image.note = joined(losses, ", and ");
  return image;
}

bool tiffHoldsDepth(std::string_view bytes) {
  return Tiff(bytes).holdsDepth();
}

DepthImage decodeTiffDepth(std::string_view bytes) {
  const Tiff tiff(bytes);
  if (!tiff.holdsDepth()) throw Error("its TIFF has more than the one channel of depth");
  const ScalarType type = sampleTypeOf(tiff);
  DepthImage depth = DepthImage::ofSize(tiff.width, tiff.height, tiff.sampleFormat == SAMPLEFORMAT_IEEEFP);

  // A strip is a tile as wide as the image.
  const bool tiled = TIFFIsTiled(tiff.get()) != 0;
  const std::size_t across = tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : tiff.width;
  const std::size_t down = tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                 : std::min(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), tiff.height);
  tiff.check(across > 0 && down > 0 &&
             static_cast<double>(across) * static_cast<double>(down * sizeOf(type)) <= tiff.mostBytes());
  std::string block(across * down * sizeOf(type), '\0');
  std::uint32_t index = 0;
  for (std::size_t top = 0; top < depth.height; top += down) {
    for (std::size_t left = 0; left < depth.width; left += across) {
      const std::size_t rows = std::min(down, depth.height - top);
      const tmsize_t got = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
          tiff.get(), index++, block.data(), std::ssize(block));
      tiff.check(std::cmp_greater_equal(got, rows * across * sizeOf(type)));
      for (std::size_t i = 0; i < rows * across; ++i) {
        if (left + i % across >= depth.width) continue;
        depth.values[(top + i / across) * depth.width + left + i % across] =
            static_cast<float>(loadScalar(&block[i * sizeOf(type)], type, std::endian::native));
      }
    }
  }
  return depth;
}

}  // namespace voxelscope
