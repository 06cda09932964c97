#include "widgets/charts/tile_grid.hpp"

#include "widgets/theme/theme.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace voxelscope {
namespace {

constexpr double kLabelWidth = 78;
constexpr double kHeading = 16;

void drawIfItFits(QPainter& painter, const QRectF& area, int alignment, const QString& text) {
  if (painter.fontMetrics().horizontalAdvance(text) <= area.width() && area.height() >= 10)
    painter.drawText(area, alignment, text);
}

void drawTile(QPainter& painter, const Tile& tile, const QRectF& area) {
  QColor fill = tile.colour ? toQt(*tile.colour) : theme().control;
  if (tile.doubtful) fill.setAlpha(70);
  painter.setPen(Qt::NoPen);
  painter.setBrush(fill);
  painter.drawRoundedRect(area, 3, 3);
  const QColor ink =
      !tile.colour || tile.doubtful ? theme().muted : QColor(qGray(fill.rgb()) > 135 ? 0x14161a : 0xffffff);
  painter.setBrush(ink);
  if (tile.marked) painter.drawEllipse(area.topLeft() + QPointF(6, 6), 2.2, 2.2);
  painter.setPen(ink);
  drawIfItFits(painter, area, Qt::AlignCenter, tile.text);
}

}  // namespace

TileGrid::TileGrid() {
  setMinimumSize(240, 90);
  setFocusPolicy(Qt::StrongFocus);
}

void TileGrid::setTiles(Tiles tiles) {
  m_tiles = std::move(tiles);
  update();
}

QRectF TileGrid::areaOf(std::size_t tile) const {
  const auto [row, column] = std::lldiv(static_cast<qsizetype>(tile), m_tiles.columns.size());
  const QSizeF size((width() - kLabelWidth) / static_cast<double>(m_tiles.columns.size()),
                    (height() - kHeading) / static_cast<double>(m_tiles.rows.size()));
  return QRectF({kLabelWidth + static_cast<double>(column) * size.width(),
                 kHeading + static_cast<double>(row) * size.height()},
                size)
      .adjusted(1, 1, -1, -1);
}

std::optional<std::size_t> TileGrid::tileAt(QPointF position) const {
  for (std::size_t i = 0; i < m_tiles.tiles.size(); ++i) {
    if (areaOf(i).adjusted(-1, -1, 1, 1).contains(position)) return i;
  }
  return std::nullopt;
}

void TileGrid::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(smallFont());
  painter.setPen(theme().muted);
  painter.drawText(QRectF(0, 0, kLabelWidth + 12, kHeading), Qt::AlignVCenter, m_tiles.corner);
  for (qsizetype column = 0; column < m_tiles.columns.size(); ++column)
    drawIfItFits(painter, {areaOf(column).left(), 0, areaOf(column).width(), kHeading}, Qt::AlignCenter,
                 m_tiles.columns[column]);
  for (qsizetype row = 0; row < m_tiles.rows.size(); ++row) {
    const QRectF first = areaOf(row * m_tiles.columns.size());
    drawIfItFits(painter, {0, first.top(), kLabelWidth - 6, first.height()},
                 Qt::AlignRight | Qt::AlignVCenter, m_tiles.rows[row]);
  }
  for (std::size_t i = 0; i < m_tiles.tiles.size(); ++i) drawTile(painter, m_tiles.tiles[i], areaOf(i));
  if (!m_tiles.current) return;
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(theme().text, 2));
  painter.drawRoundedRect(areaOf(*m_tiles.current), 3, 3);
}

void TileGrid::mousePressEvent(QMouseEvent* event) {
  if (const auto tile = tileAt(event->position())) emit chosen(*tile);
}

void TileGrid::keyPressEvent(QKeyEvent* event) {
  const qsizetype columns = m_tiles.columns.size();
  const std::map<int, qsizetype> steps{
      {Qt::Key_Left, -1}, {Qt::Key_Right, 1}, {Qt::Key_Up, -columns}, {Qt::Key_Down, columns}};
  if (!steps.contains(event->key())) return QWidget::keyPressEvent(event);
  const qsizetype next =
      m_tiles.current ? static_cast<qsizetype>(*m_tiles.current) + steps.at(event->key()) : 0;
  if (next >= 0 && next < std::ssize(m_tiles.tiles)) emit chosen(next);
}

bool TileGrid::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  if (const auto tile = tileAt(help->pos()))
    QToolTip::showText(help->globalPos(), plainTooltip(m_tiles.tiles[*tile].tooltip), this);
  return true;
}

}  // namespace voxelscope
