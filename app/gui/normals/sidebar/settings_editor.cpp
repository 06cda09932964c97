#include "app/gui/normals/sidebar/settings_editor.hpp"

#include "core/base/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/parameter_slider.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QLineEdit>
#include <QPushButton>

namespace voxelscope {
namespace {

// The list of things to face: those with a name, a point, and then the axes.
constexpr int kPointEntry = kNamedOrientations.size();
constexpr int kFirstAxisEntry = kPointEntry + 1;

int entryOf(const Orientation& orientation) {
  for (const UpAxis axis : kAllAxes) {
    if (orientation == Orientation::along(axis)) return kFirstAxisEntry + static_cast<int>(axis);
  }
  return static_cast<int>(std::ranges::find(kNamedOrientations, orientation, &NamedOrientation::orientation) -
                          kNamedOrientations.begin());
}

}  // namespace

SettingsEditor::SettingsEditor(NormalsState& state, std::size_t side)
    : m_state(state), m_side(side), m_form(makeForm(this)) {
  addMethod();
  addSliders();
  addRatio();
  addOrientation();
  connect(&state, &NormalsState::inputChanged, this, [this](bool isNextFrame) {
    if (!isNextFrame) centreSliders();
  });
  connect(&state, &NormalsState::requestChanged, this, &SettingsEditor::showSettings);
  connect(&state, &NormalsState::stateChanged, this, &SettingsEditor::showRule);
  centreSliders();
  showSettings();
}

QString SettingsEditor::named(std::string_view name) const {
  return toQt(name) + (m_side == 1 ? "B" : "");
}

void SettingsEditor::addMethod() {
  m_method = makeChoice(named("method"), "How a voxel's neighbours are chosen");
  for (const MethodInfo& info : kMethods) {
    m_method->addItem(toQt(info.label));
    m_method->setItemData(m_method->count() - 1, toQt(info.help), Qt::ToolTipRole);
  }
  m_form->addRow("Method", m_method);
  connect(m_method, &QComboBox::activated, this, [this](int index) {
    NormalsSettings edited = settings();
    edited.method = kMethods.at(index).value;
    m_state.setSettings(m_side, edited);
  });
}

void SettingsEditor::addSliders() {
  for (const NormalsParameter& parameter : kNormalsParameters) {
    auto* slider = m_sliders.emplace_back(new ParameterSlider(parameter));
    slider->setObjectName(named(parameter.key));
    m_form->addRow(slider);
    connect(slider, &ParameterSlider::rejected, this, &SettingsEditor::rejected);
    connect(slider, &ParameterSlider::edited, this, [this, &parameter](double value) {
      NormalsSettings edited = settings();
      if (parameter == kVoxelParameter && m_linked->isChecked() && value > 0 && edited.voxel > 0)
        edited.radius = settingsForVoxel(value, edited.radius / edited.voxel).radius;
      edited.*parameter.member = value;
      m_state.setSettings(m_side, edited);
    });
  }
}

void SettingsEditor::addRatio() {
  m_linked =
      makeCheck({}, named("linked"), "Keep the radius at this many voxels when the voxel size changes");
  m_linked->setChecked(true);
  m_linked->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QPushButton* reset = makeButton("Reset", named("suggested"),
                                  "Go back to the sizes suggested from the spacing and the noise");
  reset->setFixedWidth(56);
  connect(reset, &QPushButton::clicked, this, [this] {
    NormalsSettings suggested = suggestSettings(m_state.input());
    suggested.method = settings().method;
    suggested.orientation = settings().orientation;
    m_state.setSettings(m_side, suggested);
  });
  auto* row = new QHBoxLayout;
  row->addWidget(m_linked, 1);
  row->addWidget(reset, 0, Qt::AlignRight);
  m_form->addRow(row);

  m_everyPoint = makeCheck("Every point", named("everyPoint"),
                           "Fit at every point, with no downsampling: a voxel size of 0");
  m_form->addRow(m_everyPoint);
  connect(m_everyPoint, &QCheckBox::clicked, this, [this](bool on) {
    NormalsSettings edited = settings();
    edited.voxel = on ? 0 : settingsForRadius(edited.radius).voxel;
    m_state.setSettings(m_side, edited);
  });
}

void SettingsEditor::addOrientation() {
  m_facing = makeChoice(named("facing"), "Which side of the surface the normals point to");
  for (const NamedOrientation& entry : kNamedOrientations) {
    m_facing->addItem(toQt(entry.label));
    m_facing->setItemData(m_facing->count() - 1, toQt(entry.help), Qt::ToolTipRole);
  }
  m_facing->addItem("A point");
  for (const UpAxis axis : kAllAxes) m_facing->addItem(toQt(axisName(axis)) + " axis");
  m_point = new QLineEdit;
  m_point->setObjectName(named("viewpoint"));
  m_point->setToolTip("X,Y,Z in the coordinates on show. A growing radius is measured from here too");
  m_form->addRow("Facing", m_facing);
  m_form->addRow("Point", m_point);
  m_form->addRow(m_rule = makeParagraph(named("rule"), 1, "muted"));
  connect(m_facing, &QComboBox::activated, this, [this](int index) {
    if (index >= kFirstAxisEntry)
      return setOrientation(Orientation::along(kAllAxes.at(index - kFirstAxisEntry)));
    const CloudPtr& cloud = m_state.input().cloud;
    setOrientation(index == kPointEntry
                       ? Orientation{Orientation::Kind::Point, cloud ? cloud->viewpoint : Vec3d{}}
                       : kNamedOrientations.at(index).orientation);
  });
  connect(m_point, &QLineEdit::editingFinished, this, [this] {
    if (!m_point->isModified()) return;
    const std::string mistake =
        refusalOf([this] { setOrientation(parseOrientation(m_point->text().toStdString())); });
    if (!mistake.empty()) emit rejected(toQt("Not changed: " + mistake + "."));
    showSettings();
  });
}

void SettingsEditor::setOrientation(const Orientation& orientation) {
  NormalsSettings edited = settings();
  edited.orientation = orientation;
  m_state.setSettings(m_side, edited);
}

void SettingsEditor::showRule() {
  const NormalsReport& report = *m_state.report();
  const NormalsRun* run = report.run(m_side);
  if (m_side == 0 && run != nullptr && !run->result->fitted() && !m_state.request().bHasOwnSettings)
    run = report.run(1);
  // The last answer stands until the next, or the sidebar would jump as a slider moves.
  if (run == nullptr && m_state.answering()) return;
  const bool chosen = run != nullptr && run->result->oriented;
  m_rule->setText(chosen ? toQt("They face " + run->result->facing().text() + ".") : QString());
  m_form->setRowVisible(m_rule, chosen);
}

void SettingsEditor::centreSliders() {
  const NormalsSettings suggested = suggestSettings(m_state.input());
  for (std::size_t i = 0; i < m_sliders.size(); ++i)
    m_sliders[i]->centreOn(suggested.*kNormalsParameters[i].member);
}

void SettingsEditor::showSettings() {
  const NormalsSettings& now = settings();
  const NormalsRequest& request = m_state.request();
  // A side that is no backend has a voxel size alone, unless B fits with these settings too.
  const bool fits = request.sides.at(m_side).kind == Side::Kind::Backend ||
                    (m_side == 0 && !request.bHasOwnSettings && request.sides[1].isBackend());
  m_method->setCurrentIndex(static_cast<int>(now.method));
  m_form->setRowVisible(m_method, fits);
  for (std::size_t i = 0; i < m_sliders.size(); ++i) {
    const NormalsParameter& parameter = kNormalsParameters[i];
    m_sliders[i]->setValue(now.*parameter.member);
    m_sliders[i]->setLengthUnit(m_state.input().unit());
    m_form->setRowVisible(m_sliders[i], parameter == kVoxelParameter ? m_side == 0 || !request.sameCentroids
                                                                     : fits && uses(now.method, parameter));
  }
  m_linked->setText(toQt("Radius = " + formatNumber(now.radius / now.voxel, 2) + " voxels"));
  m_linked->setVisible(fits && uses(now.method, kRadiusParameter) && now.voxel > 0);
  m_everyPoint->setChecked(now.voxel == 0);
  m_form->setRowVisible(m_everyPoint, m_side == 0 || !request.sameCentroids);

  const int entry = entryOf(now.orientation);
  m_facing->setCurrentIndex(entry);
  m_point->setText(toQt(orientationText(now.orientation)));
  m_form->setRowVisible(m_facing, fits);
  m_form->setRowVisible(m_point, fits && entry == kPointEntry);
}

}  // namespace voxelscope
