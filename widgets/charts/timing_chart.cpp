#include "widgets/charts/timing_chart.hpp"

#include "core/base/text.hpp"
#include "core/report/common_text.hpp"
#include "widgets/charts/stage_colours.hpp"
#include "widgets/theme/theme.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace voxelscope {
namespace {

constexpr double kHeading = 16;
constexpr double kColumnWidth = 58;
constexpr double kBar = 19;
constexpr double kLine = 15;

QString duration(double ms) {
  return toQt(formatDuration(ms));
}

double stageSum(const Timings& timings) {
  double sum = 0;
  for (const StageStatistics& stage : timings.stages) sum += stage.ms.median;
  return sum;
}

/// Returns the top of the next free line.
double drawKey(QPainter& painter, const std::vector<StageKey>& entries, const QRectF& area) {
  QPointF at = area.topLeft();
  for (const auto& [colour, text] : entries) {
    const double width = 10 + painter.fontMetrics().horizontalAdvance(text);
    if (at.x() + width > area.right()) at = {area.left(), at.y() + kLine};
    painter.fillRect(QRectF(at.x(), at.y() + 4, 7, 7), colour);
    painter.drawText(QRectF(at.x() + 10, at.y(), width, kLine), Qt::AlignVCenter, text);
    at.rx() += width + 9;
  }
  return at.y() + kLine;
}

void drawElided(QPainter& painter, const QRectF& area, const QString& text) {
  painter.drawText(area, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(area.width())));
}

QString runsText(const Timings& timings) {
  QString text = QString("Total: min %1, P95 %2, %3")
                     .arg(duration(timings.total.min), duration(timings.total.p95),
                          toQt(formatCount(timings.total.count, "run")));
  if (timings.gpu)
    text += QString("; pageable %1; copies alone %2")
                .arg(duration(timings.gpu->pageable.median), duration(timings.gpu->copies.median));
  return text;
}

void drawDetails(QPainter& painter, const Timings& timings, const QRectF& area) {
  std::vector<StageKey> entries;
  for (const StageStatistics& stage : timings.stages)
    entries.push_back({stageColour(stage.name), toQt(stage.name) + " " + duration(stage.ms.median)});
  const double top = drawKey(painter, entries, area);
  if (top + kLine <= area.bottom() + 3)
    drawElided(painter, {area.left(), top, area.width(), kLine}, runsText(timings));
}

}  // namespace

TimingChart::TimingChart() {
  setRows({});
}

void TimingChart::setRows(std::vector<TimingRow> rows) {
  m_rows = std::move(rows);
  QFont bold = font();
  bold.setWeight(QFont::DemiBold);
  m_nameWidth = 92;
  m_speedupWidth = 96;
  for (const TimingRow& row : m_rows) {
    // A file's name may be of any length, so it is cut short beyond this.
    m_nameWidth = std::clamp(QFontMetricsF(bold).horizontalAdvance(row.backend) + 22, m_nameWidth, 150.0);
    m_speedupWidth = std::max(m_speedupWidth, QFontMetricsF(font()).horizontalAdvance(row.speedup) + 12);
  }
  setMinimumHeight(static_cast<int>(kHeading + 2 * kLine + (kBar + 1) * static_cast<double>(m_rows.size())));
  update();
}

void TimingChart::setCommonScale(bool common) {
  m_commonScale = common;
  update();
}

double TimingChart::leastHeight(const TimingRow& row, Detail detail) const {
  if (detail == Detail::Bars || (!row.timings && row.processor.isEmpty())) return kBar;
  if (detail == Detail::Key) return kBar + 3 * kLine + 6;
  // A backend that is yet to be timed gets its room now, so that the other rows do not jump.
  std::size_t stages = 0;
  for (const TimingRow& other : m_rows) {
    if (other.timings && (&other == &row || !row.timings))
      stages = std::max(stages, other.timings->stages.size());
  }
  return kBar + 4 + kLine * static_cast<double>(stages + 1);
}

