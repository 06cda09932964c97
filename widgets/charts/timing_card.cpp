#include "widgets/charts/timing_card.hpp"

#include "core/base/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QLabel>

namespace voxelscope {

TimingCard::TimingCard(QWidget* figures)
    : m_chart(new TimingChart), m_sentences(makeParagraph("speedups", 2)) {
  m_chart->setObjectName("timings");
  m_chart->setToolTip(
      "<p><b>total</b>: median wall clock from host input to host result. <b>spread</b>: its interquartile "
      "range over its median. <b>device</b>: GPU work alone. <b>speed-up on B</b>: by total, then by device "
      "time.</p>"
      "<p>A GPU's stages are a separate pass with pinned copies, so they need not add up to its total. Point "
      "at a row for all its figures.</p>");
  QCheckBox* common = makeCheck("One time scale", "commonScale", "Draw all bars to the same scale");
  connect(common, &QCheckBox::toggled, this, [this](bool on) { m_chart->setCommonScale(on); });
  layOutCard(*this, "Where the time goes", {common}, m_chart, {figures, m_sentences});
}

void TimingCard::setTimings(std::vector<TimingRow> rows, const std::vector<std::string>& sentences) {
  m_chart->setRows(std::move(rows));
  m_sentences->setText(toQt(joined(sentences, "\n")));
}

QString ratiosText(const std::vector<Speedup>& speedups) {
  QStringList ratios;
  for (const Speedup& speedup : speedups) ratios << toQt(formatNumber(speedup.ratio, 2) + "×");
  return ratios.join(" / ");
}

}  // namespace voxelscope
