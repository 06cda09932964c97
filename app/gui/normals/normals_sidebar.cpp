#include "app/gui/normals/normals_sidebar.hpp"

#include "core/base/text.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/parameter_slider.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSlider>
#include <QStandardItemModel>

namespace voxelscope {

NormalsSidebar::NormalsSidebar(NormalsSession& session, ViewState& view)
    : m_session(session),
      m_form(new QFormLayout),
      m_name(new ElidedLabel(Qt::ElideMiddle, "title")),
      m_facts(makeLabel({}, "muted")),
      m_ratio(makeLabel({}, "muted")) {
  auto* content = new QFrame;
  content->setProperty("role", "side");
  content->setLayout(m_form);
  setWidget(content);
  setWidgetResizable(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFixedWidth(236);
  setFocusPolicy(Qt::NoFocus);
  m_form->setContentsMargins(12, 0, 12, 10);
  m_form->setVerticalSpacing(6);

  addHeading("INPUT");
  m_facts->setWordWrap(true);
  m_facts->setMinimumWidth(1);
  m_facts->setObjectName("facts");
  m_form->addRow(m_name);
  m_form->addRow(m_facts);
  addSettings();
  addBackends();
  addDisplay(view);

  connect(&session, &NormalsSession::inputChanged, this, &NormalsSidebar::showInput);
  connect(&session, &NormalsSession::settingsChanged, this, &NormalsSidebar::showSettings);
  m_name->setFullText("Nothing is open");
  showSettings();
}

void NormalsSidebar::addHeading(const QString& text) {
  QLabel* heading = makeLabel(text, "heading");
  heading->setFont(smallFont());
  heading->setFixedHeight(24);
  heading->setAlignment(Qt::AlignBottom);
  m_form->addRow(heading);
}

QComboBox* NormalsSidebar::addChoice(const QString& label, const QString& name, const QString& tooltip) {
  auto* choice = new QComboBox;
  choice->setObjectName(name);
  choice->setToolTip(tooltip);
  choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  m_form->addRow(label, choice);
  return choice;
}

void NormalsSidebar::addSettings() {
  addHeading("SETTINGS");
  auto* linked = new QCheckBox("Radius follows voxel size");
  linked->setObjectName("linked");
  linked->setToolTip("Keep the radius at the same number of voxels when the voxel size changes");
  linked->setChecked(true);

  for (const NormalsParameter& parameter : kNormalsParameters) {
    auto* slider = m_sliders.emplace_back(new ParameterSlider(parameter));
    m_form->addRow(slider);
    connect(slider, &ParameterSlider::rejected, this, &NormalsSidebar::rejected);
    connect(slider, &ParameterSlider::edited, this, [this, linked, member = parameter.member](double value) {
      NormalsSettings settings = m_session.settings();
      if (member == kVoxelParameter.member && linked->isChecked())
        settings = settingsForVoxel(value, settings.radius / settings.voxel);
      settings.*member = value;
      m_session.setSettings(settings);
    });
  }

  auto* suggest = new QPushButton("Suggested");
  suggest->setObjectName("suggested");
  suggest->setToolTip("Go back to the settings suggested from the point spacing");
  connect(suggest, &QPushButton::clicked, this,
          [this] { m_session.setSettings(suggestSettings(m_session.input().survey.spacing)); });
  auto* row = new QHBoxLayout;
  row->addWidget(m_ratio, 1);
  row->addWidget(suggest);
  m_form->addRow(linked);
  m_form->addRow(row);
}

void NormalsSidebar::addBackends() {
  addHeading("BACKENDS");
  const auto addSide = [this](const QString& side, const QString& tooltip, const std::string& current,
                              auto choose) {
    QComboBox* choice = addChoice("Side " + side, "backend" + side, tooltip);
    for (const NormalsBackend& backend : m_session.backends().all()) {
      auto* item = new QStandardItem(toQt(backend.name));
      item->setEnabled(backend.available());
      item->setToolTip(
          toQt(backend.available() ? backend.description : "Unavailable: " + backend.unavailable));
      qobject_cast<QStandardItemModel*>(choice->model())->appendRow(item);
    }
    choice->setCurrentText(toQt(current));
    connect(choice, &QComboBox::currentTextChanged, this,
            [this, choose](const QString& name) { (m_session.*choose)(name.toStdString()); });
  };
  addSide("A", "The backend whose result is shown and saved", m_session.backendA(),
          &NormalsSession::setBackendA);
  addSide("B", "The backend that A is compared with", m_session.backendB(), &NormalsSession::setBackendB);
}

void NormalsSidebar::addDisplay(ViewState& view) {
  addHeading("DISPLAY");
  QComboBox* glyph =
      addChoice("Voxels as", "glyph", "Points and discs sit at the centroids; cubes fill the cells");
  glyph->addItems({"Points", "Discs", "Cubes"});
  glyph->setCurrentIndex(static_cast<int>(Glyph::Discs));
  connect(glyph, &QComboBox::currentIndexChanged, this,
          [this](int index) { emit glyphChosen(static_cast<Glyph>(index)); });

  QComboBox* arrows = addChoice("Arrows", "arrows", "How many voxels get an arrow along their normal");
  arrows->addItem("None", 0);
  for (const int oneIn : {1000, 100, 30, 10, 3}) arrows->addItem(QString("1 voxel in %1").arg(oneIn), oneIn);
  arrows->addItem("Every voxel", 1);
  connect(arrows, &QComboBox::currentIndexChanged, this,
          [this, arrows] { emit arrowDensityChosen(arrows->currentData().toUInt()); });

  QComboBox* up =
      addChoice("Up axis", "up", "The axis that points up on screen, and that height is measured along");
  for (const UpAxis axis : kAllAxes) up->addItem(toQt(axisName(axis)));
  const auto showUp = [up, &view] { up->setCurrentIndex(static_cast<int>(view.camera().upAxis())); };
  showUp();
  connect(&view, &ViewState::upAxisChanged, this, showUp);
  connect(up, &QComboBox::activated, this, [&view](int index) {
    view.editCamera([index](OrbitCamera& camera) { camera.setUp(kAllAxes.at(index)); });
  });

  auto* size = new QSlider(Qt::Horizontal);
  size->setObjectName("pointSize");
  size->setToolTip("Size of points, from 1 to 10 pixels");
  size->setRange(1, 10);
  size->setPageStep(1);
  size->setValue(view.options().pointSize);
  size->setMinimumHeight(18);
  connect(size, &QSlider::valueChanged, this,
          [&view](int pixels) { view.setOption(&ViewOptions::pointSize, pixels); });
  m_form->addRow("Point size", size);

  auto* eyeDome = new QCheckBox("Eye-dome lighting");
  eyeDome->setObjectName("eyeDome");
  eyeDome->setToolTip("Darken the far side of each step in depth, so that shape shows without normals");
  eyeDome->setChecked(view.options().eyeDome);
  connect(eyeDome, &QCheckBox::toggled, this,
          [&view](bool on) { view.setOption(&ViewOptions::eyeDome, on); });
  m_form->addRow(eyeDome);
}

void NormalsSidebar::showInput() {
  const Input& input = m_session.input();
  const Cloud& cloud = *input.cloud;
  m_name->setFullText(toQt(cloud.name()));
  std::vector<std::string> facts{formatCount(cloud.points.size(), "point")};
  if (cloud.finitePoints < cloud.points.size())
    facts[0] += ", " + formatCount(cloud.finitePoints) + " finite";
  if (const Vec3d size = cloud.bounds.size(); !cloud.bounds.empty()) {
    facts.push_back(joined({formatNumber(size.x), formatNumber(size.y), formatNumber(size.z)}, " × ") + " m");
  }
  if (input.survey.spacing > 0)
    facts.push_back("About " + formatNumber(input.survey.spacing, 2) + " m apart");
  facts.push_back(cloud.sources.size() == 1 ? cloud.sources[0].format
                                            : formatCount(cloud.sources.size(), "file") + " merged");
  m_facts->setText(toQt(joined(facts, "\n")));
  m_facts->setToolTip("<pre>" + toQt(infoText(input)).left(4000).toHtmlEscaped() + "</pre>");

  const NormalsSettings suggested = suggestSettings(input.survey.spacing);
  for (std::size_t i = 0; i < m_sliders.size(); ++i)
    m_sliders[i]->centreOn(suggested.*kNormalsParameters[i].member);
}

void NormalsSidebar::showSettings() {
  const NormalsSettings& settings = m_session.settings();
  for (std::size_t i = 0; i < m_sliders.size(); ++i)
    m_sliders[i]->setValue(settings.*kNormalsParameters[i].member);
  m_ratio->setText(toQt("Radius: " + formatNumber(settings.radius / settings.voxel, 2) + " voxels"));
}

}  // namespace voxelscope
