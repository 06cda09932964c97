#include "app/gui/image/image_panels.hpp"
#include "app/gui/shell/timing_rows.hpp"
#include "core/report/common_text.hpp"
#include "widgets/charts/timing_card.hpp"
#include "widgets/theme/theme.hpp"

#include <QHBoxLayout>

namespace voxelscope {

QWidget* makeImageTimingPanel(const ImageState& state) {
  auto* panel = new QWidget;
  auto* card = new TimingCard;
  auto* row = new QHBoxLayout(panel);
  row->setContentsMargins({});
  row->setSpacing(6);
  row->addWidget(card, 63);
  row->addWidget(card->splitOffBandwidth(), 37);
  QObject::connect(&state, &ImageState::stateChanged, card, [&state, card] {
    if (!state.report()) return;
    const ImageReport& report = *state.report();
    const auto settingsOf = [&](std::size_t side) {
      return settingsText(report.job.settings, report.run(side)->threads == 0);
    };
    card->setTimings(timingRowsOf(report, state.answering(), settingsOf), speedupSentences(report));
  });
  return panel;
}

}  // namespace voxelscope
