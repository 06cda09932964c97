#include "app/gui/normals/sidebar/display_panel.hpp"

#include "app/gui/normals/sidebar/section_editor.hpp"
#include "core/base/text.hpp"
#include "core/display/clipping.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/range_slider.hpp"
#include "widgets/scene/view_controls.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QLabel>
#include <QSlider>

namespace voxelscope {

DisplayPanel::DisplayPanel(const NormalsState& state, ViewState& view)
    : m_state(state),
      m_view(view),
      m_form(makeForm(this, {12, 6, 10, 8})),
      m_glyph(makeChoice("glyph", "Points and discs sit at the centroids; cubes fill the cells",
                         {"Points", "Discs", "Cubes"})),
      m_arrows(makeChoice("arrows", "How many voxels get an arrow along their normal")),
      m_up(makeChoice("up", "The axis that points up on screen, and that height is measured along")),

      m_clips(makeCheck("Hide what is outside", "clips",
                        "At first it cuts off the top, such as a ceiling. Hidden voxels still count in the "
                        "statistics (C)")) {
  setProperty("role", "side");
  addLook();
  addClipping();
  m_form->addRow(makeHeading("SECTION"));
  m_form->addRow(new SectionEditor(state, view));
  connect(&view, &ViewState::upAxisChanged, this, &DisplayPanel::showView);

  connect(&view, &ViewState::choicesChanged, this, &DisplayPanel::showView);
  showView();
}

void DisplayPanel::addLook() {
  m_form->addRow("Voxels as", m_glyph);
  connect(m_glyph, &QComboBox::activated, this,
          [this](int index) { m_view.choose(&DisplayChoices::glyph, static_cast<Glyph>(index)); });

  m_arrows->addItem("None", 0);
  for (const int oneIn : {1000, 100, 30, 10, 3})
    m_arrows->addItem(QString("1 voxel in %1").arg(oneIn), oneIn);
  m_arrows->addItem("Every voxel", 1);
  m_form->addRow("Arrows", m_arrows);
  connect(m_arrows, &QComboBox::activated, this,
          [this] { m_view.choose(&DisplayChoices::arrowEvery, m_arrows->currentData().toUInt()); });

  for (const UpAxis axis : kAllAxes) m_up->addItem(toQt(axisName(axis)));
  m_form->addRow("Up axis", m_up);
  connect(m_up, &QComboBox::activated, this, [this](int index) {
    m_view.editCamera([index](OrbitCamera& camera) { camera.setUp(kAllAxes.at(index)); });
  });

  addViewControls(*m_form, m_view);

  addSwitch("Orthographic", "orthographic", "No perspective: the scale bar holds at every depth",
            &DisplayChoices::orthographic);
  QCheckBox* tiles = addSwitch("Outline the tiles", "tiles",
                               "The parts that this cloud was computed in, one at a time, to save memory",
                               &DisplayChoices::outlinesTiles);
  QCheckBox* mesh =
      addSwitch("Draw the mesh", "mesh", "Side B's mesh, under the raw cloud", &DisplayChoices::showsMesh);
  m_form->setRowVisible(tiles, false);
  m_form->setRowVisible(mesh, false);
  connect(&m_state, &NormalsState::stateChanged, tiles, [this, tiles, mesh] {
    if (const NormalsRun* a = m_state.report()->run(0))
      m_form->setRowVisible(tiles, !a->result->tiles.empty());
    m_form->setRowVisible(mesh, m_state.request().sides[1].kind == Side::Kind::Mesh);
  });
}

QCheckBox* DisplayPanel::addSwitch(const QString& text, const QString& name, const QString& tooltip,
                                   bool DisplayChoices::*choice) {
  QCheckBox* check = makeCheck(text, name, tooltip);
  check->setChecked(m_view.choices().*choice);
  m_form->addRow(check);
  connect(check, &QCheckBox::clicked, this, [this, choice](bool on) { m_view.choose(choice, on); });
  connect(&m_view, &ViewState::choicesChanged, check,
          [this, check, choice] { check->setChecked(m_view.choices().*choice); });
  return check;
}

void DisplayPanel::addClipping() {
  m_form->addRow(makeHeading("CLIPPING BOX"));
  m_form->addRow(m_clips);
  connect(m_clips, &QCheckBox::clicked, this, &DisplayPanel::setClipping);
  for (int axis = 0; axis < 3; ++axis) {
    auto* range = m_ranges[axis] = new RangeSlider;
    range->setObjectName(QString("clip") + "XYZ"[axis]);
    m_form->addRow(QString("Along ") + "xyz"[axis], range);
    connect(range, &RangeSlider::edited, this, [this, axis](double low, double high) {
      const auto limits = clippingLimits(m_state.input());
      auto box = m_view.choices().clip.value_or(limits);
      box.min[axis] = std::lerp(limits.min[axis], limits.max[axis], static_cast<float>(low));
      box.max[axis] = std::lerp(limits.min[axis], limits.max[axis], static_cast<float>(high));
      m_view.choose(&DisplayChoices::clip, box);
    });
  }
}

void DisplayPanel::setClipping(bool on) {
  m_view.choose(&DisplayChoices::clip,
                on ? std::optional(withoutTop(m_state.input(), m_view.camera().upAxis())) : std::nullopt);
}

void DisplayPanel::showView() {
  const DisplayChoices& choices = m_view.choices();
  m_glyph->setCurrentIndex(static_cast<int>(choices.glyph));
  m_arrows->setCurrentIndex(m_arrows->findData(static_cast<int>(choices.arrowEvery)));
  m_up->setCurrentIndex(static_cast<int>(m_view.camera().upAxis()));

  m_clips->setChecked(choices.clip.has_value());

  const auto limits = clippingLimits(m_state.input());
  const auto box = choices.clip.value_or(limits);
  const Vec3d origin = m_state.input().cloud ? m_state.input().cloud->origin : Vec3d{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto share = [&](float value) { return (value - limits.min[axis]) / limits.size()[axis]; };
    m_ranges[axis]->setRange(share(box.min[axis]), share(box.max[axis]));
    const QString span = toQt(formatNumber(origin[axis] + box.min[axis], 4) + " to " +
                              formatNumber(origin[axis] + box.max[axis], 4) + " " +
                              std::string(m_state.input().unit()) + ". ");
    m_ranges[axis]->setToolTip((choices.clip ? span : QString()) +
                               "Drag a handle, or use the arrow keys and Space");
  }
}

}  // namespace voxelscope
