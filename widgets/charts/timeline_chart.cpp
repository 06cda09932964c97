#include "widgets/charts/timeline_chart.hpp"

#include "core/base/text.hpp"
#include "widgets/charts/stage_colours.hpp"
#include "widgets/theme/theme.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

namespace voxelscope {
namespace {

constexpr double kLabels = 58;
constexpr double kLine = 15;
/// A track's caption above its lanes, and its ruler below.
constexpr double kAround = 2 * kLine + 3;
constexpr double kLeastShare = 1e-5;

QString duration(double ms) {
  return toQt(formatDuration(ms));
}

QString captionOf(const TimingRow& row) {
  if (!row.timings) return row.backend + ": " + row.status;
  const Trace& trace = row.timings->trace;
  if (trace.empty()) return row.backend + ": this study holds no timeline";
  QString text = QString("%1: one run, of %2").arg(row.backend, duration(endMs(trace)));
  if (lanesOf(trace).size() > 1)
    text += toQt(", with steps of different kinds overlapping for " + formatShare(overlapShare(trace)) +
                 " of it");
  return text;
}

/// Numbered only where its frame or tile tells it from another.
QString labelOf(const Span& span, const Trace& trace) {
  const bool recurs = std::ranges::any_of(
      trace, [&](const Span& other) { return other.frame != span.frame && other.name == span.name; });
  return toQt(recurs ? span.name + " " + std::to_string(span.frame) : span.name);
}

/// 1, 2 or 5 times a power of ten, and no less than `least`.
double roundStep(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

}  // namespace

TimelineChart::TimelineChart() {
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleName("Timeline");
  setToolTip(
      "<p>The run with the median time, from CUDA events or the host's clock. Events cost microseconds, so "
      "it is a pass of its own and may be longer than the total.</p>"
      "<p>Scroll or press + and − to zoom, drag or use the arrow keys to pan, and double-click to see it "
      "all.</p>");
}

void TimelineChart::setRows(const std::vector<TimingRow>& rows) {
  m_tracks.clear();
  for (const TimingRow& row : rows) {
    const Trace trace = row.timings ? row.timings->trace : Trace();
    if (!row.side.isEmpty())
      m_tracks.push_back({row.side, captionOf(row), trace, lanesOf(trace), endMs(trace)});
  }
  update();
}

void TimelineChart::setCommonScale(bool common) {
  m_commonScale = common;
  update();
}

void TimelineChart::becomeFigureOf(const TimelineChart& shown) {
  m_isFigure = true;
  setCommonScale(shown.m_commonScale);
  setWindow(shown.m_from, shown.m_from + shown.m_share);
}

void TimelineChart::setWindow(double from, double to) {
  m_share = std::clamp(to - from, kLeastShare, 1.0);
  m_from = std::clamp(from, 0.0, 1 - m_share);
  update();
}

double TimelineChart::laneHeight() const {
  double lanes = 0;
  for (const Track& track : m_tracks) lanes += static_cast<double>(track.lanes.size());
  return std::clamp(
      std::floor((height() - kLine - kAround * static_cast<double>(m_tracks.size())) / std::max(lanes, 1.0)),
      3.0, 30.0);
}

QRectF TimelineChart::areaOf(const Track& track) const {
  QRectF area(kLabels, kLine, width() - kLabels, 0);
  for (const Track& above : m_tracks) {
    area.setHeight(laneHeight() * static_cast<double>(above.lanes.size()));
    if (&above == &track) break;
    area.translate(0, area.height() + kAround);
  }
  return area;
}

double TimelineChart::fullMs(const Track& track) const {
  return m_commonScale ? std::ranges::max(m_tracks, {}, &Track::lengthMs).lengthMs : track.lengthMs;
}

double TimelineChart::xOf(const Track& track, double ms) const {
  return kLabels + (ms / fullMs(track) - m_from) / m_share * (width() - kLabels);
}

QRectF TimelineChart::boxOf(const Track& track, const Span& span) const {
  const auto lane = static_cast<double>(std::ranges::find(track.lanes, span.lane) - track.lanes.begin());
  const double left = xOf(track, span.startMs);
  const double length = xOf(track, span.endMs) - left;
  const QRectF area = areaOf(track);
  return QRectF(left, area.top() + lane * laneHeight() + 1, std::max(length > 4 ? length - 1 : length, 1.0),
                laneHeight() - 2) &
         area;
}

const Span* TimelineChart::spanAt(QPointF at) const {
  const Span* narrowest = nullptr;
  for (const Track& track : m_tracks) {
    for (const Span& span : track.trace) {
      const QRectF box = boxOf(track, span);
      if (!box.isEmpty() && box.adjusted(-1, 0, 1, 0).contains(at) &&
          (narrowest == nullptr || span.endMs - span.startMs < narrowest->endMs - narrowest->startMs))
        narrowest = &span;
    }
  }
  return narrowest;
}

void TimelineChart::drawRuler(QPainter& painter, const Track& track) const {
  const QRectF area = areaOf(track);
  const double shownMs = m_share * fullMs(track);
  const double step = roundStep(shownMs * 72 / std::max(area.width(), 72.0));
  const bool micro = fullMs(track) < 1;
  for (double tick = std::ceil(m_from * fullMs(track) / step); xOf(track, tick * step) < width(); ++tick) {
    const double x = xOf(track, tick * step);
    painter.setPen(theme().border);
    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom() + kLine - 3));
    const QString text = toQt(formatNumber(tick * step * (micro ? 1000 : 1), 9) + (micro ? " µs" : " ms"));
    painter.setPen(theme().muted);
    if (x + 3 + painter.fontMetrics().horizontalAdvance(text) < width())
      painter.drawText(QRectF(x + 3, area.bottom(), 100, kLine), Qt::AlignVCenter, text);
  }
}

