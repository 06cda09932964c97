#include "app/gui/normals/sidebar/filter_panel.hpp"

#include "core/base/text.hpp"
#include "core/cloud/las_classes.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace voxelscope {
namespace {

QLineEdit* makeBox(const QString& name, const QString& example, const QString& tooltip) {
  auto* box = new QLineEdit;
  box->setObjectName(name);
  box->setPlaceholderText(example);
  box->setToolTip(tooltip);
  return box;
}

}  // namespace

FilterPanel::FilterPanel(NormalsState& state, const ViewState& view)
    : m_state(state),
      m_classes(makeBox("keepClass", "as in ground, 6", "LAS classes, by name or code")),
      m_ranges(makeBox("keepRange", "as in intensity=10:200",
                       "Ranges of fields, or of x, y and z. An end that is left out is open")),
      m_box(makeBox("keepBox", "as in 0,0,0,10,10,2", "The lowest corner and then the highest")),
      m_count(makeParagraph("filtered", 2, "muted")) {
  setProperty("role", "side");
  QFormLayout* form = makeForm(this, {12, 6, 10, 8});
  form->addRow(makeHeading("COMPUTE ONLY THESE POINTS"));
  form->addRow("Classes", m_classes);
  form->addRow("Ranges", m_ranges);
  form->addRow("Box", m_box);
  for (QLineEdit* box : {m_classes, m_ranges, m_box}) {
    connect(box, &QLineEdit::editingFinished, this, [this, box] {
      if (box->isModified()) apply();
    });
  }
  QPushButton* fromClip = makeButton("Use the clipping box", "keepClipped",
                                     "Keep only the points inside the Display tab's clipping box");
  QPushButton* clear = makeButton("Use every point", "keepAll", "Remove the filter");
  form->addRow(fromClip);
  form->addRow(clear);
  form->addRow(m_count);
  fromClip->setEnabled(false);
  connect(&view, &ViewState::choicesChanged, this,
          [this, fromClip, &view] { fromClip->setEnabled(view.choices().clip && m_state.input().cloud); });
  connect(fromClip, &QPushButton::clicked, this, [this, &view] {
    const auto clip = view.choices().clip.value();
    PointFilter filter = m_state.input().filter;
    const Vec3d origin = m_state.input().cloud->origin;
    filter.box = {origin + clip.min.as<double>(), origin + clip.max.as<double>()};
    m_state.setFilter(filter);
  });
  connect(clear, &QPushButton::clicked, this, [this] {
    emit rejected({});
    m_state.setFilter({});
    showFilter();
  });
  connect(&state, &NormalsState::inputChanged, this, &FilterPanel::showFilter);
}

void FilterPanel::apply() {
  for (QLineEdit* box : {m_classes, m_ranges, m_box}) box->setModified(false);
  const std::string mistake = refusalOf([this] {
    m_state.setFilter({parseClasses(m_classes->text().toStdString()),
                       parseRanges(m_ranges->text().toStdString()), parseBox(m_box->text().toStdString())});
  });
  emit rejected(mistake.empty() ? QString() : toQt("Not changed: " + mistake + "."));
}

void FilterPanel::showFilter() {
  const Input& input = m_state.input();
  if (!input.cloud) return;
  m_classes->setText(toQt(classesText(input.filter.classes)));
  m_classes->setEnabled(classesOf(*input.cloud) != nullptr);
  m_ranges->setText(toQt(rangesText(input.filter.ranges)));
  m_box->setText(toQt(boxText(input.filter.box)));
  m_count->setText(input.filter.empty()
                       ? "Every point is computed."
                       : toQt(formatCount(input.cloud->finitePoints, "point") + " kept, and " +
                              formatCount(input.cloud->leftOut.filtered) + " filtered out."));
}

}  // namespace voxelscope
