#include "widgets/bev/camera_view.hpp"

#include "widgets/charts/legend_strip.hpp"
#include "widgets/charts/tile_layout.hpp"
#include "widgets/theme/painting.hpp"
#include "widgets/theme/theme.hpp"

#include <QMouseEvent>

namespace voxelscope {
namespace {

constexpr double kLine = 17;

QPointF pointIn(const QRectF& area, double across, double down) {
  return area.topLeft() + QPointF(across * area.width(), down * area.height());
}

void drawDots(QPainter& painter, const std::vector<CameraPicture::Dot>& dots, const QRectF& area) {
  // Only the nearest in each small square is drawn, so that the image shows between them.
  const double size = area.height() < 200 ? 1 : 2;
  const double pitch = area.height() < 200 ? 3 : 4;
  const auto squares = [pitch](double pixels) { return static_cast<std::size_t>(pixels / pitch); };
  const std::size_t columns = squares(area.width()) + 1;
  std::vector<bool> taken(columns * (squares(area.height()) + 1));
  for (const CameraPicture::Dot& dot : dots) {
    const std::size_t square =
        squares(dot.down * area.height()) * columns + squares(dot.across * area.width());
    if (taken[square]) continue;
    taken[square] = true;
    painter.fillRect(
        QRectF(pointIn(area, dot.across, dot.down) - QPointF(size, size) / 2, QSizeF(size, size)),
        toQt(dot.colour));
  }
}

void drawName(QPainter& painter, const CameraPicture& picture, const QRectF& area) {
  const std::optional<double>& offset = picture.camera.offsetMs;
  const QString name = painter.fontMetrics().elidedText(
      toQt(picture.camera.name) + (offset ? QString::asprintf("  %+.1f ms", *offset) : QString()),
      Qt::ElideMiddle, static_cast<int>(area.width()) - 20);
  const QRectF plate(area.topLeft(), QSizeF(painter.fontMetrics().horizontalAdvance(name) + 19, kLine - 2));
  painter.fillRect(plate, veil(215));
  painter.fillRect(QRectF(plate.left() + 4, plate.center().y() - 3.5, 7, 7),
                   toQt(distinctColour(picture.index)));
  painter.setPen(theme().text);
  painter.drawText(plate.adjusted(15, 0, 0, 0), Qt::AlignVCenter, name);
}

}  // namespace

void CameraView::setPictures(CameraPicturesPtr pictures) {
  m_pictures = std::move(pictures);
  std::erase_if(m_scaled, [this](const auto& entry) {
    return std::ranges::none_of(m_pictures->cameras, [&](const CameraPicture& picture) {
      return picture.camera.image == entry.first;
    });
  });
  pictureChanged();
}

void CameraView::showOnly(std::optional<std::size_t> camera) {
  if (camera != std::exchange(m_only, camera)) pictureChanged();
}

void CameraView::setCurrent(std::optional<std::size_t> camera) {
  if (camera != std::exchange(m_current, camera)) update();
}

void CameraView::setProbe(const BevProbePtr& probe) {
  if (probe != std::exchange(m_probe, probe)) update();
}

std::vector<CameraView::Placed> CameraView::placed(QSizeF size) const {
  const auto shapeOf = [](const CameraPicture& picture) {
    return QSizeF(picture.camera.optics.width, picture.camera.optics.height);
  };
  std::vector<Placed> all;
  for (const CameraPicture& picture : m_pictures->cameras) {
    if (m_only.value_or(picture.index) == picture.index) all.push_back({&picture, {}});
  }
  if (all.empty()) return all;
  const TileLayout layout(all.size(), shapeOf(*all[0].picture),
                          QRectF({}, size).adjusted(1, 1, -1, m_only ? 0 : -kLine), 3);
  for (std::size_t i = 0; i < all.size(); ++i) {
    QRectF area({}, shapeOf(*all[i].picture).scaled(layout.at(i).size(), Qt::KeepAspectRatio));
    area.moveCenter(layout.at(i).center());
    all[i].area = area.toRect();
  }
  return all;
}

QRectF CameraView::areaOf(std::size_t camera) const {
  for (const Placed& one : placed(size())) {
    if (one.picture->index == camera) return one.area;
  }
  return {};
}

std::optional<ImagePlace> CameraView::placeAt(QPointF point) const {
  for (const auto& [picture, area] : placed(size())) {
    if (area.contains(point))
      return ImagePlace{picture->index, (point.x() - area.left()) / area.width(),
                        (point.y() - area.top()) / area.height()};
  }
  return std::nullopt;
}

const QImage& CameraView::scaledImage(const Placed& one, double pixelRatio) const {
  const Image& image = *one.picture->camera.image;
  QImage& scaled = m_scaled[one.picture->camera.image];
  if (const QSize size = (one.area.size() * pixelRatio).toSize(); scaled.size() != size)
    scaled = QImage(image.pixels.data(), image.width, image.height, qsizetype{3} * image.width,
                    QImage::Format_RGB888)
                 .scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  return scaled;
}

void CameraView::drawFooter(QPainter& painter, const QRectF& line) const {
  constexpr double kBar = 110;
  const auto& scale = m_pictures->scale;
  double x = line.left();
  const auto write = [&](const QString& text) {
    painter.drawText(QRectF(x, line.top(), line.width(), line.height()), Qt::AlignVCenter, text);
    x += painter.fontMetrics().horizontalAdvance(text) + 6;
  };
  painter.setPen(theme().muted);
  if (scale) {
    write("LiDAR points by depth, log scale:  " + toQt(scale->ticks()[0].label));
    drawColourBar(painter, scale->map, {x, line.center().y() - 3.5, kBar, 7});
    x += kBar + 6;
    write(toQt(scale->ticks()[1].label));
  }
  const QString hint = "Point at a pixel for its ray; click a camera to enlarge it";
  const bool inFigure = painter.device()->devType() == QInternal::Image;
  if (!inFigure && x + painter.fontMetrics().horizontalAdvance(hint) < line.right())
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, hint);
}

