#pragma once

#include <QWidget>

namespace voxelscope {

/// Two handles on a track from 0 to 1. The arrow keys move the last one used, and Space changes to the other.
class RangeSlider : public QWidget {
  Q_OBJECT
public:
  RangeSlider();
  /// Does not emit edited().
  void setRange(double low, double high);
  QSize sizeHint() const override { return {120, 22}; }

signals:
  void edited(double low, double high);

protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

private:
  double valueAt(double x) const;
  void moveHandle(double value);

  std::array<double, 2> m_values{0, 1};
  std::size_t m_handle = 1;
};

}  // namespace voxelscope
