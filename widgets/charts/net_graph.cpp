#include "widgets/charts/net_graph.hpp"

#include "widgets/theme/theme.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

namespace voxelscope {

NetGraph::NetGraph() {
  setMinimumHeight(60);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
}

void NetGraph::setGraph(std::vector<Node> nodes, QStringList rows) {
  m_nodes = std::move(nodes);
  m_rows = std::move(rows);
  update();
}

void NetGraph::setCurrent(std::size_t node) {
  m_current = node;
  update();
}

QRectF NetGraph::plotArea() const {
  double widest = 0;
  for (const QString& row : m_rows)
    widest = std::max(widest, QFontMetricsF(smallFont()).horizontalAdvance(row));
  return QRectF(rect()).adjusted(widest + 12, 8, -6, 0);
}

QPointF NetGraph::positionOf(std::size_t node) const {
  const QRectF area = plotArea();
  return {
      area.left() + area.width() * (static_cast<double>(node) + 0.5) / static_cast<double>(m_nodes.size()),
      area.top() + area.height() * (static_cast<double>(m_nodes.at(node).row) + 0.6) /
                       static_cast<double>(m_rows.size())};
}

std::optional<std::size_t> NetGraph::nodeAt(QPointF position) const {
  std::optional<std::size_t> nearest;
  double least = 16;
  for (std::size_t i = 0; i < m_nodes.size(); ++i) {
    if (const double distance = QLineF(position, positionOf(i)).length(); distance < least)
      std::tie(least, nearest) = std::pair(distance, i);
  }
  return nearest;
}

std::vector<bool> NetGraph::ancestors() const {
  std::vector<bool> lit(m_nodes.size());
  for (std::size_t i = m_nodes.size(); i-- > 0;) {
    lit[i] = lit[i] || i == m_current;
    for (const std::size_t input : m_nodes[i].inputs) lit[input] = lit[input] || lit[i];
  }
  return lit;
}

void NetGraph::drawEdge(QPainter& painter, std::size_t from, std::size_t to) const {
  const QPointF start = positionOf(from);
  const QPointF end = positionOf(to);
  const double highest = 0.75 * plotArea().height() / static_cast<double>(m_rows.size());
  const QPointF lift(0, to == from + 1 ? 0 : -std::min(highest, 12 + (end.x() - start.x()) / 6));
  QPainterPath path(start);
  path.cubicTo(start + lift, end + lift, end);
  painter.strokePath(path, QPen(theme().muted, 1.2));
}

void NetGraph::paintEvent(QPaintEvent*) {
  constexpr double kDimmed = 0.35;
  if (m_nodes.empty()) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(smallFont());
  painter.setPen(theme().muted);
  const QRectF area = plotArea();
  const double rowHeight = area.height() / static_cast<double>(m_rows.size());
  for (int row = 0; row < m_rows.size() && rowHeight > 10; ++row)
    painter.drawText(QRectF(0, area.top() + (row + 0.1) * rowHeight, area.left() - 8, rowHeight),
                     Qt::AlignRight | Qt::AlignVCenter, m_rows[row]);
  const std::vector<bool> lit = ancestors();
  for (std::size_t i = 0; i < m_nodes.size(); ++i) {
    painter.setOpacity(lit[i] ? 1 : kDimmed);
    for (const std::size_t input : m_nodes[i].inputs) drawEdge(painter, input, i);
  }
  const double radius = std::clamp(0.55 * area.width() / static_cast<double>(m_nodes.size()), 2.0, 8.0);
  painter.setPen(Qt::NoPen);
  for (std::size_t i = 0; i < m_nodes.size(); ++i) {
    const double own = m_nodes[i].large ? radius : 0.6 * radius;
    painter.setOpacity(lit[i] ? 1 : 1.5 * kDimmed);
    painter.setBrush(m_nodes[i].colour);
    painter.drawEllipse(positionOf(i), own, own);
  }
  painter.setOpacity(1);
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(theme().text, 1.6));
  if (m_current < m_nodes.size()) painter.drawEllipse(positionOf(m_current), radius + 3, radius + 3);
}

void NetGraph::mousePressEvent(QMouseEvent* event) {
  if (const auto node = nodeAt(event->position())) emit chosen(*node);
}

bool NetGraph::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto node = nodeAt(help->pos());
  QToolTip::showText(help->globalPos(), node ? plainTooltip(m_nodes[*node].tooltip) : QString(), this);
  return true;
}

}  // namespace voxelscope
