#pragma once

#include "core/display/error_histogram.hpp"

#include <QWidget>

namespace voxelscope {

/// Counts are on a log axis, so that a single bad voxel shows beside a million good ones.
class HistogramChart : public QWidget {
public:
  HistogramChart();
  void setHistogram(Histogram histogram);
  const Histogram& histogram() const { return m_histogram; }

protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

private:
  QRectF plotArea() const;

  Histogram m_histogram;
};

}  // namespace voxelscope