void CameraView::paintPicture(QPainter& painter, QSizeF size) const {
  painter.setFont(smallFont());
  for (const Placed& one : placed(size)) {
    if (one.picture->camera.image) {
      painter.drawImage(one.area, scaledImage(one, painter.device()->devicePixelRatioF()));
    } else {
      painter.fillRect(one.area, emptyBrush());
    }
    drawDots(painter, one.picture->dots, one.area);
    if (!one.picture->camera.image)
      drawCaption(painter, one.area, "No image", Qt::AlignCenter, theme().muted);
  }
  if (!m_only && !m_pictures->cameras.empty())
    drawFooter(painter, {4, size.height() - kLine + 1, size.width() - 8, kLine});
}

void CameraView::drawPatches(QPainter& painter, const Placed& one) const {
  constexpr double kSmallest = 2;
  constexpr double kRing = 7;
  std::vector<QRectF> boxes;
  QRectF all;
  for (const ImagePatch& patch : m_probe->patches) {
    if (patch.camera != one.picture->index) continue;
    const QRectF exact(pointIn(one.area, patch.left, patch.top),
                       pointIn(one.area, patch.right, patch.bottom));
    QRectF& box = boxes.emplace_back(QPointF(), exact.size().expandedTo({kSmallest, kSmallest}));
    box.moveCenter(exact.center());
    all |= box;
  }
  if (m_probe->cell && !boxes.empty()) painter.fillRect(one.area, QColor(0, 0, 0, 110));
  for (const QRectF& box : boxes) painter.fillRect(box, toQt(kRingColour));
  painter.setRenderHint(QPainter::Antialiasing);
  if (!boxes.empty() && std::max(all.width(), all.height()) < kRing) drawRing(painter, all.center(), kRing);
}

void CameraView::paintMarks(QPainter& painter, QSizeF size) const {
  painter.setFont(smallFont());
  for (const Placed& one : placed(size)) {
    painter.save();
    painter.setClipRect(one.area, Qt::IntersectClip);
    if (m_probe) drawPatches(painter, one);
    if (!m_only) drawName(painter, *one.picture, one.area);
    painter.setPen(QPen(theme().accent, 4));
    painter.setBrush(Qt::NoBrush);
    if (one.picture->index == m_current) painter.drawRect(one.area);
    painter.restore();
  }
}

void CameraView::mouseMoveEvent(QMouseEvent* event) {
  emit pointed(placeAt(event->position()));
}

void CameraView::mousePressEvent(QMouseEvent* event) {
  if (const auto place = placeAt(event->position())) emit clicked(place->camera);
}

void CameraView::leaveEvent(QEvent*) {
  emit pointed(std::nullopt);
}

}  // namespace voxelscope
