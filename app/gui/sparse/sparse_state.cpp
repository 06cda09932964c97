#include "app/gui/sparse/sparse_state.hpp"

#include "app/gui/import/import_memory.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/geometry/subset.hpp"
#include "core/io/cloud_format.hpp"
#include "core/sparse/net_file.hpp"
#include "core/sparse/parameters.hpp"
#include "core/sparse/report/frame_values.hpp"

namespace voxelscope {
namespace {

SparseInputPtr openInput(const std::vector<std::string>& names, const ImportChoices& import,
                         const Task& task) {
  const auto tensors =
      std::ranges::count_if(names, [](const std::string& name) { return hasExtension(name, ".npy"); });
  if (tensors == 0 || (tensors == 1 && std::ranges::all_of(names, isCloudFile)))
    return openFrames(names, task, import);
  if (tensors != 2 || names.size() != 2)
    throw Error(names[0] + ": open two .npy files together, of indices and of features");
  const SavedOutput files = sortSavedOutput(names);
  return openSites(files.indices, files.features);
}

bool hasOwnRange(const SparseInput& input, const VoxelGrid& grid) {
  return grid != suggestRequest(input, grid.voxel).grid;
}

/// A grid that the user set is part of their model, and is kept for another scan that lies in it.
bool suitsAsWell(const SparseReport& before, const SparseInput& input) {
  const VoxelGrid& grid = before.request.grid;
  if (input.given() || before.input->given() || grid == suggestRequest(*before.input).grid) return false;
  const Cloud& cloud = *input.frames[0];
  const Subset subset(cloud.points.size(), 1000);
  std::size_t inside = 0;
  for (std::size_t i = 0; i < subset.size(); ++i)
    inside += grid.range.contains(cloud.position(subset[i])) ? 1 : 0;
  return 10 * inside > subset.size();
}

}  // namespace

void SparseState::open(const std::vector<std::string>& names) {
  const auto taker = [this](const auto& loaded) { take(loaded); };
  if (names.size() == 1 && isStudyName(names[0]))
    return openWith(
        names, [names](const Task& task) { return loadSparseStudy(names[0], task); }, taker);
  openWith(
      names,
      [names, import = rememberedImport(names), before = m_report, &fastest = m_backends.fastest()](
          const Task& task) { return load(names, import, before, fastest, task); },
      taker);
}

SparseState::Opening SparseState::load(const std::vector<std::string>& names, const ImportChoices& import,
                                       const SparseReportPtr& before, const SparseBackend& fastest,
                                       const Task& task) {
  std::vector<std::string> nets;
  std::vector<std::string> inputs;
  for (const std::string& name : names) (hasExtension(name, ".json") ? nets : inputs).push_back(name);
  if (nets.size() > 1) throw Error(nets[1] + ": one net can be open at a time");
  if (inputs.empty() && !before) inputs.emplace_back("sample:street");

  Opening opening{{}, {}, {}, driveToPlay(inputs, import, FrameKind::Clouds, task)};
  if (opening.drive) {
    opening.input = openFrameOf(*opening.drive, opening.drive->firstWithPoints(task), task);
  } else {
    opening.input = inputs.empty() ? before->input : openInput(inputs, import, task);
  }
  SparseRequest& request = opening.request =
      inputs.empty() ? before->request : suggestRequest(*opening.input);
  // The net, its settings and the backends are the user's habit; the rest belonged to the last input.
  if (before) {
    request.net = before->request.net;
    forEachParameter(kSparseParameters,
                     [&](const auto& each) { request.*each.member = before->request.*each.member; });
    if (!inputs.empty()) request.gradient.clear();
  }
  if (!nets.empty()) request.net = openNet(nets[0], opening.netWarnings);
  if (inputs.empty()) return opening;
  if (before && suitsAsWell(*before, *opening.input)) request.grid = before->request.grid;
  request.sides = {fastest.name, fastest.onGpu() ? "cuda-fp16" : "reference"};
  if (before && !before->sides[1].side.isFile()) request.sides = before->request.sides;
  return opening;
}

void SparseState::take(const Opening& opening) {
  if (!opening.netWarnings.empty()) m_netWarnings = {opening.request.net, opening.netWarnings};
  if (!m_report || m_report->input != opening.input) {
    m_rangeIsUsers = hasOwnRange(*opening.input, opening.request.grid);
    emit framesOpened(opening.drive);
  }
  askFor(opening.input, opening.request);
}

void SparseState::take(const SparseStudy& study) {
  m_rangeIsUsers = hasOwnRange(*study.report.input, study.report.request.grid);
  showStudy(std::make_shared<const SparseReport>(study.report), study.history, study.sequence);
  emit studyOpened(study);
}

void SparseState::edit(const std::function<void(SparseRequest&)>& change) {
  if (!m_report) return;
  SparseRequest request = m_report->request;
  const bool accepted = accepts([&] {
    change(request);
    validate(request.net);
    if (!m_report->input->given()) request.grid.shape();
  });
  if (!accepted) return;
  const std::pair before(m_report->request, m_rangeIsUsers);
  const VoxelGrid& grid = m_report->request.grid;
  if (request.grid.voxel == grid.voxel && request.grid != grid)
    m_rangeIsUsers = hasOwnRange(*m_report->input, request.grid);
  noteEdit(before, {request, m_rangeIsUsers}, [this](std::pair<SparseRequest, bool> noted, bool otherFrame) {
    m_rangeIsUsers = noted.second;
    if (otherFrame && !m_rangeIsUsers)
      noted.first.grid.range = suggestRequest(*m_report->input, noted.first.grid.voxel).grid.range;
    askFor(m_report->input, noted.first);
  });
  // The budget only flags, so nothing has to run again.
  if (request.siteBudget != m_report->request.siteBudget)
    return amend([&](SparseReport& report) { report.request.siteBudget = request.siteBudget; });
  askFor(m_report->input, request);
}

void SparseState::run() {
  if (m_report && !m_loading) askFor(m_report->input, m_report->request);
}

void SparseState::benchmark() {
  if (m_report && !m_loading) askFor(m_report->input, m_report->request, true);
}

void SparseState::sweep(std::size_t channels) {
  if (!m_report || jobs().busy()) return;
  if (isFromElsewhere(*m_report))
    return emit rejected(
        "These results were not measured here, and one report holds one machine's times. Press Run first.");
  emit tryingAgain();
  submitOther([this, channels, backend = m_report->request.sides[0]](const Job& job) {
    const OccupancySweep swept = sweepOccupancy(m_backends, backend, channels, availableThreads(),
                                                {.budgetMs = 100, .redraws = &m_redraws}, job.task);
    job.deliver([this, swept] { amend([&](SparseReport& report) { report.sweep = swept; }); });
  });
}

void SparseState::amend(const std::function<void(SparseReport&)>& change) {
  auto amended = std::make_shared<SparseReport>(*m_report);
  change(*amended);
  m_report = amended;
  emit stateChanged();
}

FrameHost::Read SparseState::frameReader() {
  return [this, voxel = m_report->request.grid.voxel](const Drive& drive, std::size_t frame,
                                                      const Task& task) -> Show {
    const SparseInputPtr input = openFrameOf(drive, frame, task);
    return [this, input, range = suggestRequest(*input, voxel).grid.range](bool playing) {
      SparseRequest request = m_report->request;
      if (!m_rangeIsUsers) request.grid.range = range;
      askForFrame(blankReport(input, request), playing);
    };
  };
}

std::string SparseState::frameName() const {
  return m_report && !m_report->input->frames.empty() ? m_report->input->frames[0]->sources.at(0).frameName()
                                                      : "";
}

std::string SparseState::conditionsOf(const SparseReport& report) const {
  const SparseRequest& request = report.request;
  std::string text = voxelText(request.grid.voxel) + (m_rangeIsUsers ? rangeText(request.grid.range) : "");
  for (const NetLayer& layer : request.net.layers) text += "\n" + layerText(layer) + layer.from;
  forEachParameter(kSparseParameters, [&](const auto& each) {
    text += each.key == kSiteBudgetParameter.key ? "" : "\n" + each.textIn(request);
  });
  return text + request.net.checkpoint;
}

FrameValues SparseState::valuesOf(const SparseReport& report) const {
  return frameValuesOf(report);
}

void SparseState::askFor(const SparseInputPtr& input, SparseRequest request, bool everyBackend) {
  ask(blankReport(input, std::move(request)), everyBackend);
}

SparseReport SparseState::blankReport(const SparseInputPtr& input, SparseRequest request) const {
  replaceMissing(request.sides, {"cpu", "reference"});
  const SparseReportPtr before = m_report;
  SparseReport blank = SparseReport::blank(m_machine, input, request, before ? before->files : TensorFiles());

  if (before) blank.checkpoint = before->checkpoint;
  if (m_netWarnings.first == request.net) blank.fileWarnings = m_netWarnings.second;
  const bool sameInput = before && before->input == input;
  if (sameInput && before->request.grid == request.grid && before->request.shape == request.shape &&
      before->request.voxelRules() == request.voxelRules())
    blank.voxels = before->voxels;
  if (before && before->sides[0].side.name == request.sides[0] && !isFromElsewhere(*before))
    blank.sweep = before->sweep;
  return blank;
}

}  // namespace voxelscope
