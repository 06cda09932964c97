#include "app/gui/normals/normals_panes.hpp"

#include "widgets/scene/graphics.hpp"
#include "widgets/scene/pane.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>
#include <QComboBox>

namespace voxelscope {

NormalsPanes::NormalsPanes(const NormalsSession& session, ViewState& view)
    : m_session(session), m_view(view) {
  m_style.budget = graphics().budget;
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(6);
  setUpPane(m_cloud, "cloudPane", "What colours the points", &NormalsPanes::drawCloud);
  setUpPane(m_voxels, "voxelPane", "What colours the voxels", &NormalsPanes::drawVoxels);
  setUpPane(m_errors, "errorPane", "Whether the colours end at the largest error or at 90°",
            &NormalsPanes::drawErrors);
  m_cloud.pane->setTitle("Raw cloud");
  m_voxels.pane->setTitle("Voxels");
  m_errors.pane->setTitle("Angle error");
  m_voxels.pane->choice().addItems({"Normal", "Curvature", "Neighbours", "Status"});
  m_errors.pane->choice().addItems({"Fitted scale", "Up to 90°"});

  connect(&session, &NormalsSession::inputChanged, this, &NormalsPanes::showInput);
  connect(&session, &NormalsSession::stateChanged, this, &NormalsPanes::showState);
  connect(&view, &ViewState::upAxisChanged, this, &NormalsPanes::drawCloud);
  showMessages();
}

void NormalsPanes::setUpPane(Slot& slot, const QString& name, const QString& choiceTooltip,
                             void (NormalsPanes::*redraw)()) {
  Pane* pane = slot.pane = new Pane(m_view);
  pane->setObjectName(name);
  pane->choice().setToolTip(choiceTooltip);
  layout()->addWidget(pane);
  connect(&pane->choice(), &QComboBox::activated, this, redraw);
  connect(pane, &Pane::maximiseToggled, this, [this, pane] { toggleMaximised(pane); });
  connect(&slot.jobs, &JobQueue::failed, this, &NormalsPanes::failed);
}

void NormalsPanes::toggleMaximised(Pane* chosen) {
  m_maximised = m_maximised == chosen ? nullptr : chosen;
  for (Pane* pane : {m_cloud.pane, m_voxels.pane, m_errors.pane}) {
    pane->setVisible(m_maximised == nullptr || pane == m_maximised);
    pane->setMaximised(pane == m_maximised);
  }
  emit maximisedChanged(m_maximised != nullptr);
}

bool NormalsPanes::busy() const {
  return m_cloud.jobs.busy() || m_voxels.jobs.busy() || m_errors.jobs.busy();
}

void NormalsPanes::setGlyph(Glyph glyph) {
  m_style.glyph = glyph;
  drawVoxels();
  drawErrors();
}

void NormalsPanes::setArrowDensity(std::size_t oneIn) {
  m_style.arrowEvery = oneIn;
  drawVoxels();
}

void NormalsPanes::showInput() {
  const Input& input = m_session.input();
  m_result.reset();
  m_compared.reset();
  m_style.origin = input.cloud->origin;
  for (Slot* slot : {&m_cloud, &m_voxels, &m_errors}) {
    slot->jobs.cancel();
    slot->pane->setLayer(nullptr);
  }
  m_colourings = cloudColourings(*input.cloud);
  m_cloud.pane->choice().clear();
  for (const CloudColouring& colouring : m_colourings) m_cloud.pane->choice().addItem(toQt(colouring.label));
  m_view.editCamera(
      [&](OrbitCamera& camera) { camera.reset(input.survey, input.cloud->viewpoint - input.cloud->origin); });
  drawCloud();
}

void NormalsPanes::showState() {
  if (const auto& report = m_session.report()) {
    const NormalsRun* a = m_session.runOfA();
    if (a != nullptr && a->result != m_result) {
      m_result = a->result;
      m_voxels.pane->setTitle(toQt("Voxels: " + a->backend));
      drawVoxels();
    }
    if (report->comparison && (!m_compared || m_compared->comparison != report->comparison)) {
      m_compared = report;
      m_errors.pane->setTitle(
          toQt("Angle error: " + report->runs[0].backend + " vs " + report->runs[1].backend));
      drawErrors();
    }
  }
  showMessages();
}

void NormalsPanes::showMessages() {
  const auto& report = m_session.report();
  const bool working = m_session.jobs().busy();
  if (!m_session.input().cloud) {
    m_cloud.pane->setMessage(working ? "Loading…" : "Open a point cloud, drop one here, or choose a sample.");
    return;
  }
  const auto whyStale = [&](const Slot& slot, std::initializer_list<std::size_t> sides) -> QString {
    for (const std::size_t side : sides) {
      const std::string& backend = m_session.requested().at(side);
      if (report && report->refusalOf(backend) != nullptr)
        return toQt(backend + " did not run. The reason is above.");
    }
    const QString stale = slot.pane->layer() ? "Out of date. " : "";
    if (!working || m_session.loading()) return stale + "Press Run to compute.";
    return stale + toQt("Waiting for " + m_session.requested().at(report ? 1 : 0) + "…");
  };
  const bool hasA = m_session.runOfA() != nullptr;
  // While a slider moves, side A's last picture is better left clear than made to flicker.
  const bool refreshing = !report && working && m_voxels.pane->layer();
  m_cloud.pane->setMessage({});
  m_voxels.pane->setMessage(hasA || refreshing ? QString() : whyStale(m_voxels, {0}));
  m_errors.pane->setMessage(report && report->comparison ? QString() : whyStale(m_errors, {0, 1}));
}

void NormalsPanes::draw(Slot& slot, std::function<LayerPtr(const Job&)> makeLayer) {
  slot.jobs.submit(
      [pane = slot.pane, &redraws = m_view.redraws(), makeLayer = std::move(makeLayer)](const Job& job) {
        const RedrawWatch::Busy busy(redraws);
        job.deliver([pane, layer = makeLayer(job)] { pane->setLayer(layer); });
      });
}

void NormalsPanes::drawCloud() {
  if (m_colourings.empty()) return;
  draw(m_cloud,
       [cloud = m_session.input().cloud, colouring = m_colourings.at(m_cloud.pane->choice().currentIndex()),
        up = m_view.camera().upAxis(), budget = m_style.budget](const Job& job) {
         return makeCloudLayer(*cloud, colouring, up, budget, job.task);
       });
}

void NormalsPanes::drawVoxels() {
  if (!m_result) return;
  const auto colouring = static_cast<VoxelColouring>(m_voxels.pane->choice().currentIndex());
  draw(m_voxels, [result = m_result, colouring, style = m_style](const Job& job) {
    return makeVoxelLayer(*result, colouring, style, job.task);
  });
}

void NormalsPanes::drawErrors() {
  if (!m_compared) return;
  const ColourScale scale = errorScale(*m_compared->comparison, m_errors.pane->choice().currentIndex() == 0);
  draw(m_errors, [this, report = m_compared, scale, style = m_style](const Job& job) {
    job.deliver(
        [this, histogram = errorHistogram(*report->comparison, scale)] { emit histogramReady(histogram); });
    return makeErrorLayer(*report->runs[0].result, *report->runs[1].result, *report->comparison, scale, style,
                          job.task);
  });
}

}  // namespace voxelscope
