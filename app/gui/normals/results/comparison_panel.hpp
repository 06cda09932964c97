#pragma once

#include "app/gui/normals/normals_state.hpp"
#include "core/normals/display/error_histogram.hpp"

#include <QWidget>

class QLabel;
class QToolButton;

namespace voxelscope {

class ElidedLabel;
class HistogramChart;
class TableLabel;
class TimingCard;
class ViewState;

/// Where the time went, and how far the two sides differ.
class ComparisonPanel : public QWidget {
public:
  ComparisonPanel(const NormalsState& state, ViewState& view);
  void setHistogram(const Histogram& histogram);
  const Histogram& histogram() const;

private:
  QWidget* makeErrorCard();
  void showTimings();
  void showErrors();
  void showHighlight();

  const NormalsState& m_state;
  ViewState& m_view;
  TimingCard* m_timings;

  ElidedLabel* m_hint;
  QToolButton* m_unlight;
  HistogramChart* m_histogram;
  TableLabel* m_angles;
  QLabel* m_counts;
  ElidedLabel* m_title = nullptr;
};

}  // namespace voxelscope