double TimingChart::spareHeight(Detail detail) const {
  double spare = height() - kHeading - (detail == Detail::Bars ? 2 * kLine : 0);
  for (const TimingRow& row : m_rows) spare -= leastHeight(row, detail);
  return spare;
}

TimingChart::Detail TimingChart::detail() const {
  if (spareHeight(Detail::Key) < 0) return Detail::Bars;
  const bool several = std::ranges::any_of(
      m_rows, [](const TimingRow& row) { return row.timings && row.timings->stages.size() > 1; });
  return several && spareHeight(Detail::List) >= 0 ? Detail::List : Detail::Key;
}

double TimingChart::heightOf(const TimingRow& row) const {
  constexpr double kWidestGap = 14;
  return leastHeight(row, detail()) +
         std::min(spareHeight(detail()) / static_cast<double>(m_rows.size()), kWidestGap);
}

QStringList TimingChart::columnTitles() const {
  QStringList titles{"total", "spread"};
  if (std::any_of(m_rows.begin(), m_rows.end(),
                  [](const TimingRow& row) { return row.timings && row.timings->gpu; }))
    titles << "device";
  return titles;
}

std::vector<QRectF> TimingChart::segmentsOf(const Timings& timings, const QRectF& bar) const {
  double full = stageSum(timings);
  for (const TimingRow& row : m_rows) {
    if (m_commonScale && row.timings) full = std::max(full, stageSum(*row.timings));
  }
  std::vector<QRectF> segments;
  double x = bar.left();
  for (const StageStatistics& stage : timings.stages) {
    const double width = full > 0 ? bar.width() * stage.ms.median / full : 0;
    segments.emplace_back(x, bar.top(), width > 3 ? width - 1 : std::max(width, 1.0), bar.height());
    x += width;
  }
  return segments;
}

void TimingChart::drawBar(QPainter& painter, const Timings& timings, const QRectF& bar) const {
  const std::vector<QRectF> segments = segmentsOf(timings, bar);
  painter.setPen(QColor(kOnStageColour));
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const std::string& name = timings.stages[i].name;
    painter.fillRect(segments[i], stageColour(name));
    if (painter.fontMetrics().horizontalAdvance(toQt(name)) + 5 < segments[i].width())
      painter.drawText(segments[i], Qt::AlignCenter, toQt(name));
  }
}

void TimingChart::drawStageList(QPainter& painter, const TimingRow& row, const Timings& timings,
                                const QRectF& bar) const {
  const std::vector<QRectF> segments = segmentsOf(timings, bar);
  double top = bar.bottom() + 3;
  for (std::size_t i = 0; i < segments.size(); ++i, top += kLine) {
    const StageStatistics& stage = timings.stages[i];
    drawElided(painter, {14, top, m_nameWidth - 16, kLine}, toQt(stage.name));
    painter.fillRect(QRectF(segments[i].left(), top + 4, segments[i].width(), kLine - 8),
                     stageColour(stage.name));
    painter.drawText(QRectF(bar.right() + 4, top, kColumnWidth, kLine), Qt::AlignRight | Qt::AlignVCenter,
                     duration(stage.ms.median));
  }
  drawElided(painter, {14, top, width() - 14.0, kLine}, row.processor + ". " + runsText(timings));
}

