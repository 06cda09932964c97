#include "widgets/image/image_painter.hpp"

#include "widgets/theme/painting.hpp"
#include "widgets/theme/theme.hpp"

#include <QPainterPath>
#include <cmath>

namespace voxelscope {
namespace {

constexpr double kScaleForValues = 30;
constexpr double kScaleForBorders = 4;

double keptInView(double middle, double imageLength, double shownLength) {
  return shownLength >= imageLength ? imageLength / 2
                                    : std::clamp(middle, shownLength / 2, imageLength - shownLength / 2);
}

}  // namespace

ImagePainter::ImagePainter(const ImagePicture& picture, const ImageViewport& viewport, QSizeF size)
    : m_picture(picture), m_size(size.expandedTo({1, 1})) {
  const double scale = viewport.scale > 0
                           ? std::clamp(viewport.scale, std::min(fittedScale(), 1.0), kMostScale)
                           : fittedScale();
  m_viewport = {scale, keptInView(viewport.x, picture.width(), m_size.width() / scale),
                keptInView(viewport.y, picture.height(), m_size.height() / scale)};
}

double ImagePainter::fittedScale() const {
  return std::min({m_size.width() / m_picture.width(), m_size.height() / m_picture.height(), kMostScale});
}

QPointF ImagePainter::toScreen(QPointF place) const {
  return (place - QPointF(m_viewport.x, m_viewport.y)) * m_viewport.scale + QRectF({}, m_size).center();
}

QPointF ImagePainter::toImage(QPointF at) const {
  return (at - QRectF({}, m_size).center()) / m_viewport.scale + QPointF(m_viewport.x, m_viewport.y);
}

std::optional<Pixel> ImagePainter::pixelAt(QPointF at) const {
  const Pixel pixel{static_cast<int>(std::floor(toImage(at).x())),
                    static_cast<int>(std::floor(toImage(at).y()))};
  return m_picture.contains(pixel) ? std::optional(pixel) : std::nullopt;
}

QRect ImagePainter::visible() const {
  return QRectF(toImage({}), m_size / m_viewport.scale).toAlignedRect() &
         QRect(0, 0, m_picture.width(), m_picture.height());
}

QRectF ImagePainter::boxOf(const QRectF& pixels) const {
  return {toScreen(pixels.topLeft()), pixels.size() * m_viewport.scale};
}

void ImagePainter::draw(QPainter& painter) const {
  painter.fillRect(QRectF({}, m_size), theme().scene);
  const double deviceScale = m_viewport.scale * painter.device()->devicePixelRatioF();
  const int halvings = std::clamp(static_cast<int>(std::floor(-std::log2(deviceScale))), 0,
                                  static_cast<int>(m_picture.levels.size()) - 1);
  const auto& [layout, bytes] = m_picture.levels[halvings];
  const QRect shown = visible();
  const QRect part(QPoint(shown.left() >> halvings, shown.top() >> halvings),
                   QPoint(shown.right() >> halvings, shown.bottom() >> halvings));
  QImage image =
      QImage(bytes.get() + part.top() * layout.step + static_cast<std::size_t>(part.left()) * layout.channels,
             part.width(), part.height(), static_cast<qsizetype>(layout.step),
             layout.channels == 1 ? QImage::Format_Indexed8 : QImage::Format_RGB888);
  QList<QRgb> table;
  for (const Colour colour : m_picture.palette) table << toQt(colour).rgb();
  if (!table.isEmpty()) image.setColorTable(table);
  painter.save();
  painter.setClipRect(boxOf(shown), Qt::IntersectClip);
  painter.setRenderHint(QPainter::SmoothPixmapTransform, deviceScale < 1);
  painter.drawImage(boxOf(QRect(part.topLeft() * (1 << halvings), part.size() * (1 << halvings))),
                    image.convertToFormat(QImage::Format_RGB32));
  painter.restore();
  if (m_viewport.scale >= kScaleForValues) drawValues(painter);
}

void ImagePainter::drawValues(QPainter& painter) const {
  QFont font = smallFont();
  font.setPixelSize(std::clamp(static_cast<int>(m_viewport.scale / 4), 8, 13));
  painter.setFont(font);
  const QRect shown = visible();
  for (int y = shown.top(); y <= shown.bottom(); ++y) {
    for (int x = shown.left(); x <= shown.right(); ++x) {
      const Colour under = m_picture.colourAt({x, y});
      const QRectF box = boxOf(QRect(x, y, 1, 1));
      const bool light = greyOf(under.r, under.g, under.b) > 128;
      painter.setPen(light ? QColor(0, 0, 0, 36) : QColor(255, 255, 255, 36));
      painter.drawPolyline(QPolygonF{box.bottomLeft(), box.topLeft(), box.topRight()});
      painter.setPen(light ? Qt::black : Qt::white);
      painter.drawText(box, Qt::AlignCenter, toQt(m_picture.valueAt({x, y})));
    }
  }
}

void ImagePainter::drawBorders(QPainter& painter, const ThreadLayout& layout) const {
  if (layout.tiles) return drawTileBorders(painter, *layout.tiles);
  if (m_viewport.scale < kScaleForBorders) return;
  const std::size_t warp = layout.pixelsPerThread * kWarpLanes;
  const std::size_t block = layout.pixelsPerThread * layout.blockSize;
  const QRect shown = visible();
  for (int y = shown.top(); y <= shown.bottom(); ++y) {
    for (int x = shown.left(); x <= shown.right(); ++x) {
      const std::size_t index = static_cast<std::size_t>(y) * m_picture.width() + x;
      const QRectF box = boxOf(QRect(x, y, 1, 1));
      const auto mark = [&](const QColor& colour, double width) {
        painter.fillRect(QRectF(box.left() - width / 2, box.top(), width, box.height()), colour);
      };
      if (m_viewport.scale < kScaleForValues && index / block % 2 == 1)
        painter.fillRect(box, QColor(0, 0, 0, 70));
      if (index % block == 0) {
        mark(toQt(kBlockColour), 3);
      } else if (index % warp == 0) {
        mark(toQt(kWarpColour), 1.5);
      } else if (index % layout.pixelsPerThread == 0 &&
                 m_viewport.scale * static_cast<double>(layout.pixelsPerThread) >= 8) {
        mark(QColor(255, 255, 255, 70), 1);
      }
    }
  }
}

void ImagePainter::drawTileBorders(QPainter& painter, const ThreadLayout::Tiles& tiles) const {
  constexpr double kClosestLines = 7;
  const QRectF shown = visible();
  const QRectF area = boxOf(shown);
  const auto rule = [&](double across, double down, const QColor& colour, double width) {
    if (std::min(across, down) * m_viewport.scale < kClosestLines) return;
    for (int i = static_cast<int>(std::ceil(shown.left() / across)); i * across <= shown.right(); ++i)
      painter.fillRect(QRectF(toScreen({i * across, 0}).x() - width / 2, area.top(), width, area.height()),
                       colour);
    for (int i = static_cast<int>(std::ceil(shown.top() / down)); i * down <= shown.bottom(); ++i)
      painter.fillRect(QRectF(area.left(), toScreen({0, i * down}).y() - width / 2, area.width(), width),
                       colour);
  };
  rule(tiles.threadWidth, tiles.threadHeight, QColor(255, 255, 255, 40), 1);
  rule(tiles.width(), tiles.height(), toQt(kBlockColour), m_viewport.scale < kScaleForBorders ? 1 : 1.5);
}

void ImagePainter::outline(QPainter& painter, const QRectF& pixels, Colour colour, double outset) const {
  const QRectF box =
      boxOf(pixels).adjusted(-outset, -outset, outset, outset) & QRectF({}, m_size).adjusted(-9, -9, 9, 9);
  if (!box.isEmpty()) drawRimmed(painter, QPolygonF(box), toQt(colour), 1.4);
}

void ImagePainter::outlineTile(QPainter& painter, Pixel pixel, const ThreadLayout::Tiles& tiles) const {
  const auto [x, y] = tiles.threadOf(pixel);
  const QRectF thread(x * tiles.threadWidth, y * tiles.threadHeight, tiles.threadWidth, tiles.threadHeight);
  const QRectF block((x - x % tiles.threadsAcross) * tiles.threadWidth,
                     (y - y % tiles.threadsDown) * tiles.threadHeight, tiles.width(), tiles.height());
  if (tiles.halo > 0) {
    const QRectF read = block.adjusted(-tiles.halo, -tiles.halo, tiles.halo, tiles.halo);
    QPainterPath ring;
    ring.addRect(boxOf(read));
    ring.addRect(boxOf(block));
    painter.fillPath(ring, QColor(kHaloColour.r, kHaloColour.g, kHaloColour.b, 110));
    outline(painter, read, kHaloColour, 0);
  }
  outline(painter, block, kBlockColour, 0);
  if (tiles.threadsAcross == kWarpLanes)
    outline(painter, {block.left(), thread.top(), block.width(), thread.height()}, kWarpColour, 0);
  if (thread.width() * m_viewport.scale < kScaleForBorders)
    return drawRing(painter, boxOf(thread).center(), 8);
  outline(painter, thread, kThreadColour, 0);
}

void ImagePainter::outlineRun(QPainter& painter, std::size_t index, std::size_t length, Colour colour,
                              double outset) const {
  const std::size_t width = m_picture.width();
  const std::size_t end = std::min(index - index % length + length, width * m_picture.height());
  for (std::size_t at = index - index % length; at < end;) {
    const std::size_t rows = at % width == 0 ? (end - at) / width : 0;
    const std::size_t columns = rows > 0 ? width : std::min(end - at, width - at % width);
    const QRect run(static_cast<int>(at % width), static_cast<int>(at / width), static_cast<int>(columns),
                    std::max(1, static_cast<int>(rows)));
    outline(painter, run, colour, outset);
    at += columns * run.height();
  }
}

void ImagePainter::drawProbe(QPainter& painter, Pixel pixel,
                             const std::optional<ThreadLayout>& layout) const {
  if (!m_picture.contains(pixel)) return;
  painter.setRenderHint(QPainter::Antialiasing);
  if (layout && layout->tiles) return outlineTile(painter, pixel, *layout->tiles);
  const std::size_t index = static_cast<std::size_t>(pixel.y) * m_picture.width() + pixel.x;
  if (layout) {
    outlineRun(painter, index, layout->pixelsPerThread * layout->blockSize, kBlockColour, 4);
    outlineRun(painter, index, layout->pixelsPerThread * kWarpLanes, kWarpColour, 1.5);
  }
  if (m_viewport.scale < kScaleForBorders)
    return drawRing(painter, boxOf(QRect(pixel.x, pixel.y, 1, 1)).center(), 8);
  outlineRun(painter, index, layout ? layout->pixelsPerThread : 1, kThreadColour, -1);
}

}  // namespace voxelscope
