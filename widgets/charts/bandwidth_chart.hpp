#pragma once

#include "widgets/charts/timing_chart.hpp"

namespace voxelscope {

/// For each step of sides A and B, the rate that it reached as a share of a plain copy's.
class BandwidthChart : public QWidget {
public:
  BandwidthChart();
  void setRows(const std::vector<TimingRow>& rows);

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  struct Line {
    /// These two are empty after a side's first line.
    QString side;
    QString backend;
    std::optional<Bandwidth> bandwidth;
    QString status;
  };

  static void drawRate(QPainter& painter, const Bandwidth& bandwidth, const QRectF& area);

  std::vector<Line> m_lines;
};

}  // namespace voxelscope
