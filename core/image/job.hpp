#pragma once

#include "core/base/parameter.hpp"
#include "core/image/conversion.hpp"
#include "core/io/image.hpp"

#include <array>

namespace voxelscope {

inline constexpr auto kImageOps = std::to_array<Choice<ImageOp>>(
    {{ImageOp::Gray, "gray", "RGB to grey", "RGB to grey by BT.601, in OpenCV's integers."},
     {ImageOp::Swap, "swap", "BGR to RGB", "The first and third bytes of each pixel change places."},
     {ImageOp::Fused, "fused", "Both, fused", "The swap and then the grey, in one pass over memory."},
     {ImageOp::Blur, "blur", "Gaussian blur", "OpenCV's GaussianBlur of each channel, with a sigma of 0."},
     {ImageOp::Sobel, "sobel", "Sobel edges", "|dx| + |dy| of the grey image, by OpenCV's Sobel, up to 255."},
     {ImageOp::Histogram, "histogram", "Histogram",
      "How many pixels have each of the grey image's 256 levels."}});

inline std::string_view keyOf(ImageOp op) {
  return kImageOps.at(static_cast<std::size_t>(op)).key;
}

/// What its work is called among the stages.
constexpr const char* stageOf(ImageOp op) {
  if (isConversion(op)) return "convert";
  return isFilter(op) ? "filter" : "count";
}

constexpr int usualKernel(ImageOp op) {
  return op == ImageOp::Sobel ? 3 : 5;
}

struct ImageSettings {
  ImageOp op = ImageOp::Gray;
  int frames = 1;
  int rowPadding = 0;
  /// These three are for GPU backends.
  int streams = 2;
  int blockSize = 256;
  bool pinned = true;
  /// The side of a filter's square.
  int kernel = usualKernel(op);

  friend bool operator==(const ImageSettings&, const ImageSettings&) = default;
};

/// Throws UsageError.
void validate(const ImageSettings& settings);

/// A histogram is one row, with a 32-bit count in place of each pixel.
inline constexpr PixelLayout kHistogramLayout{kGreyLevels, 1, sizeof(std::uint32_t),
                                              kGreyLevels * sizeof(std::uint32_t)};

/// Without padding.
struct Converted {
  PixelLayout layout;
  Buffer<std::uint8_t> bytes;

  bool isHistogram() const { return layout.channels == kHistogramLayout.channels; }
  /// A histogram's.
  std::vector<std::uint32_t> counts() const;
};

using ConvertedPtr = std::shared_ptr<const Converted>;

struct ImageJob {
  ImagePtr image;
  ImageSettings settings = {};

  PixelLayout input() const { return layoutOf(3); }
  PixelLayout output() const {
    if (settings.op == ImageOp::Histogram) return kHistogramLayout;
    return layoutOf(settings.op == ImageOp::Swap || settings.op == ImageOp::Blur ? 3 : 1);
  }

  /// Whether only the pixels differ.
  bool sameShapeAs(const ImageJob& other) const {
    return settings == other.settings && image->width == other.image->width &&
           image->height == other.image->height;
  }

private:
  PixelLayout layoutOf(int channels) const {
    return {image->width, image->height, channels,
            static_cast<std::size_t>(image->width) * channels + settings.rowPadding};
  }
};

/// A batch's input and output on the host. Every frame has its own, so that no cache holds the next one.
class HostFrames {
public:
  /// Throws Error if they cannot fit in memory.
  explicit HostFrames(const ImageJob& job,
                      std::pmr::memory_resource* memory = std::pmr::new_delete_resource());

  /// Fills the batch with another image of the same size.
  void fill(const Image& image);

  const std::uint8_t* input(int frame) const { return &m_input[frame * m_inputLayout.bytes()]; }
  std::uint8_t* output(int frame) { return &m_output[frame * m_outputLayout.bytes()]; }
  /// Throws Error unless every frame came out the same.
  Converted result() const;

private:
  PixelLayout m_inputLayout;
  PixelLayout m_outputLayout;
  Buffer<std::uint8_t> m_input;
  Buffer<std::uint8_t> m_output;
};

/// Of histograms, a bin counts as a pixel.
struct ImageDifference {
  std::size_t pixels = 0;
  std::size_t differingPixels = 0;
  int largest = 0;
  /// Of A − B, over all values. Truncating shows here as a bias.
  double mean = 0;
};

/// They must be of one size.
ImageDifference compareImages(const Converted& a, const Converted& b);

}  // namespace voxelscope
