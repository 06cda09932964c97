#include "app/gui/normals/sidebar/sides_panel.hpp"

#include "app/gui/normals/program_dialog.hpp"
#include "app/gui/normals/sidebar/settings_editor.hpp"
#include "app/gui/shell/file_dialogs.hpp"
#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/io/cloud_format.hpp"
#include "core/normals/report/tables.hpp"
#include "core/normals/writer.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QPushButton>

namespace voxelscope {
namespace {

/// The entries of a side's list after the backends. The last is there only while a file is chosen.
enum Extra { kTruth, kStored, kPrevious, kChooseFile, kChooseProgram, kChooseMesh, kNone, kChosenFile };

}  // namespace

SidesPanel::SidesPanel(NormalsState& state)
    : m_state(state),
      m_form(makeForm(this, {12, 4, 10, 8})),
      m_name(new ElidedLabel(Qt::ElideMiddle, "title")),
      m_facts(makeParagraph("facts", 1, "muted")),
      m_ownSettings(makeCheck("Its own settings", "ownSettings",
                              "Give B another radius, voxel size or method than A's")),
      m_sameCentroids(makeCheck("Same centroids", "sameCentroids",
                                "<p>Fit B at A's centroids, or A at B's if B is a file. Grid placement alone "
                                "moves normals by degrees; this takes it out of the comparison.</p>")),
      m_againstPcl(
          makeButton("Compare with PCL", "againstPcl", "Make PCL (the Point Cloud Library) side B")) {
  setProperty("role", "side");
  m_name->setFullText("Nothing is open");
  m_form->addRow(m_name);
  m_form->addRow(m_facts);
  addSource(0, "The normals that are shown and saved");
  addSettings(0);
  addSource(1, "The normals that A is compared with");
  m_form->addRow(m_againstPcl);
  connect(m_againstPcl, &QPushButton::clicked, this, [this] {
    m_state.setSource(1, {Side::Kind::Backend, "pcl"});
  });
  m_form->addRow(m_sameCentroids);
  m_form->addRow(m_ownSettings);
  m_settingsOfB = addSettings(1);

  for (const auto& [check, member] : {std::pair(m_ownSettings, &NormalsRequest::bHasOwnSettings),
                                      {m_sameCentroids, &NormalsRequest::sameCentroids}}) {
    connect(check, &QCheckBox::clicked, this, [this, flag = member](bool on) {
      NormalsRequest request = m_state.request();
      request.*flag = on;
      m_state.setRequest(request);
    });
  }
  connect(&state, &NormalsState::inputChanged, this, &SidesPanel::showInput);
  connect(&state, &NormalsState::requestChanged, this, &SidesPanel::showRequest);
  showRequest();

  // Looking for Open3D starts Python, which is too slow for the UI thread.
  m_probing.submit([this](const Job& job) {
    const RedrawWatch::Busy busy(m_state.redraws());
    std::vector<std::string> reasons;
    for (const NormalsBackend& backend : m_state.backends().all()) reasons.push_back(backend.unavailable());
    job.deliver([this, reasons] {
      m_unavailable = reasons;
      showRequest();
    });
  });
}

void SidesPanel::addSource(std::size_t side, const QString& tooltip) {
  const QString letter = toQt(sideLetter(side));
  QComboBox* choice = m_sources.at(side) = makeChoice("backend" + letter, tooltip);
  for (const std::string& name : m_state.backends().names()) choice->addItem(toQt(name));
  choice->addItems({"Ground truth", "Stored normals", "The frame before", "A result file…", "A program…",
                    "A mesh or .normals…", "None"});
  m_form->addRow(makeRule());
  QLabel* label = makeLabel("Side " + letter, "title");
  label->setMinimumWidth(label->fontMetrics().horizontalAdvance("Method"));
  m_form->addRow(label, choice);
  connect(choice, &QComboBox::activated, this, [this, side](int index) { takeSource(side, index); });
}

SettingsEditor* SidesPanel::addSettings(std::size_t side) {
  auto* editor = new SettingsEditor(m_state, side);
  connect(editor, &SettingsEditor::rejected, this, &SidesPanel::rejected);
  m_form->addRow(editor);
  return editor;
}

void SidesPanel::takeSource(std::size_t side, int index) {
  const std::vector<std::string> names = m_state.backends().names();
  switch (index - std::ssize(names)) {
    case kTruth: return m_state.setSource(side, {Side::Kind::Truth, "truth"});
    case kStored: return m_state.setSource(side, {Side::Kind::Stored, "stored"});
    case kPrevious: return m_state.setSource(side, {Side::Kind::Previous, "previous"});
    case kNone: return m_state.setSource(side, {});
    case kChosenFile:
      if (!m_state.request().sides.at(side).isProgram()) return m_state.run();
      [[fallthrough]];
    case kChooseProgram: showRequest(); return askForProgram(window(), m_state, side);
    case kChooseFile:
      showRequest();
      return askForFile(window(), "Choose another tool's normals", fileFilter("Normals", resultExtensions()),
                        [this, side](const QString& path) {
                          m_state.setSource(side, {Side::Kind::File, path.toStdString()});
                        });
    case kChooseMesh:
      showRequest();
      return askForFile(window(), "Choose the truth",
                        fileFilter("Meshes and lists of normals", truthExtensions()),
                        [this, side](const QString& path) {
                          m_state.setSource(side, {kindOfFile(path.toStdString()), path.toStdString()});
                        });
    default: m_state.setSource(side, {Side::Kind::Backend, names.at(index)});
  }
}

void SidesPanel::showSource(std::size_t side) {
  QComboBox& choice = *m_sources.at(side);
  const std::vector<NormalsBackend>& backends = m_state.backends().all();
  const auto extras = static_cast<int>(backends.size());
  for (int i = 0; i < extras; ++i)
    describeEntry(
        choice, i, backends[i].description,
        backends[i].onGpu() ? backends[i].unavailable() : (m_unavailable.empty() ? "" : m_unavailable[i]));
  const CloudPtr& cloud = m_state.input().cloud;
  describeEntry(choice, extras + kTruth, "The simulated scene's true normals, averaged in each voxel.",
                cloud ? whyNotInCloud(Side::Kind::Truth, *cloud) : "");
  describeEntry(choice, extras + kStored, "The normals in the input file, averaged in each voxel.",
                cloud ? whyNotInCloud(Side::Kind::Stored, *cloud) : "");
  describeEntry(
      choice, extras + kPrevious,
      "Side A on the frame before, moved here by the poses. The angles show how steady the normals are.",
      side == 0 ? "it is compared with side A" : (cloud ? whyNotInCloud(Side::Kind::Previous, *cloud) : ""));
  describeEntry(choice, extras + kChooseFile,
                "Positions and normals from PCL, Open3D or your own code, as " + normalsFormatsText() +
                    ". It is read again whenever it changes.",
                "");
  describeEntry(choice, extras + kChooseProgram,
                "Your own estimator, run on the same points and settings, and again whenever it is rebuilt.",
                "");

  describeEntry(
      choice, extras + kChooseMesh,
      "The nearest face of an OBJ, STL, OFF or PLY mesh, or a text file with a normal for each point.", "");
  describeEntry(choice, extras + kNone, "No comparison. The third pane shows an estimate of A's error.",
                side == 0 ? "side A is the result" : "");
  const NormalsSide& chosen = m_state.request().sides.at(side);
  choice.removeItem(extras + kChosenFile);
  if (chosen.isFile()) choice.addItem(toQt(chosen.shortName()));
  const std::array indices{chosen.name.empty() ? extras + kNone : choice.findText(toQt(chosen.name)),
                           extras + kTruth, extras + kStored,
                           extras + (chosen.isFile() ? kChosenFile : kPrevious)};
  choice.setCurrentIndex(indices.at(static_cast<std::size_t>(std::min(chosen.kind, Side::Kind::File))));
}

void SidesPanel::showRequest() {
  const NormalsRequest& request = m_state.request();
  showSource(0);
  showSource(1);
  m_ownSettings->setChecked(request.bHasOwnSettings);
  m_ownSettings->setEnabled(request.sides[1].kind != Side::Kind::File);
  m_sameCentroids->setChecked(request.sameCentroids);
  m_sameCentroids->setEnabled(std::ranges::count(request.sides, Side::Kind::File, &NormalsSide::kind) < 2);
  const bool hasB = !request.sides[1].name.empty();
  const bool previous = request.sides[1].kind == Side::Kind::Previous;
  m_form->setRowVisible(m_sameCentroids, hasB && !previous);
  m_form->setRowVisible(m_ownSettings, hasB && !previous);
  m_form->setRowVisible(m_againstPcl, !hasB || !request.bIsChosen);
  m_form->setRowVisible(m_settingsOfB, request.bHasOwnSettings);
}

void SidesPanel::showInput() {
  const Input& input = m_state.input();
  const Cloud& cloud = *input.cloud;
  m_name->setFullText(toQt(cloud.name()));
  std::vector<std::string> facts{formatCount(cloud.points.size(), "point")};
  if (cloud.nonFinitePoints() > 0)
    facts[0] += ", " + formatCount(cloud.points.size() - cloud.nonFinitePoints()) + " finite";
  if (cloud.leftOut.total() > 0) facts.push_back("Left out: " + joined(leftOutPhrases(cloud.leftOut), ", "));
  const std::string unit = " " + std::string(input.unit());
  if (const Vec3d size = cloud.bounds.size(); !cloud.bounds.empty())
    facts.push_back(joined({formatNumber(size.x), formatNumber(size.y), formatNumber(size.z)}, " × ") + unit);
  if (input.survey.spacing > 0)
    facts.push_back("Spacing about " + formatNumber(input.survey.spacing, 2) + unit);
  if (cloud.sources.size() > 1) facts.push_back(formatCount(cloud.sources.size(), "file") + " merged");
  if (cloud.sources.size() == 1 && !hasTruth(cloud)) facts.push_back(cloud.sources[0].format);
  m_facts->setText(toQt(joined(facts, "\n")));
  m_facts->setToolTip("<pre>" + toQt(infoText(input)).left(4000).toHtmlEscaped() + "</pre>");
}

}  // namespace voxelscope
