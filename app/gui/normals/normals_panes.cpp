#include "app/gui/normals/normals_panes.hpp"

#include "core/normals/report/tables.hpp"
#include "widgets/scene/graphics.hpp"
#include "widgets/scene/pane.hpp"
#include "widgets/scene/view_overlay.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>
#include <QComboBox>

namespace voxelscope {
namespace {

/// The entry after the colourings shows side B's normals.
constexpr int kNormalOfB = static_cast<int>(VoxelColouring::Facing) + 1;
/// The third pane's entry after its two scales.
constexpr int kEstimate = 2;

}  // namespace

NormalsPanes::NormalsPanes(const NormalsState& state, Selection& selection, ViewState& view)
    : m_state(state), m_view(view) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(6);
  addPane(kCloud, "cloudPane", "What colours the points", selection);
  addPane(kVoxels, "voxelPane", "What colours the voxels", selection);
  addPane(
      kErrors, "errorPane",
      "Fitted scale spans these angles, and Full scale is fixed. Estimate shows A's likely error, without B",
      selection);
  pane(kCloud).setTitle("Raw cloud");
  pane(kVoxels).setTitle("Voxels");
  pane(kErrors).setTitle("Angle, A to B");
  pane(kVoxels).choice().addItems(
      {"Normal", "Curvature", "Neighbours", "Status", "Slope", "Aspect", "Facing", "B's normal"});
  pane(kErrors).choice().addItems({"Fitted scale", "Full scale", "Estimate"});

  connect(&state, &NormalsState::inputChanged, this, &NormalsPanes::showInput);
  connect(&state, &NormalsState::stateChanged, this, &NormalsPanes::showState);
  connect(&view, &ViewState::upAxisChanged, this, [this] {
    drawCloud();
    drawVoxels();
  });
  connect(&view, &ViewState::choicesChanged, this, &NormalsPanes::showChoices);
  connect(&view, &ViewState::changed, this, [this] { hover(kCloud, std::nullopt); });
  connect(&m_patience, &Patience::timeout, this, &NormalsPanes::showMessages);
  showMessages();
}

void NormalsPanes::addPane(Place place, const QString& name, const QString& choiceTooltip,
                           Selection& selection) {
  Pane* added = m_slots[place].pane = new Pane(m_view);
  added->setObjectName(name);
  added->choice().setToolTip(choiceTooltip);
  layout()->addWidget(added);
  connect(&added->choice(), &QComboBox::activated, this,
          [this, place](int index) { takeChoice(place, index); });
  connect(added, &Pane::maximiseToggled, this, [this, place] {
    m_view.choose(&DisplayChoices::maximisedPane,
                  m_view.choices().maximisedPane ? std::nullopt : std::optional<std::size_t>(place));
  });
  connect(added, &Pane::pointed, this, [this, place](std::optional<ScreenPoint> at) { hover(place, at); });
  connect(added, &Pane::clicked, this,
          [added, &selection](ScreenPoint at) { selection.pick(at, added->viewport()); });
  connect(&m_slots[place].jobs, &JobQueue::failed, this, &NormalsPanes::failed);
}

bool NormalsPanes::busy() const {
  return m_hovering.busy() || std::ranges::any_of(m_slots, [](const Slot& slot) { return slot.jobs.busy(); });
}

std::vector<Pane*> NormalsPanes::visiblePanes() const {
  std::vector<Pane*> panes;
  for (const Slot& slot : m_slots) {
    if (!slot.pane->isHidden()) panes.push_back(slot.pane);
  }
  return panes;
}

ReportPtr NormalsPanes::outOfDate() const {
  return m_state.report()->run(shownSide()) == nullptr ? m_voxelsOf : nullptr;
}

void NormalsPanes::takeChoice(Place place, int index) {
  DisplayChoices choices = m_view.choices();
  if (place == kCloud) choices.cloudColouring = index;
  if (place == kErrors) choices.showsUncertainty = index == kEstimate;
  if (place == kErrors && index != kEstimate) choices.fittedScale = index == 0;
  if (place == kVoxels) {
    choices.showsB = index == kNormalOfB;
    choices.voxelColouring = choices.showsB ? VoxelColouring::Normal : static_cast<VoxelColouring>(index);
  }
  m_view.setChoices(choices);
  showThirdPane();
}

void NormalsPanes::hover(Place place, std::optional<ScreenPoint> at) {
  const auto show = [this, place](Vec3d position, const std::string& text) {
    for (std::size_t other = 0; other < kPlaces; ++other)
      m_slots[other].pane->overlay().setHover(position, other == place ? toQt(text) : QString());
  };
  const ReportPtr& report = m_state.report();
  if (!at || report->run(0) == nullptr) {
    m_hovering.cancel();
    return show({}, {});
  }
  m_hovering.submit([this, report, show,
                     request = pickRequest(m_state, m_view, *at, pane(place).viewport())](const Job& job) {
    const RedrawWatch::Busy busy(m_view.redraws());
    const NormalsResult& a = *report->run(0)->result;
    const auto voxel = pickVoxel(a, request);
    if (!voxel) return job.deliver([show] { show({}, {}); });
    job.deliver([show, position = a.position(a.voxels[*voxel]) - request.origin,
                 text = voxelSummary(*report, *voxel)] { show(position, text); });
  });
}

