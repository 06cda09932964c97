#include "app/gui/normals/inspector.hpp"

#include "core/base/text.hpp"
#include "core/normals/display/annotate.hpp"
#include "widgets/charts/legend_strip.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

namespace voxelscope {

Inspector::Inspector(NormalsState& state, Selection& selection, const ViewState& view)
    : m_state(state),
      m_selection(selection),
      m_view(view),
      m_diagnosis(makeParagraph("diagnosis")),
      m_angle(makeParagraph("angle", 1, "muted")),
      m_distance(makeParagraph("distance", 1, "title")),
      m_cause(makeParagraph("cause", 1, "title")),
      m_sentence(makeParagraph("sentence")),
      m_key(new LegendStrip),
      m_table(new TableLabel) {
  setObjectName("inspector");
  setProperty("role", "card");
  setFixedWidth(254);
  m_diagnosis->setTextFormat(Qt::RichText);
  m_table->setObjectName("values");
  m_table->setFont(smallFont());
  m_table->setToolTip(
      "<p>λ0 ≤ λ1 ≤ λ2 are the eigenvalues of the neighbours' covariance: their variance along the normal, "
      "and across the plane.</p>");

  auto* content = new QFrame;
  content->setProperty("role", "side");
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(9, 0, 6, 6);
  column->setSpacing(4);
  for (QWidget* part :
       std::initializer_list<QWidget*>{m_diagnosis, m_distance, m_cause, m_angle, m_sentence, m_key, m_table})
    column->addWidget(part);
  column->addStretch();

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 1, 4);
  layout->setSpacing(4);
  layout->addLayout(makeHeader());
  layout->addWidget(makeScrolling(content), 1);
  layout->addLayout(makeTools());

  connect(&selection, &Selection::changed, this, &Inspector::showSelection);
  connect(&state, &NormalsState::stateChanged, this, &Inspector::showState);
  showSelection();
}

QLayout* Inspector::makeHeader() {
  auto* header = new QHBoxLayout;
  header->setContentsMargins(7, 4, 3, 2);
  header->setSpacing(2);
  const auto add = [&](QToolButton* button, auto slot) {
    connect(button->defaultAction(), &QAction::triggered, this, slot);
    header->addWidget(button);
    return button;
  };
  m_previous = add(makeToolButton("previous", "previousWorst", "Back to the previous worst voxel",
                                  QKeySequence("Shift+N")),
                   [this] { m_selection.stepWorst(-1); })
                   ->defaultAction();
  m_next = add(makeToolButton("next", "followingWorst", "Fly to the next largest angle between A and B",
                              QKeySequence("N")),
               [this] { m_selection.stepWorst(1); })
               ->defaultAction();
  m_next->setText("Next worst");
  addAction(m_next);
  header->addStretch();
  m_fly = add(makeToolButton("target", "flyThere", "Fly to the selected voxel; F shows the whole cloud again",
                             QKeySequence("Z")),
              [this] { m_selection.flyThere(); })
              ->defaultAction();
  m_clear = add(makeToolButton("close", "deselect", "Select nothing"), [this] {
              m_selection.clear();
            })->defaultAction();
  return header;
}

QWidget* Inspector::makeNextButton() {
  auto* button = new QToolButton;
  button->setObjectName("nextWorst");
  button->setDefaultAction(m_next);
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setProperty("role", "small");
  return button;
}

QLayout* Inspector::makeTools() {
  m_measure = makeButton("Measure", "ruler", "Measure from this voxel to the next ones that you click");
  m_flip = makeButton("Flip patch", "flip",
                      "Turn over this normal and all that are joined to it and face the same way. The "
                      "colouring Facing shows such patches");
  m_undo = makeButton("Unflip", "undoFlip", "Take back the last flip");
  m_measure->setCheckable(true);
  auto* row = new QHBoxLayout;
  row->setContentsMargins(7, 0, 6, 2);
  row->setSpacing(4);
  for (QPushButton* button : {m_measure, m_flip, m_undo}) row->addWidget(button);
  connect(m_measure, &QPushButton::clicked, this, [this](bool on) {
    m_selection.measureFrom(on ? std::optional(m_selection.inspection()->a.position) : std::nullopt);
  });
  connect(m_flip, &QPushButton::clicked, this,
          [this] { m_state.flipAt(m_selection.inspection()->a.position); });
  connect(m_undo, &QPushButton::clicked, &m_state, &NormalsState::undoFlip);
  return row;
}

void Inspector::showState() {
  QString causes;
  for (const Explanation& each : m_state.report()->diagnosis.value_or(Explanations()))
    causes += QString("<p><b>%1.</b> %2</p>").arg(each.names().title, toQt(each.evidence).toHtmlEscaped());
  m_diagnosis->setText(causes + "<hr>");
  m_diagnosis->setVisible(!causes.isEmpty());
  const std::size_t ranks = rankable(*m_state.report());
  m_next->setEnabled(m_selection.rank() < ranks);
  m_previous->setEnabled(ranks > 0 && m_selection.rank() > 1);
  const NormalsSide& a = m_state.request().sides[0];
  m_flip->setEnabled(m_selection.inspection() != nullptr && a.isBackend());
  m_undo->setEnabled(!a.flips.empty());
  const bool hasNews =
      m_selection.inspection() != nullptr || m_selection.measuringFrom() || !causes.isEmpty();
  // While an answer is on its way it stays as it is, or the panes would jump with each move of a slider.
  if (hasNews || !m_state.answering()) setVisible(hasNews);
}

void Inspector::showSelection() {
  const Inspection* inspection = m_selection.inspection();
  showState();
  for (QAction* action : {m_fly, m_clear}) action->setEnabled(inspection != nullptr);
  for (QWidget* part : std::initializer_list<QWidget*>{m_angle, m_key, m_table})
    part->setVisible(inspection != nullptr);
  const std::optional<Vec3d>& from = m_selection.measuringFrom();
  m_measure->setChecked(from.has_value());
  m_measure->setText(from ? "Stop" : "Measure");
  m_measure->setEnabled(from || inspection != nullptr);
  m_distance->setVisible(from.has_value());
  if (from)
    m_distance->setText(inspection != nullptr && !(inspection->a.position == *from)
                            ? toQt(distanceText(*from, inspection->a.position, inspection->unit))
                            : "Click a second voxel.");
  if (inspection == nullptr) {
    m_cause->setText("Why this normal?");
    m_sentence->setText(
        "Click a voxel to see its neighbours, the plane fitted to them, and what makes its normal good or "
        "bad.\n\nNext worst goes through the largest angles between A and B, or with no side B, the largest "
        "estimated errors.");
    return;
  }
  const std::size_t rank = m_selection.rank();
  const std::string place =
      rank == 0 ? "" : (rank == 1 ? " (the worst)" : " (rank " + formatCount(rank) + ")");
  m_angle->setText(toQt(formatDegrees(inspection->angle) + " from A to B" + place));
  m_angle->setVisible(!std::isnan(inspection->angle));
  m_cause->setText(toQt(inspection->verdict.title));
  m_sentence->setText(toQt(inspection->verdict.sentence));
  m_key->setKey(m_view.annotation()->key, width() - 26);
  m_table->setTable(inspectionTable(*inspection));
}

}  // namespace voxelscope
