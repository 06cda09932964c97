#include "app/gui/bev/bev_workspace.hpp"

#include "app/gui/bev/panes/bev_panes.hpp"
#include "app/gui/bev/results/result_panels.hpp"
#include "app/gui/bev/sidebar/compute_panel.hpp"
#include "app/gui/bev/sidebar/look_panel.hpp"
#include "app/gui/bev/sidebar/rig_panel.hpp"
#include "app/gui/bev/sidebar/rules_panel.hpp"
#include "app/gui/shell/figure_sheet.hpp"
#include "core/base/text.hpp"
#include "core/bev/calibration.hpp"
#include "core/bev/display/scene_layer.hpp"
#include "core/bev/report/figures.hpp"
#include "core/bev/report/text.hpp"
#include "core/bev/rig_check.hpp"
#include "core/io/npy.hpp"
#include "core/io/npz.hpp"
#include "kernels/gpu.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/tabs.hpp"
#include "widgets/theme/theme.hpp"

#include <QAction>
#include <QFileInfo>
#include <QScrollArea>

namespace voxelscope {
namespace {

std::string captionOf(const BevReport& report) {
  const BevJob& job = report.frame.job;
  std::vector<std::string> lines{job.rig->name + (report.input.empty() ? "" : ": " + rigText(*job.rig)) +
                                 "."};
  for (const std::string& nudge : nudgeTexts(*job.rig, report.request.nudges))
    lines[0] += " Nudged: " + nudge + ".";
  if (report.computed())
    lines.push_back(settingsText(job.settings) + ". " + gridText(job.settings.grid()) + ".");
  if (job.features)
    lines.back() +=
        " Features: " + shapeText(job.features->shape) + " from " + report.frame.featureSource + ".";
  for (std::size_t side = 0; side < 2; ++side) {
    const BevRun* run = report.run(side);
    if (run == nullptr) continue;
    lines.push_back(
        sideLetter(side) + ": " + report.label(side) + ", " + mapSummary(*run->map) +
        (run->timings ? "; " + formatDuration(run->timings->total.median) + " from host input to host result."
                      : "."));
  }
  if (report.difference) lines.push_back(differenceText(*report.difference));
  lines.push_back(originCaption(report.machine));
  return joined(lines, "\n");
}

}  // namespace

BevWorkspace::BevWorkspace(const Machine& machine, RedrawWatch& redraws)
    : StateWorkspace(bevBackends(), machine, redraws),
      m_pictures(m_state, m_display, redraws),
      m_pointer(m_pictures, m_display, redraws),
      m_panes(new BevPanes({m_state, m_display, m_pictures, m_pointer, redraws}, view(), &results())) {
  // Lighting would ring every point in black, over the map.
  view().setOptions({.pointSize = 1, .eyeDome = false});
  auto* rig = new RigPanel(m_state, m_display);
  sidebar().add(makeScrolling(new ComputePanel(m_state)), "compute", "Compute");
  sidebar().add(makeScrolling(new RulesPanel(m_state, m_display)), "model", "Model");
  sidebar().add(makeScrolling(rig), "rig", "Rig");
  sidebar().add(makeScrolling(makeLookPanel(m_display, view())), "display", "Display");
  results().add(makeBevTimingPanel(m_state), "timing", "Timing");
  results().add(makeDifferencePanel(m_state), "difference", "A against B");
  results().add(makeSoakPanel(m_state), "soak", "Soak");
  results().add(makeObjectsPanel(m_state, m_display), "objects", "Objects");
  results().add(makeAlignmentPanel(m_state, m_display), "calibration", "Calibration");
  addHistory({"filled", "cells off"});
  addSequence(m_player);
  addKernelTab(kBevWorkspace);
  setBody(m_panes);

  connect(rig, &RigPanel::checkWanted, this, [this] {
    m_display.edit([](BevChoices& choices) {
      std::tie(choices.enlarged, choices.maximised) = std::pair(false, std::nullopt);
    });
    results().showKey("calibration");
    m_state.checkAlignment(false);
  });
  connect(rig, &RigPanel::saveWanted, this, [this] { emit exportWanted("nudged-rig"); });
  connect(&m_pointer.jobs(), &JobQueue::failed, this, &Workspace::showError);
  connect(&m_pictures, &BevPictures::failed, this, &Workspace::showError);
  connect(&m_state, &BevState::requestChanged, this, [this] { setErrorRemedy({}, {}); });
  connect(&m_state, &BevState::stateChanged, this, &BevWorkspace::showState);
  connect(&m_state, &BevState::studyOpened, this, [this](const BevStudy& study) {
    if (study.view) restore(*study.view);
    showError(toQt(study.report.inputRefusal));
  });
}

BevWorkspace::~BevWorkspace() {
  deletePanels();
}

void BevWorkspace::fit() {
  m_display.choose(&BevChoices::viewport, {});
  if (m_state.report())
    view().editCamera([this](OrbitCamera& camera) { frameGrid(camera, m_state.report()->frame.job); });
}

std::string BevWorkspace::inputName() const {
  return m_state.report() ? QFileInfo(toQt(m_state.report()->input.rig->name)).fileName().toStdString() : "";
}

std::string BevWorkspace::summary() const {
  const BevReportPtr& report = m_state.report();
  if (!report || !report->map(0)) return {};
  const BevJob& job = report->frame.job;
  const std::string from = job.features
                               ? shapeText(job.features->shape)
                               : formatCount(job.rig->sweep ? job.rig->sweep->points.size() : 0, "point");
  return (report->sides[0].side.isFile() ? "" : from + " → ") + mapSummary(*report->map(0));
}

std::vector<std::string> BevWorkspace::namesOf(const BevReport& report) const {
  return {report.inputName()};
}

std::vector<std::string> BevWorkspace::historyCells(const BevReport& report) const {
  return {report.label(0) + (report.computed() ? ", " + settingsText(report.frame.job.settings) : ""),
          report.has(1) ? report.label(1) : "", report.map(0) ? filledText(*report.map(0)) : "–",
          report.difference ? formatCount(report.difference->differingCells) : "–"};
}

std::vector<std::string> BevWorkspace::filesOf(const BevReport& report) const {
  const Rig& rig = *report.input.rig;
  const BevRequest& request = report.request;
  const FrameSources& sources = request.sources;
  std::vector<std::string> files{rig.name,         rig.sweepPath,   sources.features,
                                 sources.backbone, sources.weights, sources.head};
  files.insert(files.end(), request.boxes.begin(), request.boxes.end());
  for (const std::string& side : {request.sides[0], request.sides[1], request.fuseWith}) {
    if (isMapFile(side)) files.push_back(side);
  }
  std::ranges::transform(rig.cameras, std::back_inserter(files), &Camera::imagePath);
  for (std::string& file : files) file = splitArrayName(file).first;
  return files;
}

bool BevWorkspace::isThrowaway() const {
  return Workspace::isThrowaway() && !m_state.report()->request.anyNudge();
}

QStringList BevWorkspace::hints() const {
  return {"On a map, drag to pan, scroll to zoom, and double-click to fit",
          "Click a cell to pin it; the arrow keys then step",
          "Click a camera, and scroll to zoom in to its pixels"};
}

FileWriter BevWorkspace::studyWriter() const {
  const BevStudyView saved{view().camera().pose(), view().options(), choices(), results().currentKey(),
                           sidebar().currentKey()};
  return [study = BevStudy{*m_state.report(), saved, m_state.history(), m_player.sequence()}](
             const std::string& path, const Task& task) { saveBevStudy(study, path, task); };
}

std::vector<Export> BevWorkspace::dataExports() const {
  const auto writer = [this](void (*write)(const BevReport&, const std::string&)) {
    return [this, write]() -> FileWriter {
      return
          [report = m_state.report(), write](const std::string& path, const Task&) { write(*report, path); };
    };
  };
  const auto hasMap = [this] { return m_state.report()->map(0) != nullptr; };
  return {{"Side A's map…", QKeySequence("Ctrl+E"), "map", {"NumPy (*.npy)"}, writer(saveMap), hasMap},
          {"Sample counts per cell…",
           {},
           "counts",
           {"NumPy (*.npy)"},
           writer(saveCounts),
           [this, hasMap] { return hasMap() && !m_state.report()->sides[0].side.isFile(); }},
          {"The head's outputs…",
           {},
           "head",
           {"NumPy (*.npz)"},
           writer(saveHeadOutputs),
           [this] { return m_state.report()->head.has_value(); }},
          {"The rig, with its nudges…",
           {},
           "nudged-rig",
           {"Rig (*.json)"},
           writer([](const BevReport& report, const std::string& path) { saveRig(*report.nudged(), path); }),
           [this] { return !m_state.report()->input.rig->cameras.empty(); }}};
}

QImage BevWorkspace::figure(double scale) const {
  constexpr int kStrip = 160;
  constexpr int kCaption = 112;
  const CameraView* strip = m_panes->strip();
  FigureSheet sheet(m_panes->visiblePanes(), strip != nullptr ? kStrip : 0, kCaption, scale);
  if (strip != nullptr) strip->paintAll(sheet.painter(), sheet.above());
  // The caption is of the map that is drawn, which the settings may have left behind.
  const BevReportPtr& drawn = m_pictures.mapped() ? m_pictures.mapped() : m_state.report();
  sheet.painter().drawText(
      sheet.below(), Qt::TextWordWrap,
      toQt((drawn != m_state.report() ? "Of earlier settings. " : "") + captionOf(*drawn)));
  return sheet.finish();
}

Figures BevWorkspace::figures() const {
  return figuresOf(*m_state.report());
}

void BevWorkspace::restore(const BevStudyView& saved) {
  m_display.edit([&](BevChoices& choices) { choices = saved.choices; });
  restoreView(saved);
}

void BevWorkspace::offerRemedy(const BevReport& report) {
  const bool mendable = report.inputRefusal.find(kMendFlag) != std::string::npos;
  setErrorRemedy(mendable ? "Mend the rig" : "", [this] { m_state.mendRig(); });
}

}  // namespace voxelscope