void NormalsPanes::showInput(bool isNextFrame) {
  const Input& input = m_state.input();
  m_view.setUnit(input.cloud->coordinates.unit);
  const std::vector<CloudColouring> before = std::exchange(m_colourings, cloudColourings(*input.cloud));
  if (!isNextFrame ||
      !std::ranges::equal(before, m_colourings, {}, &CloudColouring::label, &CloudColouring::label)) {
    pane(kCloud).choice().clear();
    for (const CloudColouring& colouring : m_colourings) pane(kCloud).choice().addItem(toQt(colouring.label));
    m_view.choose(&DisplayChoices::cloudColouring, 0);
  }
  if (!isNextFrame) {
    m_voxelsOf.reset();
    m_compared.reset();
    m_estimated.reset();
    m_mesh.reset();
    pane(kVoxels).setTitle("Voxels");
    for (Slot& slot : m_slots) {
      slot.jobs.cancel();
      slot.pane->setLayer(nullptr);
    }
    m_view.choose(&DisplayChoices::clip, std::nullopt);
    m_view.choose(&DisplayChoices::section, std::nullopt);
    m_view.choose(&DisplayChoices::highlight, std::nullopt);
    m_view.editCamera([&](OrbitCamera& camera) {
      camera.reset(input.survey, input.cloud->viewpoint - input.cloud->origin);
    });
  }
  drawCloud();
}

void NormalsPanes::showChoices(const DisplayChoices& before) {
  const DisplayChoices& now = m_view.choices();
  pane(kCloud).choice().setCurrentIndex(
      now.cloudColouring < m_colourings.size() ? static_cast<int>(now.cloudColouring) : 0);
  pane(kVoxels).choice().setCurrentIndex(now.showsB ? kNormalOfB : static_cast<int>(now.voxelColouring));

  for (std::size_t place = 0; place < kPlaces; ++place) {
    m_slots[place].pane->setVisible(now.maximisedPane.value_or(place) % kPlaces == place);
    m_slots[place].pane->setMaximised(now.maximisedPane.has_value());
  }

  const auto changed = [&](auto... choice) { return ((before.*choice != now.*choice) || ...); };
  using C = DisplayChoices;
  if (changed(&C::showsUncertainty, &C::fittedScale)) showState();
  if (changed(&C::showsB)) {
    m_voxelsOf.reset();
    m_slots[kVoxels].jobs.cancel();
    pane(kVoxels).setLayer(nullptr);
    pane(kVoxels).setTitle("Voxels");
    showState();
  }
  if (changed(&C::cloudColouring, &C::clip, &C::section, &C::showsMesh)) drawCloud();
  if (changed(&C::voxelColouring, &C::glyph, &C::arrowEvery, &C::clip, &C::section, &C::highlight,
              &C::outlinesTiles))
    drawVoxels();
  if (changed(&C::fittedScale, &C::glyph, &C::clip, &C::section, &C::highlight)) drawErrors();
}

std::size_t NormalsPanes::shownSide() const {
  return m_view.choices().showsB ? 1 : 0;
}

void NormalsPanes::showState() {
  const ReportPtr& report = m_state.report();
  if (const NormalsRun* run = report->run(shownSide())) {
    const ReportPtr before = std::exchange(m_voxelsOf, report);
    pane(kVoxels).setTitle(toQt(sideLetter(shownSide()) + ": " + report->label(shownSide())));
    if (!before || before->run(shownSide())->result != run->result ||
        (m_view.choices().highlight && before->comparison != report->comparison))
      drawVoxels();
  }
  // Each run reads the mesh again, and the last one stands until then.
  if (const NormalsRun* b = report->run(1); b != nullptr || !report->waitsFor(1)) {
    const std::shared_ptr<const Mesh> mesh = b != nullptr ? b->mesh : nullptr;
    if (std::exchange(m_mesh, mesh) != mesh) drawCloud();
  }
  showThirdPane();
  showMessages();
}

bool NormalsPanes::estimates() const {
  return m_view.choices().showsUncertainty || !m_state.report()->has(1);
}