void TimingChart::drawRow(QPainter& painter, const TimingRow& row, const QRectF& area) const {
  QFont bold = font();
  bold.setWeight(QFont::DemiBold);
  painter.setFont(bold);
  painter.setPen(theme().accent);
  painter.drawText(QRectF(0, area.top(), 14, kBar), Qt::AlignVCenter, row.side);
  painter.setPen(theme().text);
  drawElided(painter, {14, area.top(), m_nameWidth - 16, kBar}, row.backend);
  painter.setFont(smallFont());
  painter.setPen(theme().muted);
  if (detail() == Detail::Key || (detail() == Detail::List && !row.timings))
    painter.drawText(QRectF(14, area.top() + kBar + 2, m_nameWidth - 14, kLine), Qt::AlignVCenter,
                     row.processor);
  if (!row.timings)
    return drawElided(painter, {m_nameWidth, area.top(), width() - m_nameWidth, kBar}, row.status);

  const Timings& timings = *row.timings;
  const QRectF bar(area.left(), area.top() + 1, area.width() - 4, kBar - 2);
  if (detail() == Detail::List) {
    drawStageList(painter, row, timings, bar);
  } else if (detail() == Detail::Key) {
    drawDetails(painter, timings,
                {m_nameWidth, area.top() + kBar + 2, width() - m_nameWidth, area.height() - kBar - 2});
  }
  drawBar(painter, timings, bar);

  const QStringList cells{duration(timings.total.median),
                          QString::number(100 * timings.total.spread(), 'f', 1) + "%",
                          timings.gpu ? duration(timings.gpu->device.median) : "–"};
  QRectF cell(area.right(), area.top(), kColumnWidth, kBar);
  for (qsizetype column = 0; column < columnTitles().size(); ++column, cell.translate(kColumnWidth, 0)) {
    painter.setFont(column == 0 ? bold : font());
    painter.setPen(column == 1 ? theme().muted : theme().text);
    painter.drawText(cell, Qt::AlignRight | Qt::AlignVCenter, cells[column]);
  }
  painter.setPen(theme().text);
  painter.drawText(QRectF(cell.left(), cell.top(), m_speedupWidth, kBar), Qt::AlignRight | Qt::AlignVCenter,
                   row.speedup);
}

void TimingChart::paintEvent(QPaintEvent*) {
  if (m_rows.empty()) return;
  QPainter painter(this);
  painter.setFont(smallFont());
  painter.setPen(theme().muted);
  const QStringList titles = columnTitles();
  const bool withSpeedups =
      std::any_of(m_rows.begin(), m_rows.end(), [](const TimingRow& row) { return !row.speedup.isEmpty(); });
  const double barEnd =
      width() - kColumnWidth * static_cast<double>(titles.size()) - (withSpeedups ? m_speedupWidth : 0);
  drawElided(painter, {m_nameWidth, 0, barEnd - m_nameWidth, kHeading},
             m_commonScale ? "stages, on one time scale" : "stages, as shares of each bar");
  QRectF cell(barEnd, 0, kColumnWidth, kHeading);
  for (const QString& title : titles) {
    painter.drawText(cell, Qt::AlignRight | Qt::AlignVCenter, title);
    cell.translate(kColumnWidth, 0);
  }
  if (withSpeedups)
    painter.drawText(QRectF(cell.left(), 0, m_speedupWidth, kHeading), Qt::AlignRight | Qt::AlignVCenter,
                     "speed-up vs B");

  QRectF area(m_nameWidth, kHeading, barEnd - m_nameWidth, 0);
  std::vector<std::string> stages;
  for (const TimingRow& row : m_rows) {
    area.setHeight(heightOf(row));
    drawRow(painter, row, area);
    area.translate(0, area.height());
    if (!row.timings) continue;
    for (const StageStatistics& stage : row.timings->stages) stages.push_back(stage.name);
  }
  painter.setFont(smallFont());
  painter.setPen(theme().muted);
  if (detail() == Detail::Bars)
    drawKey(painter, keyToStages(stages), {m_nameWidth, area.top(), width() - m_nameWidth, 2 * kLine});
}

bool TimingChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip || m_rows.empty()) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  double bottom = kHeading;
  const auto under = std::ranges::find_if(m_rows, [&](const TimingRow& row) {
    bottom += heightOf(row);
    return help->y() < bottom;
  });
  if (help->y() < kHeading || under == m_rows.end()) return QWidget::event(event);
  const TimingRow& row = *under;
  const QString details = row.timings ? row.details : row.status;
  QToolTip::showText(help->globalPos(),
                     QString("<pre style='white-space:%1'>%2 (%3)\n%4</pre>")
                         .arg(row.timings ? "pre" : "pre-wrap", row.backend.toHtmlEscaped(),
                              (row.processor + row.settings).toHtmlEscaped(),
                              details.trimmed().toHtmlEscaped().prepend("  ")),
                     this);
  return true;
}

}  // namespace voxelscope
