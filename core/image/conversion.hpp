#pragma once

#include "core/base/portable.hpp"

// The arithmetic that every exact backend shares.
namespace voxelscope {

enum class ImageOp {
  /// RGB to grey.
  Gray,
  /// BGR to RGB, and back.
  Swap,
  /// BGR to grey: the swap and then the grey, in one pass.
  Fused,
  /// Gaussian, of each channel.
  Blur,
  /// |dx| + |dy| of the grey, up to 255.
  Sobel,
  /// The count of each level of the grey.
  Histogram,
};

/// Whether an output pixel depends on the pixels around it.
constexpr bool isFilter(ImageOp op) {
  return op == ImageOp::Blur || op == ImageOp::Sobel;
}
/// Whether it depends on one pixel alone.
constexpr bool isConversion(ImageOp op) {
  return op <= ImageOp::Fused;
}

inline constexpr int kGreyLevels = 256;

/// BT.601 in 15-bit fixed point, as in OpenCV.
VOXELSCOPE_SHARED std::uint8_t greyOf(unsigned red, unsigned green, unsigned blue) {
  return static_cast<std::uint8_t>((9798 * red + 19235 * green + 3735 * blue + 16384) >> 15U);
}

/// Rows of 8-bit pixels. A row may end in padding.
struct PixelLayout {
  int width = 0;
  int height = 0;
  int channels = 3;
  /// Bytes from one row to the next.
  std::size_t step = 0;

  VOXELSCOPE_SHARED std::size_t rowBytes() const { return static_cast<std::size_t>(width) * channels; }
  VOXELSCOPE_SHARED std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
  std::size_t bytes() const { return step * height; }
};

}  // namespace voxelscope