void NormalsPanes::showThirdPane() {
  const ReportPtr& report = m_state.report();
  pane(kErrors).choice().setCurrentIndex(estimates() ? kEstimate : (m_view.choices().fittedScale ? 0 : 1));
  const bool againstTruth =
      report->has(1) && !report->sides[1].side.isBackend() && report->sides[1].side.kind != Side::Kind::File;
  pane(kErrors).setTitle(estimates() ? "Estimated error of A"
                                     : (againstTruth ? "Error of A, against B" : "Angle, A to B"));
  if (!estimates() && report->sides[1].side.kind == Side::Kind::Previous)
    pane(kErrors).setTitle("Stability of A");
  const NormalsRun* a = report->run(0);
  const NormalsResultPtr estimated = estimates() ? (a != nullptr ? a->result : m_estimated) : nullptr;
  const bool newComparison = report->comparison ? !m_compared || m_compared->comparison != report->comparison
                                                : m_compared && !report->has(1);
  if (newComparison) m_compared = report->comparison ? report : nullptr;
  if (std::exchange(m_estimated, estimated) != estimated || newComparison) drawErrors();
}

void NormalsPanes::showMessages() {
  const NormalsReport& report = *m_state.report();
  if (!m_state.input().cloud) {
    pane(kCloud).setMessage(m_state.loading() ? "Loading…"
                                              : "Open a point cloud, drop one here, or choose a sample.");
    return;
  }
  const auto whyStale = [&](Place place, std::initializer_list<std::size_t> sides) -> QString {
    std::string awaited;
    for (const std::size_t side : sides) {
      if (side < report.sides.size() && !report.has(side)) return "There is no side B.";
      if (side >= report.sides.size() || report.run(side) != nullptr) continue;
      const NormalsOutcome& outcome = report.sides[side];
      if (!outcome.refusal.empty())
        return toQt(outcome.side.shortName() + " did not run. The reason is above.");
      if (awaited.empty()) awaited = outcome.side.shortName();
    }
    return waitingMessage(pane(place).layer() != nullptr, m_state.answering(), awaited);
  };
  const bool refreshing =
      m_patience.covers(outOfDate() && m_state.answering() && report.sides[0].refusal.empty());
  pane(kCloud).setMessage({});
  pane(kVoxels).setMessage(
      report.run(shownSide()) != nullptr || refreshing ? QString() : whyStale(kVoxels, {shownSide()}));
  if (estimates()) {
    pane(kErrors).setMessage(report.run(0) != nullptr || refreshing ? QString() : whyStale(kErrors, {0}));
  } else {
    pane(kErrors).setMessage(report.comparison ? QString() : whyStale(kErrors, {0, 1}));
  }
}

VoxelStyle NormalsPanes::style() const {
  DisplayChoices choices = m_view.choices();
  // In profile a disc is seen edge on, and vanishes.
  if (choices.section && choices.glyph == Glyph::Discs) choices.glyph = Glyph::Points;
  return {choices, m_state.input().cloud->origin, graphics().budget, m_view.camera().upAxis(),
          m_state.input().survey.spacing};
}

void NormalsPanes::draw(Place place, std::function<LayerPtr(const Job&)> makeLayer) {
  m_slots[place].jobs.submit([this, place, makeLayer = std::move(makeLayer)](const Job& job) {
    const RedrawWatch::Busy busy(m_view.redraws());
    job.deliver([this, place, layer = makeLayer(job)] { pane(place).setLayer(layer); });
  });
}

void NormalsPanes::drawCloud() {
  if (m_colourings.empty()) return;
  draw(kCloud,
       [cloud = m_state.input().cloud, colouring = m_colourings.at(pane(kCloud).choice().currentIndex()),
        mesh = m_mesh, look = style()](const Job& job) {
         auto layer = std::make_shared<Layer>(
             cloudLayer(*cloud, colouring, look.up, look.choices.hidden(), look.budget, job.task));
         if (mesh && look.choices.showsMesh) layer->surface = surfaceOf(*mesh, look);
         return layer;
       });
}

void NormalsPanes::drawVoxels() {
  if (!m_voxelsOf) return;
  VoxelStyle look = style();
  if (look.choices.section && look.choices.arrowEvery == 0) look.choices.arrowEvery = 1;
  draw(kVoxels, [report = m_voxelsOf, side = shownSide(), look](const Job& job) {
    return makeVoxelLayer(*report->run(side)->result, side == 0 ? report->comparison.get() : nullptr, look,
                          job.task);
  });
}

void NormalsPanes::drawErrors() {
  if (!m_compared && !m_estimated) return;
  VoxelStyle look = style();
  look.choices.voxelColouring = VoxelColouring::Uncertainty;
  look.choices.arrowEvery = 0;
  draw(kErrors, [this, report = m_compared, estimated = m_estimated, look](const Job& job) {
    const ColourScale scale =
        report ? errorScale(*report->comparison, look.choices.fittedScale) : ColourScale();
    if (report)
      job.deliver(
          [this, histogram = errorHistogram(*report->comparison, scale)] { emit histogramReady(histogram); });
    if (!report)
      job.deliver([this, histogram = estimateHistogram(*estimated)] { emit histogramReady(histogram); });
    if (estimated) return makeVoxelLayer(*estimated, nullptr, look, job.task);
    return makeErrorLayer(*report->run(0)->result, *report->run(1)->result, *report->comparison, scale, look,
                          job.task);
  });
}

}  // namespace voxelscope
