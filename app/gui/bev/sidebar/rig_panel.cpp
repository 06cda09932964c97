#include "app/gui/bev/sidebar/rig_panel.hpp"

#include "core/base/text.hpp"
#include "core/bev/report/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/parameter_slider.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QLabel>
#include <QPushButton>

namespace voxelscope {
namespace {

std::string factsOf(const Camera& camera) {
  const Optics& optics = camera.optics;
  const Vec3d at = optics.toLidar.translation;
  return std::to_string(optics.width) + " × " + std::to_string(optics.height) + ", focal length " +
         formatNumber(optics.lens.fx, 4) +
         (optics.lens.distorts() ? (optics.lens.fisheye ? "\nA fisheye" : "\nWith lens distortion")
                                 : "\nNo lens distortion") +
         "\nAt " + joined({formatNumber(at.x), formatNumber(at.y), formatNumber(at.z)}, ", ") + " m" +
         (camera.offsetMs ? "\nTaken " + offsetText(*camera.offsetMs) : "");
}

}  // namespace

RigPanel::RigPanel(BevState& state, BevDisplay& display)
    : m_state(state),
      m_display(display),
      m_camera(makeChoice("camera", "The camera to nudge. A star marks one that has been")),
      m_facts(makeParagraph("cameraFacts", 3, "muted")),
      m_bUnnudged(makeCheck("Side B without the nudges", "bUnnudged",
                            "The difference map then shows what the nudges did")),
      m_reset(makeButton("Reset", "resetNudge", "Put this camera back where the rig has it")) {
  setProperty("role", "side");
  QFormLayout* form = makeForm(this, {12, 6, 10, 8});
  form->addRow("Camera", m_camera);
  form->addRow(m_facts);
  QPushButton* check = makeButton("Check the calibration", "checkRig",
                                  "Score each camera against the LiDAR, and suggest a nudge");
  connect(check, &QPushButton::clicked, this, &RigPanel::checkWanted);
  form->addRow(check);
  form->addRow(makeRule());
  for (const Parameter& parameter : kNudgeParameters) {
    const std::size_t part = m_sliders.size();
    ParameterSlider* slider = m_sliders.emplace_back(new ParameterSlider(parameter));
    parameter.unit == "m" ? slider->spanEvenly(-1, 1, 0.01) : slider->spanEvenly(-10, 10, 0.1);
    form->addRow(slider);
    connect(slider, &ParameterSlider::rejected, &state, &BevState::rejected);
    connect(slider, &ParameterSlider::edited, this,
            [this, part](double value) { nudge([&](Nudge& edited) { *partsOf(edited)[part] = value; }); });
  }
  form->addRow(m_bUnnudged);
  QPushButton* save =
      makeButton("Save the rig…", "saveRig", "Write the rig, with its nudges, as a new JSON file");
  form->addRow(m_reset, save);

  connect(m_camera, &QComboBox::activated, this, [this](int camera) {
    m_display.edit([camera](BevChoices& choices) {
      std::tie(choices.camera, choices.enlarged) = std::pair(camera, true);
    });
  });
  connect(m_bUnnudged, &QCheckBox::clicked, this, [this](bool on) {
    m_state.edit([on](BevRequest& request) { request.bUnnudged = on; });
    m_display.edit([on](BevChoices& choices) {
      choices.enlarged = !on;
      choices.maximised.reset();
    });
  });
  connect(m_reset, &QPushButton::clicked, this, [this] { nudge([](Nudge& edited) { edited = {}; }); });
  connect(save, &QPushButton::clicked, this, &RigPanel::saveWanted);
  connect(&state, &BevState::requestChanged, this, &RigPanel::showRig);
  connect(&display, &BevDisplay::changed, this, &RigPanel::showRig);
  showRig();
}

void RigPanel::nudge(const std::function<void(Nudge&)>& change) {
  // A misalignment shows on a large image, unless the difference map is being watched.
  if (!m_state.report()->request.bUnnudged) m_display.choose(&BevChoices::enlarged, true);
  m_state.edit([&](BevRequest& request) { change(request.nudges.at(m_display.choices().camera)); });
}

void RigPanel::showRig() {
  const BevReportPtr& report = m_state.report();
  const std::size_t current = m_display.choices().camera;
  const bool any = report && current < report->request.nudges.size();
  setEnabled(any);
  m_camera->clear();
  m_facts->setText(any ? toQt(factsOf(report->nudged()->cameras[current])) : "This input has no cameras.");
  Nudge shown = any ? report->request.nudges[current] : Nudge();
  for (std::size_t part = 0; part < m_sliders.size(); ++part)
    m_sliders[part]->setValue(*partsOf(shown)[part]);
  if (!any) return;
  const BevRequest& request = report->request;
  for (std::size_t i = 0; i < request.nudges.size(); ++i)
    m_camera->addItem(toQt(report->input.rig->cameras[i].name + (request.nudges[i] != Nudge() ? " *" : "")));
  m_camera->setCurrentIndex(static_cast<int>(current));
  m_reset->setEnabled(shown != Nudge());
  m_bUnnudged->setChecked(request.bUnnudged);
  m_bUnnudged->setEnabled(!request.sides[1].empty() && !isMapFile(request.sides[1]));
}

}  // namespace voxelscope
