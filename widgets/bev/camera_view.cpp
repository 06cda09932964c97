#include "widgets/bev/camera_view.hpp"

#include "widgets/charts/legend_strip.hpp"
#include "widgets/charts/tile_layout.hpp"
#include "widgets/theme/painting.hpp"
#include "widgets/theme/theme.hpp"

#include <QMouseEvent>
#include <QPainterPath>

namespace voxelscope {
namespace {

constexpr double kLine = 17;

QPointF pointIn(const QRectF& area, double across, double down) {
  return area.topLeft() + QPointF(across * area.width(), down * area.height());
}

void drawDots(QPainter& painter, const std::vector<CameraPicture::Dot>& dots, const QRectF& area,
              const QRectF& shown) {
  // Only the nearest in each small square is drawn, so that the image shows between them.
  const double size = area.height() < 200 ? 1 : std::clamp(std::floor(area.height() / 700), 2.0, 5.0);
  const double pitch = size + 2;
  const auto squares = [pitch](double pixels) { return static_cast<std::size_t>(pixels / pitch); };
  const std::size_t columns = squares(shown.width()) + 1;
  std::vector<bool> taken(columns * (squares(shown.height()) + 1));
  for (const CameraPicture::Dot& dot : dots) {
    const QPointF at = pointIn(area, dot.across, dot.down);
    if (!shown.contains(at)) continue;
    const std::size_t square = squares(at.y() - shown.top()) * columns + squares(at.x() - shown.left());
    if (taken[square]) continue;
    taken[square] = true;
    painter.fillRect(QRectF(at - QPointF(size, size) / 2, QSizeF(size, size)), toQt(dot.colour));
  }
}

/// What the network does not see is dimmed.
void drawCrop(QPainter& painter, const Optics& optics, const QRectF& area) {
  const InputView view = optics.view();
  const auto corner = [&](double x, double y) {
    return pointIn(area, x / view.scaleX / optics.width, y / view.scaleY / optics.height);
  };
  const QRectF crop(corner(view.left, view.top), corner(view.left + view.width, view.top + view.height));
  if (crop.adjusted(-1, -1, 1, 1).contains(area)) return;
  QPainterPath outside;
  outside.addRect(area);
  outside.addRect(crop & area);
  painter.fillPath(outside, QColor(0, 0, 0, 150));
  painter.setPen(QPen(Qt::white, 1, Qt::DashLine));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(crop.adjusted(0, 0, -1, -1));
}

void drawBoxes(QPainter& painter, const std::vector<Stroke>& strokes, const QRectF& area) {
  painter.setRenderHint(QPainter::Antialiasing);
  QRegion tagged;
  for (const Stroke& stroke : strokes) {
    QPolygonF line;
    for (const Vec3d point : stroke.points) line << pointIn(area, point.x, point.y);
    if (!line.boundingRect().adjusted(-1, -1, 1, 1).intersects(area)) continue;
    painter.setPen(QPen(toQt(stroke.colour), area.height() < 200 ? 1 : 1.5));
    painter.drawPolyline(line);
    if (!stroke.label.empty() && area.height() >= 200)
      drawTag(painter, line.boundingRect().topLeft() - QPointF(0, 2), toQt(stroke.label), toQt(stroke.colour),
              tagged);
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
  if (camera == std::exchange(m_only, camera)) return;
  setFocusPolicy(camera ? Qt::StrongFocus : Qt::NoFocus);
  m_zoom = 1;
  pictureChanged();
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
    if (m_zoom == 1) continue;
    const QSizeF zoomed = area.size() * m_zoom;
    all[i].area = {area.center() - QPointF(m_middle.x() * zoomed.width(), m_middle.y() * zoomed.height()),
                   zoomed};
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
    write(toQt(m_pictures->scaleTitle + ":  " + scale->ticks()[0].label));
    drawColourBar(painter, scale->map, {x, line.center().y() - 3.5, kBar, 7});
    x += kBar + 6;
    write(toQt(scale->ticks()[1].label));
  }
  const QString hint = "Point at a pixel for its ray; click a camera to enlarge it";
  const bool inFigure = painter.device()->devType() == QInternal::Image;
  if (!inFigure && x + painter.fontMetrics().horizontalAdvance(hint) < line.right())
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, hint);
}

void CameraView::drawImage(QPainter& painter, const Placed& one, QSizeF size) const {
  const Image& image = *one.picture->camera.image;
  if (m_zoom == 1 || one.area.width() < image.width)
    return painter.drawImage(one.area, scaledImage(one, painter.device()->devicePixelRatioF()));
  // Each pixel stays a square, and only those on show are drawn.
  const double pixel = one.area.width() / image.width;
  const QTransform toScreen(pixel, 0, 0, one.area.height() / image.height, one.area.left(), one.area.top());
  const QRect part =
      toScreen.inverted().mapRect(QRectF({}, size)).toAlignedRect() & QRect(0, 0, image.width, image.height);
  painter.drawImage(toScreen.mapRect(QRectF(part)), QImage(image.pixels.data(), image.width, image.height,
                                                           qsizetype{3} * image.width, QImage::Format_RGB888)
                                                        .copy(part));
}

void CameraView::paintPicture(QPainter& painter, QSizeF size) const {
  painter.setFont(smallFont());
  for (const Placed& one : placed(size)) {
    const QRectF shown = one.area & QRectF({}, size);
    painter.save();
    painter.setClipRect(shown, Qt::IntersectClip);
    if (one.picture->camera.image) {
      drawImage(painter, one, size);
    } else {
      painter.fillRect(shown, emptyBrush());
    }
    drawDots(painter, one.picture->dots, one.area, shown);
    drawCrop(painter, one.picture->camera.optics, one.area);
    drawBoxes(painter, one.picture->boxes, one.area);
    if (!one.picture->camera.image) drawCaption(painter, shown, "No image", Qt::AlignCenter, theme().muted);
    painter.restore();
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
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(toQt(kRingColour), 1));
  for (const QRectF& box : boxes) {
    // A large one would hide the pixels that were zoomed in on.
    const bool hollow = m_only && box.width() > 2 * kRing;
    if (hollow) {
      painter.drawPolygon(QPolygonF(box));
    } else {
      painter.fillRect(box, toQt(kRingColour));
    }
  }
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

void CameraView::pan(QPointF pixels) {
  const QRectF area = areaOf(m_only.value_or(0));
  if (m_zoom == 1 || area.isEmpty()) return;
  m_middle = {std::clamp(m_middle.x() - pixels.x() / area.width(), 0.0, 1.0),
              std::clamp(m_middle.y() - pixels.y() / area.height(), 0.0, 1.0)};
  pictureChanged();
}

void CameraView::zoom(double factor, QPointF towards) {
  constexpr double kLargestPixel = 48;
  const std::vector<Placed> all = placed(size());
  if (!m_only || all.empty() || all[0].area.isEmpty()) return;
  const QRectF before = all[0].area;
  if (m_zoom == 1) m_middle = {0.5, 0.5};
  m_zoom = std::max(
      1.0, m_zoom * std::min(factor, kLargestPixel * all[0].picture->camera.optics.width / before.width()));
  pan(towards - pointIn(areaOf(*m_only), (towards.x() - before.left()) / before.width(),
                        (towards.y() - before.top()) / before.height()));
  pictureChanged();
}

void CameraView::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() != Qt::NoButton) pan(event->position() - std::exchange(m_dragged, event->position()));
  emit pointed(placeAt(event->position()));
}

void CameraView::mousePressEvent(QMouseEvent* event) {
  m_dragged = event->position();
  if (const auto place = placeAt(event->position())) emit clicked(place->camera);
}

void CameraView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (m_only) {
    zoom(0, {});
  } else {
    mousePressEvent(event);
  }
}

void CameraView::wheelEvent(QWheelEvent* event) {
  zoom(std::pow(1.25, event->angleDelta().y() / 120.0), event->position());
}

void CameraView::keyPressEvent(QKeyEvent* event) {
  constexpr double kStep = 40;
  switch (event->key()) {
    case Qt::Key_Left: return pan({kStep, 0});
    case Qt::Key_Right: return pan({-kStep, 0});
    case Qt::Key_Up: return pan({0, kStep});
    case Qt::Key_Down: return pan({0, -kStep});
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(1.5, QRectF(rect()).center());
    case Qt::Key_Minus: return zoom(1 / 1.5, QRectF(rect()).center());
    default: event->ignore();
  }
}

void CameraView::leaveEvent(QEvent*) {
  emit pointed(std::nullopt);
}

}  // namespace voxelscope
