#include "app/gui/normals/registration_panes.hpp"

#include "app/gui/shell/figure_sheet.hpp"
#include "core/base/text.hpp"
#include "core/normals/display/registration_layers.hpp"
#include "widgets/scene/graphics.hpp"
#include "widgets/scene/pane.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>
#include <QComboBox>

namespace voxelscope {

RegistrationPanes::RegistrationPanes(ViewState& view) : m_view(view) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(6);
  constexpr std::array kTitles{"Before", "After", "Residuals"};
  for (std::size_t i = 0; i < m_panes.size(); ++i) {
    Pane* pane = m_panes[i] = new Pane(view);
    pane->setObjectName(QString(kTitles[i]).toLower() + "Pane");
    pane->setTitle(kTitles[i]);
    pane->choice().hide();
    row->addWidget(pane);
    connect(pane, &Pane::maximiseToggled, this, [this, pane] { toggleMaximised(pane); });
  }
  connect(&m_drawing, &JobQueue::failed, this, [this](const QString& reason) {
    for (Pane* pane : m_panes) pane->setMessage("This could not be drawn: " + reason);
  });
}

void RegistrationPanes::toggleMaximised(const Pane* chosen) {
  const bool maximises = std::ranges::none_of(m_panes, &Pane::isHidden);
  for (Pane* pane : m_panes) {
    pane->setVisible(!maximises || pane == chosen);
    pane->setMaximised(maximises);
  }
}

void RegistrationPanes::setReport(const std::shared_ptr<const RegistrationReport>& report, bool isCurrent) {
  m_panes[1]->setTitle(isCurrent ? "After" : "After, of an earlier frame or setting");
  if (std::exchange(m_report, report) == report) return;
  m_drawing.submit([this, report, budget = graphics().budget](const Job& job) {
    const RedrawWatch::Busy busy(m_view.redraws());
    std::array<LayerPtr, 3> layers;
    if (report)
      layers = {makePairLayer(*report, report->options.start, budget),
                makePairLayer(*report, report->found.transform, budget), makeResidualLayer(*report, budget)};
    job.deliver([this, layers] {
      for (std::size_t i = 0; i < layers.size(); ++i) {
        m_panes[i]->setMessage({});
        m_panes[i]->setLayer(layers[i]);
      }
    });
  });
}

QImage RegistrationPanes::figure(double scale) const {
  constexpr int kCaption = 112;
  std::vector<PaneFrame*> shown;
  std::ranges::remove_copy_if(m_panes, std::back_inserter(shown), &Pane::isHidden);
  FigureSheet sheet(shown, 0, kCaption, scale);
  sheet.painter().drawText(
      sheet.below(), Qt::TextWordWrap,
      toQt(m_report->source.cloud->name() + " onto " + m_report->target->name() + ", before and after. " +
           joined(registrationSentences(*m_report), " ") + "\n" + originCaption(m_report->machine)));
  return sheet.finish();
}

}  // namespace voxelscope
