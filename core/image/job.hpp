#pragma once

#include "core/base/parameter.hpp"
#include "core/image/conversion.hpp"
#include "core/io/image.hpp"

#include <array>

namespace voxelscope {

inline constexpr std::array<std::string_view, 3> kImageOpKeys{"gray", "swap", "fused"};

inline std::string_view keyOf(ImageOp op) {
  return kImageOpKeys.at(static_cast<std::size_t>(op));
}

/// Throws UsageError for an unknown key.
ImageOp parseImageOp(std::string_view key);

struct ImageSettings {
  ImageOp op = ImageOp::Gray;
  int frames = 1;
  int rowPadding = 0;
  /// The rest are for GPU backends.
  int streams = 2;
  int blockSize = 256;
  bool pinned = true;
};

struct ImageParameter : Parameter {
  using Member = int ImageSettings::*;
  Member member;
};

inline constexpr std::array kImageParameters{
    ImageParameter{
        {"frames", "--frames", "Frames", "", 1, 1000,
         "Copies of the image that make the batch, each in memory of its own.", Parameter::Steps::Whole},
        &ImageSettings::frames},
    ImageParameter{{"row_padding", "--row-padding", "Row padding", "B", 0, 4096,
                    "Unused bytes after each row of the input and the output.", Parameter::Steps::Whole},
                   &ImageSettings::rowPadding},
    ImageParameter{{"streams", "--streams", "Streams", "", 1, 8,
                    "Frames take turns on so many streams, so that their transfers and kernels can overlap.",
                    Parameter::Steps::Whole},
                   &ImageSettings::streams},
    ImageParameter{{"block_size", "--block-size", "Block size", "", 32, 1024,
                    "Threads in a block: a whole number of warps of 32.", Parameter::Steps::Whole},
                   &ImageSettings::blockSize}};

/// Throws UsageError.
void validate(const ImageSettings& settings);

/// Without padding.
struct Converted {
  PixelLayout layout;
  Buffer<std::uint8_t> bytes;
};

using ConvertedPtr = std::shared_ptr<const Converted>;

struct ImageJob {
  ImagePtr image;
  ImageSettings settings = {};

  PixelLayout input() const { return layoutOf(3); }
  PixelLayout output() const { return layoutOf(settings.op == ImageOp::Swap ? 3 : 1); }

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

struct ImageDifference {
  std::size_t pixels = 0;
  std::size_t differingPixels = 0;
  int largest = 0;
  /// Of A less B, over all values. Truncating shows here as a bias.
  double mean = 0;
};

/// They must be of one size.
ImageDifference compareImages(const Converted& a, const Converted& b);

}  // namespace voxelscope
