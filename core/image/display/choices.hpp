#pragma once

#include <optional>

// What the user chose to see of an image, as plain values, so that a study can hold it.
namespace voxelscope {

struct Pixel {
  int x = 0;
  int y = 0;

  friend bool operator==(Pixel, Pixel) = default;
};

/// How a GPU kernel deals pixels to threads.
enum class ImageKernel { PerPixel, Planar, Wide, Shared };

enum class ImagePane { Input, Output, Difference };

struct ImageViewport {
  /// Screen pixels to one of the image's. At 0 the whole image fits.
  double scale = 0;
  /// The middle of the view, in the image's pixels.
  double x = 0;
  double y = 0;

  friend bool operator==(const ImageViewport&, const ImageViewport&) = default;
};

struct ImageChoices {
  ImageViewport viewport = {};
  std::optional<ImageKernel> overlay = ImageKernel::PerPixel;
  std::optional<Pixel> pinned = {};
  bool showsB = false;
  /// The difference that gets the full colour. With 0, the largest that there is.
  int fullDifference = 0;
  std::optional<ImagePane> maximised = {};

  friend bool operator==(const ImageChoices&, const ImageChoices&) = default;
};

}  // namespace voxelscope
