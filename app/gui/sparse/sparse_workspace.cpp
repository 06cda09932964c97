#include "app/gui/sparse/sparse_workspace.hpp"

#include "app/gui/shell/figure_sheet.hpp"
#include "app/gui/sparse/results/sparse_results.hpp"
#include "app/gui/sparse/sidebar/sidebar_panels.hpp"
#include "app/gui/sparse/sparse_panes.hpp"
#include "core/base/text.hpp"
#include "core/io/npy.hpp"
#include "core/sparse/collapse.hpp"
#include "core/sparse/net_file.hpp"
#include "core/sparse/report/figures.hpp"
#include "core/sparse/report/text.hpp"
#include "core/sparse/saved_layers.hpp"
#include "kernels/sparse_backends.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/tabs.hpp"
#include "widgets/theme/theme.hpp"

#include <QAction>
#include <QScrollArea>

namespace voxelscope {
namespace {

std::string captionOf(const SparseReport& report, const std::vector<PaneFrame*>& panes, std::size_t layer) {
  std::vector<std::string> titles;
  titles.reserve(panes.size());
  for (const PaneFrame* pane : panes) titles.push_back(pane->title().toStdString());
  std::vector<std::string> lines{
      "From the left. " + joined(titles, ". ") + ".",
      report.input->name() + ": " + voxelsText(report) + ". Voxels of " +
          voxelText(report.request.grid.voxel) + " " + std::string(report.input->unit()) + ". The layer is " +
          layerText(report.request.net.layers.at(std::min(layer, report.layers() - 1))) + ".",
      "A: " + report.label(0) + ", " + netSummary(report) + ". " + differenceText(report),
      originCaption(report.machine)};
  return joined(lines, "\n");
}

}  // namespace

SparseWorkspace::SparseWorkspace(const Machine& machine, RedrawWatch& redraws)
    : StateWorkspace(sparseBackends(), machine, redraws),
      m_pictures(m_state, m_display, redraws),
      m_panes(new SparsePanes(m_state, m_display, m_pictures, view(), &results())) {
  // Lighting would ring every faint point in black.
  view().setOptions({.pointSize = 1, .eyeDome = false});
  sidebar().add(makeScrolling(makeNetPanel(m_state, m_display)), "net", "Net");
  sidebar().add(makeScrolling(makeGridPanel(m_state, m_display)), "compute", "Compute");
  sidebar().add(makeScrolling(makeSiteLookPanel(m_state, m_display, view())), "display", "Display");
  results().add(makeLayerTablePanel(m_state, m_display), "layers", "Layers");
  results().add(makeGraphPanel(m_state, m_display), "graph", "Graph");
  results().add(makeLayerChartPanel(m_state, m_display), "chart", "Chart");
  results().add(makeSparseTimingPanel(m_state), "timing", "Timing");
  results().add(makeSparseDifferencePanel(m_state, m_display), "difference", "A against B");
  results().add(makeBackwardPanel(m_state, m_display), "backward", "Backward");
  results().add(makeCrossoverPanel(m_state), "crossover", "Crossover");
  addHistory({"layers", "sites out", "relative error"});
  addSequence(m_player);
  addKernelTab(kSparseWorkspace);
  setBody(m_panes);

  for (const int step : {-1, 1}) {
    addAction(step < 0 ? "The layer before" : "The next layer", QKeySequence(step < 0 ? "[" : "]"), this,
              [this, step] {
                const std::size_t next = choices().layer + step;
                if (m_state.report() && next < m_state.report()->layers())
                  m_display.choose(&SparseChoices::layer, next);
              });
  }
  connect(this, &Workspace::opened, this,
          [this, input = std::vector<std::string>()](const auto& names) mutable {
            for (const std::string& name : names) {
              if (hasExtension(name, ".json")) m_netFile = name;
            }
            // A net alone leaves the input as it was.
            if (input.empty() || names.size() != 1 || !hasExtension(names[0], ".json")) input = names;
            setOpenedNames(input);
          });
  connect(&m_pictures, &SparsePictures::failed, this, &Workspace::showError);
  connect(&m_display, &SparseDisplay::changed, this, [this] {
    if (m_display.differs(&SparseChoices::layer)) emit stateChanged();
  });
  connect(&m_state, &SparseState::inputChanged, this, [this] {
    const std::vector<CloudPtr>& frames = m_state.report()->input->frames;
    view().setUnit(frames.empty() ? std::nullopt : frames[0]->coordinates.unit);
  });
  connect(&m_state, &SparseState::stateChanged, this, &SparseWorkspace::showState);
  connect(&m_state, &SparseState::studyOpened, this, &SparseWorkspace::restore);
}

SparseWorkspace::~SparseWorkspace() {
  deletePanels();
}

void SparseWorkspace::fit() {
  m_display.choose(&SparseChoices::viewport, {});
  Workspace::fit();
}

std::string SparseWorkspace::summary() const {
  return m_state.report() && m_state.report()->facts ? netSummary(*m_state.report()) : "";
}

std::vector<std::string> SparseWorkspace::namesOf(const SparseReport& report) const {
  const SparseInput& input = *report.input;
  if (input.given()) return {input.indicesPath, input.features.path};
  std::vector<std::string> names;
  names.reserve(input.frames.size());
  for (const CloudPtr& frame : input.frames) names.push_back(frame->sources.at(0).name);
  return names;
}

std::vector<std::string> SparseWorkspace::historyCells(const SparseReport& report) const {
  const std::optional<std::size_t> compared = report.comparedLayer();
  return {report.label(0) + ", voxel " + voxelText(report.request.grid.voxel), report.label(1),
          formatCount(report.layers()), report.facts ? formatCount(report.facts->back().sites) : "–",
          compared ? formatError(report.difference(*compared)->relative) : "–"};
}

std::vector<std::string> SparseWorkspace::filesOf(const SparseReport& report) const {
  std::vector<std::string> files = namesOf(report);
  std::ranges::copy(report.request.files(), std::back_inserter(files));
  files.push_back(m_netFile);
  return files;
}

bool SparseWorkspace::isThrowaway() const {
  const SparseNet& net = m_state.report()->request.net;
  return Workspace::isThrowaway() && std::ranges::count(netPresets(), net, &NetPreset::net) > 0;
}

QStringList SparseWorkspace::hints() const {
  return {"Click a cube of the output to see what feeds it; Z flies to it",
          "[ and ] step through the layers"};
}

FileWriter SparseWorkspace::studyWriter() const {
  const SparseStudyView saved{view().camera().pose(), view().options(), choices(), results().currentKey(),
                              sidebar().currentKey()};
  return [study = SparseStudy{*m_state.report(), saved, m_state.history(), m_player.sequence()}](
             const std::string& path, const Task& task) { saveSparseStudy(study, path, task); };
}

std::vector<Export> SparseWorkspace::dataExports() const {
  using Write = void (*)(const SparseReport&, const SparseTensor& chosen, const std::string&);
  const auto entry = [this](const QString& text, const QString& name, const QString& filter, Write write) {
    const auto capture = [this, write]() -> FileWriter {
      return
          [report = m_state.report(), layer = choices().layer, write](const std::string& path, const Task&) {
            if (!report->facts) throw Error(path + ": side A has no result to save");
            write(*report, *report->tensorAfter(layer + 1), path);
          };
    };
    return Export{text,    QKeySequence(name == "features" ? "Ctrl+E" : ""),     name, {filter},
                  capture, [this] { return m_state.report()->facts != nullptr; }};
  };
  return {entry("The chosen layer's indices…", "indices", "NumPy (*.npy)",
                [](const SparseReport&, const SparseTensor& chosen, const std::string& path) {
                  checkNpyPath(path);
                  saveIndices(chosen, path);
                }),
          entry("The chosen layer's features…", "features", "NumPy (*.npy)",
                [](const SparseReport&, const SparseTensor& chosen, const std::string& path) {
                  checkNpyPath(path);
                  saveNpy(*chosen.features, path);
                }),
          entry("The last layer from above…", "bev", "NumPy (*.npy)",
                [](const SparseReport& report, const SparseTensor&, const std::string& path) {
                  checkNpyPath(path);
                  saveNpy(heightMaximum(*report.tensorAfter(report.layers())), path);
                }),
          entry("Every layer's output…", "layers", "NumPy (*.npz)",
                [](const SparseReport& report, const SparseTensor&, const std::string& path) {
                  saveLayers(report, path);
                }),
          entry("The gradients…", "gradients", "NumPy (*.npz)",
                [](const SparseReport& report, const SparseTensor&, const std::string& path) {
                  saveGradients(report, path);
                }),
          entry("The net and its weights…", "edited-net", "Net (*.json)",
                [](const SparseReport& report, const SparseTensor&, const std::string& path) {
                  saveNet(report.request.net, report.job, path);
                })};
}

QImage SparseWorkspace::figure(double scale) const {
  constexpr int kCaption = 96;
  const std::vector<PaneFrame*> panes = m_panes->visiblePanes();
  FigureSheet sheet(panes, 0, kCaption, scale);
  if (const SparseReportPtr& drawn = m_pictures.shown())
    sheet.painter().drawText(sheet.below(), Qt::TextWordWrap,
                             toQt((m_pictures.current() ? "" : "Of earlier settings. ") +
                                  captionOf(*drawn, panes, choices().layer)));
  return sheet.finish();
}

Figures SparseWorkspace::figures() const {
  return figuresOf(*m_state.report(), choices().layer);
}

void SparseWorkspace::restore(const SparseStudy& study) {
  showError(toQt(study.report.inputRefusal));
  if (!study.view) return;
  const SparseStudyView& saved = *study.view;
  m_display.edit([&](SparseChoices& choices) {
    choices = saved.choices;
    choices.layer = std::min(choices.layer, study.report.layers() - 1);
  });
  restoreView(saved);
}

}  // namespace voxelscope
