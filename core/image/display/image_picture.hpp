#pragma once

#include "core/display/layer.hpp"
#include "core/image/display/choices.hpp"
#include "core/image/job.hpp"

namespace voxelscope {

/// An image made ready to draw at any scale.
struct ImagePicture {
  /// Without padding. One channel is an index into the palette, and three are RGB.
  struct Level {
    PixelLayout layout;
    std::shared_ptr<const std::uint8_t> bytes;
  };

  /// The whole image, and then each at half the size of the last.
  std::vector<Level> levels;
  std::vector<Colour> palette = {};
  Legend legend = {};
  /// What is written on a pixel that is drawn large enough, with a line for each channel.
  std::function<std::string(Pixel)> valueAt = {};

  int width() const { return levels[0].layout.width; }
  int height() const { return levels[0].layout.height; }
  bool contains(Pixel pixel) const {
    return pixel.x >= 0 && pixel.y >= 0 && pixel.x < width() && pixel.y < height();
  }
  Colour colourAt(Pixel pixel) const;
};

using ImagePicturePtr = std::shared_ptr<const ImagePicture>;

/// The result itself, or for a histogram its bars.
ConvertedPtr drawnResult(const ConvertedPtr& result);
/// That, as a PNG. On failure an existing file stays as it was.
void saveResult(const ConvertedPtr& result, const std::string& path);

ImagePicturePtr pictureOf(const ImagePtr& image, const Task& task = {});
ImagePicturePtr pictureOf(const ConvertedPtr& result, const Task& task = {});
/// Of A − B, in the channel where they differ most; `full` gets the full colour. A single pixel that
/// differs stays visible at every scale.
ImagePicturePtr differencePicture(const ConvertedPtr& a, const ConvertedPtr& b, int full,
                                  const Task& task = {});

}  // namespace voxelscope
