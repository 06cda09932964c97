#pragma once

#include "core/run/sides.hpp"

#include <QWidget>

namespace voxelscope {

struct TimingRow {
  /// "A", "B" or nothing.
  QString side;
  QString backend;
  QString processor = {};
  /// For the tooltip.
  QString settings = {};
  std::optional<Timings> timings = {};
  double firstCallMs = 0;
  /// Shown in place of the bar while there are no timings.
  QString status = {};
  /// Against side B, by total and by device time.
  QString speedup = {};
  /// For the tooltip.
  QString details = {};
  /// Otherwise the verdict does not weigh it against side A.
  bool sameWorkAsA = true;
};

/// A stacked bar of stages for each backend, with its times beside it.
class TimingChart : public QWidget {
public:
  TimingChart();
  void setRows(std::vector<TimingRow> rows);
  const std::vector<TimingRow>& rows() const { return m_rows; }
  /// Otherwise each bar fills the width, which keeps a fast backend's stages readable beside a slow one's.
  void setCommonScale(bool common);

protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

private:
  /// What a row shows of its stages, as room allows: bars over one key, a key each, or a line for each stage.
  enum class Detail { Bars, Key, List };

  double leastHeight(const TimingRow& row, Detail detail) const;
  double spareHeight(Detail detail) const;
  Detail detail() const;
  double heightOf(const TimingRow& row) const;
  QStringList columnTitles() const;
  void drawRow(QPainter& painter, const TimingRow& row, const QRectF& area) const;
  std::vector<QRectF> segmentsOf(const Timings& timings, const QRectF& bar) const;
  void drawBar(QPainter& painter, const Timings& timings, const QRectF& bar) const;
  void drawStageList(QPainter& painter, const TimingRow& row, const Timings& timings,
                     const QRectF& bar) const;

  std::vector<TimingRow> m_rows;
  bool m_commonScale = false;
  double m_nameWidth = 0;
  double m_speedupWidth = 0;
};

}  // namespace voxelscope
