#pragma once

#include "core/timing/bandwidth.hpp"
#include "widgets/charts/timing_chart.hpp"

#include <QFrame>

class QLabel;
class QTabBar;

namespace voxelscope {

class BandwidthChart;
class TimelineChart;

/// Where each backend's time goes: by stage with the ratios in words, or on a timeline or against the
/// machine's bandwidth with a verdict.
class TimingCard : public QFrame {
  Q_OBJECT
public:
  /// `figures`, if given, goes between the stages and the words.
  explicit TimingCard(QWidget* figures = nullptr);

  void setTimings(std::vector<TimingRow> rows, const std::vector<std::string>& sentences);
  const std::vector<TimingRow>& rows() const { return m_chart->rows(); }
  /// Starts on the timeline, and moves the bandwidth and the verdict to a card of their own, which the caller
  /// then owns.
  QFrame* splitOffBandwidth();

private:
  QTabBar* m_views;
  TimingChart* m_chart;
  TimelineChart* m_timeline;
  BandwidthChart* m_bandwidth;
  QLabel* m_sentences;
  QLabel* m_verdict;
  QLabel* m_disturbances;
};

/// A side's row before it has times. `whyNever` is its refusal, or why else it will have none.
TimingRow untimedRow(std::size_t side, const std::string& backend, bool answering,
                     const std::string& whyNever);

/// For TimingRow::speedup.
QString ratiosText(const std::vector<Speedup>& speedups);

/// Of sides A and B, those that have been timed.
std::vector<NamedTimings> timedSides(const std::vector<TimingRow>& rows);

/// What to work on next; empty until something has been timed.
std::string verdictText(const std::vector<TimingRow>& rows);

}  // namespace voxelscope
