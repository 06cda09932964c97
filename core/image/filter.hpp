#pragma once

#include "core/image/conversion.hpp"

#include <array>

// The arithmetic of blur and Sobel, which every backend shares. It is in integers, and rounds once at the
// end, so rows and columns may be taken in either order.
namespace voxelscope {

inline constexpr int kWidestBlur = 31;
inline constexpr int kWidestSobel = 7;

/// A filter's weights along one axis.
struct Taps {
  int count = 1;
  /// A blur's add up to 1 << bits.
  int bits = 0;
  std::array<int, kWidestBlur> smooth{};
  /// Sobel's, across an edge.
  std::array<int, kWidestSobel> derive{};

  VOXELSCOPE_SHARED int radius() const { return count / 2; }
  /// Of a sum that has been weighted along both axes.
  VOXELSCOPE_SHARED std::uint8_t blurred(unsigned sum) const {
    return static_cast<std::uint8_t>((sum + (1U << 2 * bits >> 1U)) >> 2 * bits);
  }
};

/// OpenCV's, for 8-bit images and a sigma of 0. `count` is odd.
Taps tapsOf(ImageOp op, int count);

/// The pixel that stands in for one beyond the image: -1 is 1, as in OpenCV's BORDER_REFLECT_101.
VOXELSCOPE_SHARED int reflected(int place, int size) {
  if (size == 1) return 0;
  while (place < 0 || place >= size) place = place < 0 ? -place : 2 * size - 2 - place;
  return place;
}

VOXELSCOPE_SHARED std::uint8_t edgeStrength(int alongX, int alongY) {
  const int sum = (alongX < 0 ? -alongX : alongX) + (alongY < 0 ? -alongY : alongY);
  return static_cast<std::uint8_t>(sum < 255 ? sum : 255);
}

/// The definition, for one pixel: every tap of the square around it is loaded and weighed.
VOXELSCOPE_SHARED void filterPixel(ImageOp op, const Taps& taps, const std::uint8_t* in,
                                   const PixelLayout& layout, int x, int y, std::uint8_t* out) {
  std::array<int, 3> sums{};
  for (int dy = 0; dy < taps.count; ++dy) {
    const std::uint8_t* row = in + reflected(y + dy - taps.radius(), layout.height) * layout.step;
    for (int dx = 0; dx < taps.count; ++dx) {
      const std::uint8_t* pixel = row + 3 * reflected(x + dx - taps.radius(), layout.width);
      if (op == ImageOp::Blur) {
        for (int c = 0; c < 3; ++c) sums[c] += taps.smooth[dy] * taps.smooth[dx] * pixel[c];
      } else {
        const int grey = greyOf(pixel[0], pixel[1], pixel[2]);
        sums[0] += taps.smooth[dy] * taps.derive[dx] * grey;
        sums[1] += taps.derive[dy] * taps.smooth[dx] * grey;
      }
    }
  }
  if (op == ImageOp::Sobel) {
    *out = edgeStrength(sums[0], sums[1]);
    return;
  }
  for (int c = 0; c < 3; ++c) out[c] = taps.blurred(sums[c]);
}

// How the tuned GPU kernels deal out their work. The overlay draws the same.
inline constexpr int kTunedRows = 8;
inline constexpr int kTunedHistogramSteps = 8;

/// Whether the tuned backend has a kernel of its own for it. Otherwise it uses the shared-memory one.
constexpr bool hasTunedFilter(ImageOp op, int count) {
  return count == 3 || (count == 5 && op == ImageOp::Blur);
}

}  // namespace voxelscope
