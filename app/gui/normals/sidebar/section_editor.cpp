#include "app/gui/normals/sidebar/section_editor.hpp"

#include "core/base/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace voxelscope {
namespace {

/// The entry after the three axes.
constexpr int kLineOfSight = 3;

double numberIn(const QLineEdit& box) {
  return parseNumber(box.text().trimmed().replace(',', '.').toStdString()).value_or(NAN);
}

}  // namespace

SectionEditor::SectionEditor(const NormalsState& state, ViewState& view)
    : m_state(state),
      m_view(view),
      m_form(makeForm(this)),
      m_on(makeCheck(
          "Show one slab", "section",
          "Seen face on, with an arrow for each normal. Hidden voxels still count in the statistics")),
      m_across(makeChoice("sectionAcross", "The plane is at right angles to this",
                          {"x", "y", "z", "The line of sight"})),
      m_position(new QLineEdit),
      m_thickness(new QLineEdit) {
  m_position->setObjectName("sectionAt");
  m_position->setToolTip("The plane's coordinate along that direction");
  m_thickness->setObjectName("sectionThickness");
  m_thickness->setToolTip("From one face of the slab to the other");
  m_form->addRow(m_on);
  m_form->addRow("Across", m_across);
  m_form->addRow("Position", m_position);
  m_form->addRow("Thickness", m_thickness);
  connect(m_on, &QCheckBox::clicked, this, [this](bool on) {
    if (on) {
      cutAcross(m_across->currentIndex());
    } else {
      m_view.choose(&DisplayChoices::section, std::nullopt);
    }
  });
  connect(m_across, &QComboBox::activated, this, &SectionEditor::cutAcross);
  for (QLineEdit* box : {m_position, m_thickness})
    connect(box, &QLineEdit::editingFinished, this, &SectionEditor::takeNumbers);
  connect(&view, &ViewState::choicesChanged, this, &SectionEditor::showSection);
  showSection();
}

void SectionEditor::cutAcross(int entry) {
  if (!m_state.input().cloud) return showSection();
  DisplayChoices choices = m_view.choices();
  Vec3d across = entry == kLineOfSight ? m_view.camera().backward() : Vec3d{};
  if (entry != kLineOfSight) across[entry] = 1;
  const double usual = roundLengthBelow(
      4 * std::max({m_state.settings().voxel, m_state.input().survey.spacing, kVoxelParameter.min}));
  const double origin = dot(m_state.input().cloud->origin, across);
  const double position =
      std::round((origin + dot(m_view.camera().pivot(), across)) / usual) * usual - origin;
  choices.section = Section{across, position, choices.section ? choices.section->thickness : usual};
  choices.orthographic = true;
  m_view.setChoices(choices);
  m_view.editCamera([across](OrbitCamera& camera) {
    camera.lookAlong(dot(across, camera.backward()) < 0 ? -across : across);
  });
}

void SectionEditor::takeNumbers() {
  std::optional<Section> section = m_view.choices().section;
  if (!section || !(m_position->isModified() || m_thickness->isModified())) return;
  const double position = numberIn(*m_position) - dot(m_state.input().cloud->origin, section->across);
  const double thickness = numberIn(*m_thickness);
  if (std::isfinite(position + thickness) && thickness > 0)
    m_view.choose(&DisplayChoices::section, Section{section->across, position, thickness});
  showSection();
}

void SectionEditor::showSection() {
  const std::optional<Section>& section = m_view.choices().section;
  m_on->setChecked(section.has_value());
  for (QWidget* row : std::initializer_list<QWidget*>{m_across, m_position, m_thickness})
    m_form->setRowVisible(row, section.has_value());
  if (!section || !m_state.input().cloud) return;
  int entry = 0;
  while (entry < kLineOfSight && section->across[entry] != 1) ++entry;
  m_across->setCurrentIndex(entry);
  m_position->setText(
      toQt(formatNumber(section->position + dot(m_state.input().cloud->origin, section->across), 11)));
  m_thickness->setText(toQt(formatNumber(section->thickness, 9)));
}

}  // namespace voxelscope
