#include "app/gui/normals/results/sweep_panel.hpp"

#include "app/gui/normals/results/sweep_views.hpp"
#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "widgets/charts/legend_strip.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>

namespace voxelscope {
namespace {

QString listText(const std::vector<double>& values) {
  QStringList words;
  for (const double value : values) words << toQt(formatNumber(value, 12));
  return words.join(' ');
}

/// What is typed, or else the hint. Throws UsageError for a word that is no number.
std::vector<double> listIn(const QLineEdit& box) {
  QString text = box.text().trimmed().isEmpty() ? box.placeholderText() : box.text();
  // With no point anywhere, commas between digits in a list that has spaces are decimal commas.
  if (!text.contains('.') && text.trimmed().contains(QRegularExpression("[ ;]")))
    text.replace(QRegularExpression(R"((\d),(\d))"), "\\1.\\2");
  std::vector<double> values;
  for (const QString& word : text.split(QRegularExpression(R"([\s,;]+)"), Qt::SkipEmptyParts)) {
    const auto value = parseNumber(word.toStdString());
    if (!value) throw UsageError(inQuotes(word.toStdString()) + " is not a number");
    values.push_back(*value);
  }
  return values;
}

QLineEdit* makeList(const QString& name) {
  auto* box = new QLineEdit;
  box->setObjectName(name);
  box->setToolTip("Values separated by spaces. If empty, values around side A's are used");
  return box;
}

}  // namespace

SweepPanel::SweepPanel(NormalsState& state, Sweeper& sweeper)
    : m_state(state),
      m_sweeper(sweeper),
      m_voxels(makeList("sweepVoxels")),
      m_reaches(makeList("sweepReaches")),
      m_reachLabel(makeLabel()),
      m_measure(makeChoice("measure", "What the error is measured against",
                           {"Against the truth", "Held-out half", "Stored normals", "Side B's mesh or list",
                            "Stability over frames", "Registration"})),
      m_value(makeChoice("tileValue", "What the tiles show", {"Error", "Share with a normal", "Time"})),
      m_everyMethod(makeCheck("Other methods too", "sweepMethods",
                              "Add a column for each other method, at side A's radius and k")),
      m_tiles(new TileGrid),
      m_legend(new LegendStrip),
      m_chart(new XyChart),
      m_text(makeParagraph("sweepText", 2)) {
  setProperty("role", "card");
  m_tiles->setObjectName("tiles");
  m_chart->setObjectName("pareto");
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(10, 8, 10, 6);
  grid->setHorizontalSpacing(14);
  grid->setVerticalSpacing(0);
  grid->addWidget(makeControls(), 0, 0, 3, 1);
  grid->addWidget(m_tiles, 0, 1);
  grid->addWidget(m_legend, 1, 1);
  grid->addWidget(m_chart, 0, 2, 2, 1);
  grid->addWidget(m_text, 2, 1, 1, 2);
  grid->setRowStretch(0, 1);
  grid->setColumnStretch(1, 11);
  grid->setColumnStretch(2, 9);

  connect(m_tiles, &TileGrid::chosen, this, &SweepPanel::load);
  connect(m_chart, &XyChart::chosen, this, &SweepPanel::load);
  connect(m_value, &QComboBox::activated, this, &SweepPanel::showSweep);
  connect(&sweeper, &Sweeper::sweepChanged, this, [this] {
    m_suggestion.reset();
    showPlan();
    if (m_suggesting && !m_sweeper.sweeping()) suggestSetting();
  });
  connect(&state, &NormalsState::requestChanged, this, &SweepPanel::showPlan);
  connect(&state, &NormalsState::inputChanged, this, [this](bool isNextFrame) {
    if (!isNextFrame) m_measure->setCurrentIndex(hasTruth(*m_state.input().cloud) ? 0 : 1);
    showSweep();
  });
  showPlan();
}

QWidget* SweepPanel::makeControls() {
  auto* controls = new QWidget;
  controls->setFixedWidth(236);
  QFormLayout* form = makeForm(controls);
  form->addRow("Voxels", m_voxels);
  form->addRow(m_reachLabel, m_reaches);
  form->addRow("Error", m_measure);
  form->addRow("Show", m_value);
  form->addRow(m_everyMethod);
  QPushButton* sweep =
      makeButton("Sweep", "sweep", "Run side A's backend and method at every pair of values");
  QPushButton* suggest =
      makeButton("Suggest", "suggest", "Sweep if need be, load the best setting into side A, and say why");
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(sweep);
  buttons->addWidget(suggest);
  form->addRow(buttons);
  connect(sweep, &QPushButton::clicked, this, &SweepPanel::start);
  for (QLineEdit* box : {m_voxels, m_reaches})
    connect(box, &QLineEdit::returnPressed, this, &SweepPanel::start);
  connect(suggest, &QPushButton::clicked, this, [this] {
    const bool usable = m_sweeper.isCurrent(measure(), m_everyMethod->isChecked()) &&
                        !m_voxels->isModified() && !m_reaches->isModified();
    if (!usable) start();
    m_suggesting = m_sweeper.sweeping();
    if (usable && !m_suggesting) suggestSetting();
  });
  return controls;
}

Measure SweepPanel::measure() const {
  return static_cast<Measure>(m_measure->currentIndex());
}

void SweepPanel::start() {
  const std::string mistake = refusalOf([this] {
    m_sweeper.startSweep(listIn(*m_voxels), listIn(*m_reaches), measure(), m_everyMethod->isChecked());
  });
  for (QLineEdit* box : {m_voxels, m_reaches}) box->setModified(!mistake.empty());
  emit rejected(mistake.empty() ? QString() : toQt("No sweep was started: " + mistake + "."));
}

void SweepPanel::suggestSetting() {
  m_suggesting = false;
  const auto& sweep = m_sweeper.sweep();
  m_suggestion = sweep && sweep->tiles.back().done ? suggest(*sweep) : std::nullopt;
  if (m_suggestion) load(m_suggestion->tile);
}

void SweepPanel::load(std::size_t tile) {
  if (const auto& sweep = m_sweeper.sweep())
    m_state.setSettings(0, sweep->tiles.at(tile).loadedOver(m_state.settings()));
}

void SweepPanel::showMeasures() {
  const CloudPtr& cloud = m_state.input().cloud;
  if (!cloud) return;
  const Side& b = m_state.request().sides[1];
  const bool hasFile = b.isFile() && b.kind != Side::Kind::File;
  const std::array<std::string, 6> lacks{
      whyNotInCloud(Side::Kind::Truth, *cloud),    "",
      whyNotInCloud(Side::Kind::Stored, *cloud),   hasFile ? "" : "side B is no mesh and no .normals file",
      whyNotInCloud(Side::Kind::Previous, *cloud), ""};
  for (int i = 0; i < std::ssize(lacks); ++i)
    describeEntry(*m_measure, i, std::string(measureText(static_cast<Measure>(i))), lacks.at(i));
  if (!lacks.at(m_measure->currentIndex()).empty())
    m_measure->setCurrentIndex(static_cast<int>(Measure::HeldOut));
}

void SweepPanel::showPlan() {
  showMeasures();
  const NormalsSettings& settings = m_state.settings();
  const QString label = settings.method == Method::Nearest ? "k" : "Radii";
  if (label != m_reachLabel->text()) m_reaches->clear();
  m_reachLabel->setText(label);
  m_reaches->setEnabled(settings.method != Method::Auto);
  m_voxels->setPlaceholderText(listText(voxelsAround(settings)));
  m_reaches->setPlaceholderText(listText(reachesAround(settings)));
  showSweep();
}

void SweepPanel::showSweep() {
  const auto& sweep = m_sweeper.sweep();
  const auto value = static_cast<TileValue>(m_value->currentIndex());
  m_tiles->setTiles(sweep ? tilesOf(*sweep, value, m_state.settings()) : Tiles());
  m_legend->setLegend(sweep ? legendOf(*sweep, value) : Legend());
  m_chart->setChart(sweep ? paretoChartOf(*sweep, m_state.settings()) : Chart());
  if (!sweep)
    return m_text->setText(
        "Sweep measures error and time for each voxel size and radius. Suggest does that too, and loads the "
        "best.");

  std::string text = sweep->definition();
  if (sweep->machine.summary() != m_state.machine().summary())
    text += " Timed on " + sweep->machine.summary() + ".";
  if (sweep->tiles.back().done && contenders(*sweep).empty()) text = kNothingToJudge;
  if (m_suggestion && sweep->tiles[m_suggestion->tile].isLoadedIn(m_state.settings()))
    text = "Suggested. " + m_suggestion->reason;
  if (const CloudPtr& cloud = m_state.input().cloud; cloud && sweep->inputs != cloud->sourceNames())
    text = "This sweep is of " + nameOfFiles(sweep->inputs) + ". " + text;
  m_text->setText(toQt(text));
}

}  // namespace voxelscope
