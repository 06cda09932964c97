#include "app/gui/sparse/site_inspector.hpp"

#include "widgets/charts/tap_diagram.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/table_list.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QToolButton>

namespace voxelscope {
namespace {

Table rulesTable(const SiteProbe& probe) {
  Table table{{"tap", "in row", "out row", "in z, y, x"}};
  for (const auto& [tap, inRow, in] : probe.rules)
    table.push_back(
        {std::to_string(tap), std::to_string(inRow), std::to_string(probe.row), zyxText(in.cell(), ", ")});
  return table;
}

}  // namespace

QWidget* makeSiteInspector(SparseDisplay& display, const SparsePictures& pictures, ViewState& view) {
  QFrame* card = makeCard("inspector");
  auto* title = new ElidedLabel(Qt::ElideRight, "title");
  QToolButton* approach = makeToolButton("target", "approach", "Fly to this site", QKeySequence("Z"));
  approach->defaultAction()->setShortcuts({QKeySequence("Z"), QKeySequence("G")});
  QToolButton* close = makeToolButton("close", "deselect", "Choose no site");
  QLabel* detail = makeParagraph("siteDetail", 2, "muted");
  auto* taps = new TapDiagram;
  taps->setObjectName("taps");
  auto* rules = new TableList("rules");
  rules->setMinimumHeight(44);
  rules->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  QCheckBox* traces = display.bind(
      makeCheck("Trace back to the net's input", "traces",
                "Light every input site that this one depends on, through all the layers before it"),
      &SparseChoices::traces);
  QLabel* trace = makeParagraph("trace", 1, "muted");

  auto* header = new QHBoxLayout;
  header->addWidget(title, 1);
  header->addWidget(approach);
  header->addWidget(close);
  auto* column = new QVBoxLayout(card);
  column->setContentsMargins(9, 4, 6, 6);
  column->setSpacing(3);
  column->addLayout(header);
  for (QWidget* part : std::initializer_list<QWidget*>{detail, taps, rules, traces, trace})
    column->addWidget(part, part == rules ? 1 : 0);

  const auto show = [=, &pictures, &display] {
    const SiteProbePtr& probe = pictures.probe();
    title->setFullText(probe ? toQt(probe->title) : "What feeds a site?");
    detail->setText(
        probe ? toQt(probe->detail)
              : "Click a cube of the output to see the taps that fired and its rows of the rule book.");
    std::vector<int> fired;
    if (probe) std::ranges::transform(probe->rules, std::back_inserter(fired), &SiteProbe::Rule::tap);
    taps->setTaps(probe ? probe->window.kernel : Vec3i{3, 3, 3}, std::move(fired));
    rules->setTable(probe ? rulesTable(*probe) : Table());
    trace->setText(probe ? toQt(probe->trace) : "");
    trace->setVisible(probe && display.choices().traces);
    for (QToolButton* button : {approach, close}) button->defaultAction()->setEnabled(probe != nullptr);
  };
  show();
  QObject::connect(&pictures, &SparsePictures::scenesReady, card, show);
  QObject::connect(close, &QToolButton::triggered, &display,
                   [&display] { display.choose(&SparseChoices::selected, std::nullopt); });
  QObject::connect(approach, &QToolButton::triggered, &view, [&view] {
    if (const Annotation* marks = view.annotation())
      view.flyTo(view.camera().poseFraming(marks->centre, 1.6 * marks->extent));
  });
  return card;
}

}  // namespace voxelscope
