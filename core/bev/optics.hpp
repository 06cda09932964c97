#pragma once

#include "core/geometry/lens.hpp"
#include "core/geometry/pose.hpp"

#include <algorithm>

// Cameras, in float64 and IEEE operations alone, so that the CPU and the GPU put a sample in the same cell.
namespace voxelscope {

/// The part of an image that a network sees: it is resized by these factors, and then cropped.
struct InputView {
  double scaleX = 1, scaleY = 1;
  double left = 0, top = 0;
  /// 0 stands for the whole image as it is.
  double width = 0, height = 0;

  friend bool operator==(const InputView&, const InputView&) = default;
};

struct Optics {
  int width = 0;
  int height = 0;
  Lens lens;
  Pose toLidar;
  InputView crop = {};
  /// The first and last features lie on the view's first and last pixels, and not amid the pixels they cover.
  bool featuresOnEnds = false;

  VOXELSCOPE_SHARED InputView view() const {
    return crop.width > 0 ? crop : InputView{1, 1, 0, 0, 1.0 * width, 1.0 * height};
  }

  /// Features span the view, so the two strides may differ.
  VOXELSCOPE_SHARED PixelPoint pixelOfFeature(int row, int column, int rows, int columns) const {
    const InputView seen = view();
    return {along(column, columns, seen.left, seen.width, seen.scaleX),
            along(row, rows, seen.top, seen.height, seen.scaleY)};
  }

  /// The column and row of the nearest feature. They may lie outside.
  PixelPoint featureAt(PixelPoint pixel, int rows, int columns) const {
    const auto nearest = [this](double at, int count, double start, double size, double scale) {
      if (!featuresOnEnds) return std::floor(((at + 0.5) * scale - start) / size * count);
      const double within = at * scale - start;
      return within < -0.5 || within >= size - 0.5
                 ? -1
                 : std::max(0.0, std::round(within / std::max(1.0, size - 1) * (count - 1)));
    };
    const InputView seen = view();
    return {nearest(pixel.u, columns, seen.left, seen.width, seen.scaleX),
            nearest(pixel.v, rows, seen.top, seen.height, seen.scaleY)};
  }

  friend bool operator==(const Optics&, const Optics&) = default;

private:
  VOXELSCOPE_SHARED double along(int feature, int features, double start, double size, double scale) const {
    if (featuresOnEnds) return (start + feature * (size - 1) / greater(features - 1, 1)) / scale;
    return (start + (feature + 0.5) * (size / features)) / scale - 0.5;
  }
};

}  // namespace voxelscope