void TimelineChart::drawTrack(QPainter& painter, const Track& track) const {
  const QRectF area = areaOf(track);
  const QRectF caption(0, area.top() - kLine, width(), kLine);
  painter.setPen(theme().accent);
  painter.drawText(caption, Qt::AlignVCenter, track.side);
  painter.setPen(theme().text);
  painter.drawText(caption.translated(14, 0), Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(track.caption, Qt::ElideRight, width() - 14));
  if (!(track.lengthMs > 0)) return;
  painter.fillRect(area, theme().window);
  drawRuler(painter, track);
  painter.setPen(theme().muted);
  const bool roomy = laneHeight() >= 11;
  QRectF label(0, area.top(), kLabels - 5, roomy ? laneHeight() : area.height());
  for (std::size_t lane = 0; lane < (roomy ? track.lanes.size() : 1);
       ++lane, label.translate(0, label.height()))
    painter.drawText(label, Qt::AlignVCenter | Qt::AlignRight | Qt::TextDontClip,
                     toQt(roomy ? track.lanes[lane] : formatCount(track.lanes.size(), "lane")));
  painter.setPen(QColor(kOnStageColour));
  // Computing goes last, since it is often the thinnest.
  for (const bool computes : {false, true}) {
    for (const Span& span : track.trace) {
      const QRectF box = (span.kind == SpanKind::Compute) == computes ? boxOf(track, span) : QRectF();
      if (box.isEmpty()) continue;
      painter.fillRect(box, stageColour(span.name));
      const QString text = labelOf(span, track.trace);
      if (box.height() >= 11 && painter.fontMetrics().horizontalAdvance(text) + 6 < box.width())
        painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
    }
  }
}

void TimelineChart::drawKey(QPainter& painter) const {
  std::vector<std::string> names;
  QRectF at(kLabels, areaOf(m_tracks.back()).bottom() + kLine + 2, width(), kLine);
  painter.setPen(theme().muted);
  for (const Track& track : m_tracks) {
    for (const Span& span : track.trace) names.push_back(span.name);
  }
  for (const auto& [colour, text] : keyToStages(names)) {
    const double length = 10 + painter.fontMetrics().horizontalAdvance(text);
    if (at.left() + length > width()) continue;
    painter.fillRect(QRectF(at.left(), at.top() + 4, 7, 7), colour);
    painter.drawText(at.translated(10, 0), Qt::AlignVCenter, text);
    at.translate(length + 9, 0);
  }
  const QString hint =
      m_share < 1 ? toQt("×" + formatNumber(1 / m_share, 2) + "; double-click for all") : "scroll to zoom";
  at.setRight(width());
  if (!m_isFigure && !names.empty() && painter.fontMetrics().horizontalAdvance(hint) < at.width())
    painter.drawText(at, Qt::AlignVCenter | Qt::AlignRight, hint);
}

void TimelineChart::paintEvent(QPaintEvent*) {
  if (m_tracks.empty()) return;
  QPainter painter(this);
  painter.setFont(smallFont());
  for (const Track& track : m_tracks) drawTrack(painter, track);
  drawKey(painter);
}

bool TimelineChart::event(QEvent* event) {
  const auto* help = event->type() == QEvent::ToolTip ? static_cast<QHelpEvent*>(event) : nullptr;
  const Span* span = help != nullptr ? spanAt(help->pos()) : nullptr;
  if (span == nullptr) return QWidget::event(event);
  QToolTip::showText(help->globalPos(),
                     plainTooltip(toQt(span->name + " " + std::to_string(span->frame) + " on " + span->lane +
                                       "\n" + formatDuration(span->endMs - span->startMs) + ", from " +
                                       formatDuration(span->startMs))),
                     this);
  return true;
}

void TimelineChart::zoom(double factor, double x) {
  const double place = std::clamp((x - kLabels) / (width() - kLabels), 0.0, 1.0);
  const double share = std::clamp(m_share / factor, kLeastShare, 1.0);
  const double from = m_from + place * (m_share - share);
  setWindow(from, from + share);
}

void TimelineChart::wheelEvent(QWheelEvent* event) {
  zoom(std::pow(1.4, event->angleDelta().y() / 120.0), event->position().x());
}

void TimelineChart::mousePressEvent(QMouseEvent* event) {
  m_lastX = event->position().x();
}

void TimelineChart::mouseMoveEvent(QMouseEvent* event) {
  const double x = event->position().x();
  const double from = m_from + (std::exchange(m_lastX, x) - x) / (width() - kLabels) * m_share;
  setWindow(from, from + m_share);
}

void TimelineChart::mouseDoubleClickEvent(QMouseEvent*) {
  setWindow(0, 1);
}

void TimelineChart::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
    case Qt::Key_Left: return setWindow(m_from - m_share / 4, m_from + m_share * 3 / 4);
    case Qt::Key_Right: return setWindow(m_from + m_share / 4, m_from + m_share * 5 / 4);
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(2, (kLabels + width()) / 2);
    case Qt::Key_Minus: return zoom(0.5, (kLabels + width()) / 2);
    case Qt::Key_Home: return setWindow(0, 1);
    default: event->ignore();
  }
}

}  // namespace voxelscope
