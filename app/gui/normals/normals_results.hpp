#pragma once

#include "app/gui/normals/normals_session.hpp"
#include "core/display/error_histogram.hpp"

#include <QWidget>

class QLabel;

namespace voxelscope {

class HistogramChart;
class TableLabel;
class TimingChart;

/// Where the time went, and how far the two sides differ.
class NormalsResults : public QWidget {
public:
  explicit NormalsResults(const NormalsSession& session);
  void setHistogram(const Histogram& histogram);

private:
  QWidget* makeTimingCard();
  QWidget* makeErrorCard();
  void showTimings();
  void showErrors();

  const NormalsSession& m_session;
  TimingChart* m_timings;
  QLabel* m_speedups;
  HistogramChart* m_histogram;
  TableLabel* m_angles;
  QLabel* m_counts;
};

}  // namespace voxelscope
