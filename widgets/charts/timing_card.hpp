#pragma once

#include "widgets/charts/timing_chart.hpp"

#include <QFrame>

class QLabel;

namespace voxelscope {

/// Where each backend's time goes, with the ratios in words below.
class TimingCard : public QFrame {
public:
  /// `figures`, if given, goes between the chart and the words.
  explicit TimingCard(QWidget* figures = nullptr);

  void setTimings(std::vector<TimingRow> rows, const std::vector<std::string>& sentences);

private:
  TimingChart* m_chart;
  QLabel* m_sentences;
};

/// For TimingRow::speedup.
QString ratiosText(const std::vector<Speedup>& speedups);

}  // namespace voxelscope
