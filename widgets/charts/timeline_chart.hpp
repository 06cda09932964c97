#pragma once

#include "widgets/charts/timing_chart.hpp"

namespace voxelscope {

/// One run of each side, with a lane for each stream. The wheel zooms, and dragging pans.
class TimelineChart : public QWidget {
  Q_OBJECT
public:
  TimelineChart();

  /// Of sides A and B alone.
  void setRows(const std::vector<TimingRow>& rows);
  /// Otherwise each side's run fills the width.
  void setCommonScale(bool common);
  /// The part of the runs that is on show, from 0 to 1.
  std::pair<double, double> window() const { return {m_from, m_from + m_share}; }
  void setWindow(double from, double to);
  /// Takes its scale and zoom, and leaves out the hint for the mouse.
  void becomeFigureOf(const TimelineChart& shown);
  /// Null if there is none.
  const Span* spanAt(QPointF at) const;

protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

private:
  struct Track {
    QString side;
    QString caption;
    Trace trace;
    std::vector<std::string> lanes;
    double lengthMs = 0;
  };

  double laneHeight() const;
  /// Of its lanes, without their labels.
  QRectF areaOf(const Track& track) const;
  double xOf(const Track& track, double ms) const;
  double fullMs(const Track& track) const;
  QRectF boxOf(const Track& track, const Span& span) const;
  void zoom(double factor, double x);
  void drawRuler(QPainter& painter, const Track& track) const;
  void drawTrack(QPainter& painter, const Track& track) const;
  void drawKey(QPainter& painter) const;

  std::vector<Track> m_tracks;
  bool m_commonScale = false;
  bool m_isFigure = false;
  double m_from = 0;
  double m_share = 1;
  double m_lastX = 0;
};

}  // namespace voxelscope
