#include "app/gui/bev/panes/bev_panes.hpp"

#include "app/gui/bev/panes/probe_card.hpp"
#include "core/bev/display/box_marks.hpp"
#include "core/bev/display/scene_layer.hpp"
#include "core/display/cloud_layer.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/scene/pane.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>
#include <QToolButton>

namespace voxelscope {
namespace {

QWidget* boxed(QBoxLayout::Direction direction, std::initializer_list<QWidget*> widgets,
               QWidget* box = nullptr, int margin = 0) {
  if (box == nullptr) box = new QWidget;
  auto* layout = new QBoxLayout(direction, box);
  layout->setContentsMargins(margin, margin, margin, margin);
  layout->setSpacing(6);
  for (QWidget* widget : widgets) layout->addWidget(widget);
  return box;
}

}  // namespace

BevPanes::BevPanes(const BevContext& context, ViewState& view, QWidget* results)
    : QSplitter(Qt::Vertical),
      m_context(context),
      m_view(view),
      m_strip(new CameraView(context.redraws)),
      m_stripCard(makeCard()),
      m_map(new MapPane(context)),
      m_scene(new Pane(view)),
      m_difference(new DifferencePane(context)),
      m_camera(new FramedView(new CameraView(context.redraws))),
      m_results(results),
      m_left(boxed(QBoxLayout::TopToBottom, {m_map, makeProbeCard(context.pointer, context.display)})),
      m_right(new QSplitter(Qt::Vertical)) {
  boxed(QBoxLayout::TopToBottom, {m_strip}, m_stripCard, 3);
  m_strip->setMinimumHeight(70);
  fillSplitter(*m_right, boxed(QBoxLayout::LeftToRight, {m_scene, m_difference, m_camera}), results,
               {2900, 2450});
  m_right->setHandleWidth(3);

  auto* lower = new QSplitter;
  fillSplitter(*lower, m_left, m_right, {4200, 5800});
  fillSplitter(*this, m_stripCard, lower, {1900, 8100});

  for (const auto& [pane, which] : {std::pair<PaneFrame*, BevPane>(m_map, BevPane::Map),
                                    {m_scene, BevPane::Scene},
                                    {m_difference, BevPane::Difference},
                                    {m_camera, BevPane::Camera}}) {
    connect(pane, &PaneFrame::maximiseToggled, this,
            [this, chosen = which] { m_context.display.toggle(&BevChoices::maximised, chosen); });
  }
  linkCameras();
  linkScene();
  connect(&context.state, &BevState::inputChanged, this,
          [this](bool isNextFrame) { isNextFrame ? arrange() : showInput(); });
  connect(&context.display, &BevDisplay::changed, this, &BevPanes::arrange);
  arrange();
}

void BevPanes::linkCameras() {
  BevDisplay* display = &m_context.display;
  m_strip->setObjectName("strip");
  m_camera->setObjectName("cameraPane");
  m_camera->choice().hide();
  QToolButton* close = makeToolButton("close", "closeCamera", "Show the scene and the difference again");
  m_camera->addToHeader(close);
  const auto enlarge = [display](std::optional<std::size_t> camera) {
    display->edit([&](BevChoices& choices) {
      choices.enlarged = camera.has_value();
      choices.camera = camera.value_or(choices.camera);
      if (!camera) choices.maximised.reset();
    });
  };
  connect(close, &QToolButton::triggered, display, [enlarge] { enlarge(std::nullopt); });
  connect(m_strip, &CameraView::clicked, display, [display, enlarge](std::size_t camera) {
    enlarge(display->choices().enlarged && display->choices().camera == camera ? std::nullopt
                                                                               : std::optional(camera));
  });
  for (CameraView* cameras : {m_strip, &m_camera->view()}) {
    connect(&m_context.pictures, &BevPictures::camerasReady, cameras, &CameraView::setPictures);
    connect(&m_context.pointer, &BevPointer::changed, cameras,
            [this, cameras] { cameras->setProbe(m_context.pointer.probe()); });
    connect(cameras, &CameraView::pointed, &m_context.pointer, &BevPointer::pointAtPixel);
  }
  connect(&m_context.pictures, &BevPictures::camerasReady, this, [this](const CameraPicturesPtr& pictures) {
    m_camera->setLegend({pictures->scaleTitle, pictures->scale});
  });
}

void BevPanes::linkScene() {
  m_scene->setObjectName("scenePane");
  m_scene->setTitle("Scene");
  m_scene->choice().setToolTip("What colours the LiDAR points");
  connect(&m_scene->choice(), &QComboBox::activated, this,
          [this](int index) { m_context.display.choose(&BevChoices::cloudColouring, index); });
  connect(&m_context.pictures, &BevPictures::sceneReady, m_scene, &Pane::setLayer);
  connect(&m_context.pointer, &BevPointer::changed, this, &BevPanes::showMarks);
  connect(&m_context.pictures, &BevPictures::marksReady, this, [this] {
    const BevReport& report = *m_context.state.report();
    m_rigMarks = rigInScene(report.frame.job);
    if (m_context.display.choices().boxesShown)
      std::ranges::copy(boxesInScene(report.boxes, report.frame.job.settings.centre),
                        std::back_inserter(m_rigMarks));
    showMarks();
  });
  connect(&m_context.state, &BevState::requestChanged, this, [this] {
    const BevJob& job = m_context.state.report()->frame.job;

    const double before = std::exchange(m_range, job.settings.reach());
    if (before == m_range) return;
    m_view.editCamera([&](OrbitCamera& camera) {
      // The view keeps its direction, and draws back as the grid grows.
      CameraPose pose = camera.pose();
      frameGrid(camera, job);
      if (before == 0) return;
      pose.distance *= m_range / before;
      camera.setPose(pose);
    });
  });
}

void BevPanes::showInput() {
  const Rig& rig = *m_context.state.report()->input.rig;
  m_range = 0;
  m_scene->choice().clear();
  m_scene->choice().addItem("Plain");
  for (const CloudColouring& colouring :
       rig.sweep ? cloudColourings(*rig.sweep) : std::vector<CloudColouring>())
    m_scene->choice().addItem(toQt(colouring.label));
  m_scene->choice().setVisible(rig.sweep != nullptr);
  for (CameraView* cameras : {m_strip, &m_camera->view()})
    cameras->setPictures(drawCameras(rig, DotColours::None));
  arrange();
}

void BevPanes::showMarks() {
  auto marks = std::make_shared<Annotation>();
  if (const BevProbePtr& probe = m_context.pointer.probe()) {
    const Vec3d centre = m_context.state.report()->frame.job.settings.centre;
    marks->strokes = probe->strokes;
    marks->dots = probe->dots;
    const auto shift = [centre](std::vector<Vec3d>& points) {
      for (Vec3d& point : points) point = point - centre;
    };
    for (Stroke& stroke : marks->strokes) shift(stroke.points);
    for (Dots& dots : marks->dots) shift(dots.points);
  }
  marks->strokes.insert(marks->strokes.begin(), m_rigMarks.begin(), m_rigMarks.end());
  m_view.setAnnotation(std::move(marks));
}

void BevPanes::arrange() {
  const BevChoices& choices = m_context.display.choices();
  const BevReportPtr& report = m_context.state.report();
  const std::size_t cameras = report ? report->input.rig->cameras.size() : 0;
  const bool enlarged = choices.enlarged && choices.camera < cameras;
  const auto shows = [&](BevPane pane) { return choices.maximised.value_or(pane) == pane; };
  m_stripCard->setVisible(cameras > 0 && shows(BevPane::Camera));
  m_left->setVisible(shows(BevPane::Map));
  m_right->setVisible(choices.maximised != BevPane::Map);
  m_scene->setVisible(shows(BevPane::Scene) && (!enlarged || choices.maximised));
  m_difference->setVisible(shows(BevPane::Difference) && (!enlarged || choices.maximised));
  m_camera->setVisible(shows(BevPane::Camera) && enlarged);
  m_results->setVisible(!choices.maximised && !enlarged);
  for (PaneFrame* pane : visiblePanes()) pane->setMaximised(choices.maximised.has_value());
  m_strip->setCurrent(enlarged ? std::optional(choices.camera) : std::nullopt);
  m_camera->view().showOnly(choices.camera);
  if (enlarged) m_camera->setTitle(toQt(report->input.rig->cameras[choices.camera].name));
  m_scene->choice().setCurrentIndex(static_cast<int>(choices.cloudColouring));
}

std::vector<PaneFrame*> BevPanes::visiblePanes() const {
  std::vector<PaneFrame*> panes{m_map, m_scene, m_difference, m_camera};
  std::erase_if(panes, [this](const PaneFrame* pane) { return !pane->isVisibleTo(this); });
  return panes;
}

}  // namespace voxelscope
