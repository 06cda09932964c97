#include "app/gui/sparse/sparse_panes.hpp"

#include "app/gui/sparse/site_inspector.hpp"
#include "core/base/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/scene/pane.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>

namespace voxelscope {

SparsePanes::SparsePanes(const SparseState& state, SparseDisplay& display, SparsePictures& pictures,
                         ViewState& view, QWidget* results)
    : m_state(state),
      m_display(display),
      m_pictures(pictures),
      m_view(view),
      m_input(new Pane(view)),
      m_output(new Pane(view)),
      m_map(new FramedView(new MapView(view.redraws()))),
      m_inspector(makeSiteInspector(display, pictures, view)),
      m_results(results),
      m_left(new QSplitter(Qt::Vertical)),
      m_right(new QSplitter(Qt::Vertical)) {
  auto* scenes = new QWidget;
  auto* row = new QHBoxLayout(scenes);
  row->setContentsMargins({});
  row->setSpacing(6);
  row->addWidget(m_input);
  row->addWidget(m_output);
  fillSplitter(*m_left, scenes, results, {6000, 4000});
  fillSplitter(*m_right, m_map, m_inspector, {5000, 5000});
  fillSplitter(*this, m_left, m_right, {7350, 2650});
  for (const auto& [pane, which] : {std::pair<PaneFrame*, SparsePane>(m_input, SparsePane::Input),
                                    {m_output, SparsePane::Output},
                                    {m_map, SparsePane::Map}}) {
    connect(pane, &PaneFrame::maximiseToggled, this,
            [this, chosen = which] { m_display.toggle(&SparseChoices::maximised, chosen); });
  }
  linkScenes();
  linkMap();
  connect(&m_patience, &QTimer::timeout, this, &SparsePanes::showMessages);
  connect(&state, &SparseState::stateChanged, this, &SparsePanes::showMessages);
  connect(&display, &SparseDisplay::changed, this, &SparsePanes::arrange);
  arrange();
}

void SparsePanes::linkScenes() {
  m_input->setObjectName("inputPane");
  m_output->setObjectName("outputPane");
  m_input->choice().hide();
  m_output->choice().addItems({"Norm", "One channel", "Error to B", "Gradient"});
  m_output->choice().setToolTip("What colours the cubes of both panes. The channel is chosen under Display");
  m_output->choice().setFixedWidth(116);
  connect(&m_output->choice(), &QComboBox::activated, this, [this](int index) {
    m_display.choose(&SparseChoices::colouring, static_cast<SiteColouring>(index));
  });
  connect(&m_pictures, &SparsePictures::scenesReady, this, &SparsePanes::showScenes);
  connect(&m_pictures, &SparsePictures::firstShown, this, [this] {
    m_view.editCamera([this](OrbitCamera& camera) { frameSites(camera, *m_pictures.shown()); });
  });
  connect(m_output, &Pane::clicked, this, [this](ScreenPoint at) {
    const SparseChoices& choices = m_display.choices();
    if (!m_pictures.current()) return;
    m_display.choose(&SparseChoices::selected, pickSite(*m_pictures.shown(), choices.layer + 1, choices.frame,
                                                        m_view.camera(), m_output->viewport(), at));
  });
}

void SparsePanes::linkMap() {
  m_map->setObjectName("mapPane");
  for (const auto& look : kMapLooks) m_map->choice().addItem(look.first);
  m_map->view().setChoosesCells(false);
  m_map->choice().setToolTip("What colours the cells. Each holds its column's maximum in every channel");
  m_map->choice().setFixedWidth(118);
  connect(&m_map->choice(), &QComboBox::activated, this,
          [this](int look) { m_display.choose(&SparseChoices::mapLook, static_cast<MapLook>(look)); });
  connect(&m_map->view(), &MapView::viewportEdited, this,
          [this](const MapViewport& viewport) { m_display.choose(&SparseChoices::viewport, viewport); });
  connect(&m_map->view(), &MapView::channelChosen, this, [this](std::size_t channel) {
    m_display.edit([channel](SparseChoices& choices) {
      std::tie(choices.mapLook, choices.channel) = std::pair(MapLook::Channel, channel);
    });
  });
  connect(&m_pictures, &SparsePictures::mapReady, this,
          [this](const MapPicturePtr& picture, const QString& title) {
            m_map->view().setPicture(picture);
            m_map->setLegend(picture ? picture->legend : Legend());
            m_map->setTitle(title);
            showMapLooks();
          });
}

void SparsePanes::showMapLooks() {
  const SparseReportPtr& report = m_pictures.shown();
  const auto whyNot = [&](MapLook look) -> std::string {
    const bool few = report && report->tensorAfter(report->layers())->channels() < 3;
    return few && (look == MapLook::Colour || look == MapLook::PrincipalComponents)
               ? "It needs three channels."
               : "";
  };
  for (int look = 0; look < std::ssize(kMapLooks); ++look)
    describeEntry(m_map->choice(), look, kMapLooks.at(look).second, whyNot(static_cast<MapLook>(look)));
  const MapLook chosen = m_display.choices().mapLook;
  m_map->choice().setCurrentIndex(static_cast<int>(whyNot(chosen).empty() ? chosen : MapLook::Channel));
}

void SparsePanes::showScenes(const LayerPtr& input, const LayerPtr& output) {
  m_input->setLayer(input);
  m_output->setLayer(output);
  const SparseReportPtr& report = m_pictures.shown();
  const SiteProbePtr& probe = m_pictures.probe();
  const bool traces = probe && m_display.choices().traces;
  m_view.setAnnotation(probe ? std::make_shared<const Annotation>(annotate(*report, *probe, traces))
                             : nullptr);
  m_input->setTitle("Input");
  m_output->setTitle("Output");
  if (!report) return;
  const std::size_t layer = std::min(m_display.choices().layer, report->layers() - 1);
  const auto sitesAfter = [&](std::size_t count) {
    return ": " + formatCount(report->tensorAfter(count)->size(), "site");
  };
  m_input->setTitle(toQt(traces ? "The net's input" + sitesAfter(0)
                                : "Into " + layerName(layer, report->job.steps[layer]) +
                                      sitesAfter(report->job.steps[layer].from)));
  m_output->setTitle(toQt("Out of layer " + std::to_string(layer + 1) + sitesAfter(layer + 1)));
}

void SparsePanes::showMessages() {
  const SparseReportPtr& report = m_state.report();
  QString message = m_state.loading() ? "Loading…" : "Open a point cloud, or indices and features.";
  if (report) {
    const bool earlier = m_pictures.shown() != nullptr;
    message = waitingMessage(earlier, m_state.answering(), report->label(0));
    if (!report->inputRefusal.empty() || !report->sides[0].refusal.empty())
      message = QString(earlier ? "Out of date. " : "") + "It did not run. The reason is above.";
    if (m_patience.covers(!report->facts && m_state.answering() && earlier) || report->facts) message.clear();
  }
  m_input->setMessage(message);
  m_output->setMessage(message);
  m_map->view().setMessage(message);
}

void SparsePanes::arrange() {
  const SparseChoices& choices = m_display.choices();
  const auto shows = [&](SparsePane pane) { return choices.maximised.value_or(pane) == pane; };
  m_input->setVisible(shows(SparsePane::Input));
  m_output->setVisible(shows(SparsePane::Output));
  m_map->setVisible(shows(SparsePane::Map));
  m_results->setVisible(!choices.maximised);
  m_inspector->setVisible(shows(SparsePane::Output));
  m_left->setVisible(choices.maximised != SparsePane::Map);
  m_right->setVisible(choices.maximised != SparsePane::Input);
  for (PaneFrame* pane : visiblePanes()) pane->setMaximised(choices.maximised.has_value());
  m_output->choice().setCurrentIndex(static_cast<int>(choices.colouring));
  showMapLooks();
  m_map->view().setViewport(choices.viewport);
}

std::vector<PaneFrame*> SparsePanes::visiblePanes() const {
  std::vector<PaneFrame*> panes{m_input, m_output, m_map};
  std::erase_if(panes, [this](const PaneFrame* pane) { return !pane->isVisibleTo(this); });
  return panes;
}

}  // namespace voxelscope
