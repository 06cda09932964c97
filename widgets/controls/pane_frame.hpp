#pragma once

#include "core/display/layer.hpp"

#include <QFrame>

class QComboBox;
class QGridLayout;
class QHBoxLayout;
class QToolButton;

namespace voxelscope {

class ElidedLabel;
class LegendStrip;

/// A picture's title, its choice of colouring, its legend and the button that maximises it.
class PaneFrame : public QFrame {
  Q_OBJECT
public:
  void setTitle(const QString& title);
  QString title() const;
  void setMaximised(bool maximised);
  QComboBox& choice() const { return *m_choice; }
  const Legend& legend() const;
  /// After the choice.
  void addToHeader(QWidget* widget);

  /// The picture and legend, at any size. The pane must be on show.
  void paintFigure(QPainter& painter, const QRect& area, double scale);

signals:
  void maximiseToggled();

protected:
  PaneFrame();

  /// Several lie on top of each other.
  void addBody(QWidget* body);
  void setLegend(Legend legend);
  virtual void paintBody(QPainter& painter, const QRect& area, double scale) = 0;

private:
  ElidedLabel* m_title;
  QComboBox* m_choice;
  QToolButton* m_maximise;
  LegendStrip* m_legend;
  QHBoxLayout* m_header;
  QGridLayout* m_grid;
};

}  // namespace voxelscope
