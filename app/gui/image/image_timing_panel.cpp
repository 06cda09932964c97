#include "app/gui/image/image_panels.hpp"
#include "core/normals/report/tables.hpp"
#include "widgets/charts/timing_card.hpp"
#include "widgets/theme/theme.hpp"

#include <QHBoxLayout>

namespace voxelscope {
namespace {

void describe(TimingRow& row, const ImageRun& run, const ImageReport& report) {
  if (!run.timed()) return;
  row.processor = toQt(processorText(run.threads));
  row.settings = toQt("; " + settingsText(report.job.settings, run.threads == 0));
  row.timings = run.timings;
  row.firstCallMs = run.firstCallMs;
  row.furtherFigures = furtherFigures(run);
  const ImageRun* b = report.run(1);
  if (!report.others.empty() && b != nullptr && b != &run)
    row.speedup = ratiosText(speedupsBetween({run.backend, run.timings}, {b->backend, b->timings}));
}

std::vector<TimingRow> rowsOf(const ImageReport& report, bool answering) {
  std::vector<TimingRow> rows;
  for (std::size_t side = 0; side < 2 && !report.request.sides[side].empty(); ++side) {
    const std::string& backend = report.request.sides[side];
    rows.push_back(untimedRow(side, backend, answering, report.refusalFor(backend)));
    if (const ImageRun* run = report.run(side)) describe(rows.back(), *run, report);
  }
  for (const ImageRun& run : report.others)
    describe(rows.emplace_back(TimingRow{{}, toQt(run.backend)}), run, report);
  return rows;
}

}  // namespace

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
    std::vector<std::string> sentences = sentencesOf(state.report()->speedups());
    card->setTimings(rowsOf(*state.report(), state.answering()), sentences);
  });
  return panel;
}

}  // namespace voxelscope
