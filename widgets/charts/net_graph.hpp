#pragma once

#include <QWidget>
#include <optional>

namespace voxelscope {

/// A net's values from left to right, each in the row of its resolution, with an arc for each branch.
class NetGraph : public QWidget {
  Q_OBJECT
public:
  struct Node {
    std::size_t row;
    /// Earlier nodes.
    std::vector<std::size_t> inputs;
    QColor colour;
    bool large;
    QString tooltip;
  };

  NetGraph();

  /// `rows` are their labels.
  void setGraph(std::vector<Node> nodes, QStringList rows);
  /// It gets a ring, and what it does not depend on is dimmed.
  void setCurrent(std::size_t node);
  QPointF positionOf(std::size_t node) const;

signals:
  void chosen(std::size_t node);

protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  bool event(QEvent* event) override;

private:
  QRectF plotArea() const;
  std::optional<std::size_t> nodeAt(QPointF position) const;
  std::vector<bool> ancestors() const;
  void drawEdge(QPainter& painter, std::size_t from, std::size_t to) const;

  std::vector<Node> m_nodes;
  QStringList m_rows;
  std::size_t m_current = 0;
};

}  // namespace voxelscope
