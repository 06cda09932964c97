#pragma once

#include "core/image/display/image_picture.hpp"
#include "core/image/pixel_owner.hpp"

#include <QPainter>

namespace voxelscope {

/// Of the marks around the probed pixel's thread, warp and block.
inline constexpr Colour kThreadColour = opaque(0xffffff);
inline constexpr Colour kWarpColour = opaque(0x2ee6d6);
inline constexpr Colour kBlockColour = opaque(0xff7ad9);
inline constexpr Colour kHaloColour = opaque(0xffd54a);

/// Places an image in a view of some size, and draws it.
class ImagePainter {
public:
  static constexpr double kMostScale = 128;

  ImagePainter(const ImagePicture& picture, const ImageViewport& viewport, QSizeF size);

  /// With the scale at which the whole image fits in place of 0, and the image kept in view.
  const ImageViewport& viewport() const { return m_viewport; }
  double fittedScale() const;
  QPointF toScreen(QPointF place) const;
  QPointF toImage(QPointF at) const;
  std::optional<Pixel> pixelAt(QPointF at) const;

  /// With each pixel's value on it, where there is room.
  void draw(QPainter& painter) const;
  /// The borders between all blocks, warps and threads, as far as the scale can show them.
  void drawBorders(QPainter& painter, const ThreadLayout& layout) const;
  void drawProbe(QPainter& painter, Pixel pixel, const std::optional<ThreadLayout>& layout) const;

private:
  /// The pixels that are on show.
  QRect visible() const;
  QRectF boxOf(const QRectF& pixels) const;
  void drawValues(QPainter& painter) const;
  void drawTileBorders(QPainter& painter, const ThreadLayout::Tiles& tiles) const;
  void outlineTile(QPainter& painter, Pixel pixel, const ThreadLayout::Tiles& tiles) const;
  void outline(QPainter& painter, const QRectF& pixels, Colour colour, double outset) const;
  /// Around the run of `length` pixels, row after row, that holds `index`.
  void outlineRun(QPainter& painter, std::size_t index, std::size_t length, Colour colour,
                  double outset) const;

  const ImagePicture& m_picture;
  ImageViewport m_viewport;
  QSizeF m_size;
};

}  // namespace voxelscope
