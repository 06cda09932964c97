#include "app/gui/normals/normals_session.hpp"

#include "app/gui/import/import_memory.hpp"
#include "core/base/parallel.hpp"
#include "core/io/sequence.hpp"
#include "kernels/gpu.hpp"

#include <filesystem>

namespace voxelscope {
namespace {

const Side kUsualB{Side::Kind::Backend, "pcl"};

/// Times are never the same twice, so they tell a run from a repeat of it.
bool sameRun(const NormalsReport& a, const NormalsReport& b) {
  const auto marks = [](const Outcome& outcome) {
    return std::tuple(outcome.side.name, outcome.side.settings, outcome.run ? outcome.run->firstCallMs : 0);
  };
  return a.input.loadMs == b.input.loadMs && std::ranges::equal(a.sides, b.sides, {}, marks, marks);
}

}  // namespace

NormalsSession::NormalsSession(const NormalsBackends& backends, Machine machine, RedrawWatch& redraws)
    : m_backends(backends),
      m_machine(std::move(machine)),
      m_redraws(redraws),
      m_request{{Side{Side::Kind::Backend, backends.fastest().name}, kUsualB}},
      m_evaluator(backends, availableThreads()) {
  connect(&m_jobs, &JobQueue::busyChanged, this, [this] {
    if (!m_jobs.busy()) m_loading = m_answering = false;
    emit stateChanged();
  });
}

void NormalsSession::load(JobQueue::Work work) {
  m_loading = true;
  m_answering = false;
  m_jobs.submit(std::move(work));
  emit stateChanged();
}

void NormalsSession::submitOther(JobQueue::Work work) {
  m_loading = m_answering = false;
  m_jobs.submit(std::move(work));
  emit stateChanged();
}

void NormalsSession::open(const std::vector<std::string>& names) {
  emit cancelled();
  load([this, names, import = rememberedImport(names)](const Job& job) {
    if (names.size() == 1 && isStudyName(names[0])) {
      return job.deliver([this, names, study = loadStudy(names[0], job.task)] {
        emit opened(names, {});
        takeStudy(study);
      });
    }
    std::error_code missing;
    const bool folder = names.size() == 1 && std::filesystem::is_directory(names[0], missing);
    const std::vector<std::string> frames = folder ? listSequence(names[0]) : std::vector<std::string>();
    job.deliver([this, names, frames,
                 input = openInput(folder ? std::vector{frames[0]} : names,
                                   {fastestHostMemory(), job.task, import})] {
      emit opened(names, frames);
      takeInput(input);
    });
  });
}

void NormalsSession::takeInput(const Input& input) {
  m_loading = false;
  m_input = input;
  m_report = std::make_shared<NormalsReport>();
  emit inputChanged(false);

  // The method is the user's habit; sizes, and a result file, belonged to the last input.
  NormalsRequest request = m_request;
  const NormalsSettings suggested = suggestSettings(input);
  for (std::size_t i = 0; i < request.sides.size(); ++i) {
    Side& side = request.sides[i];
    if (side.kind == Side::Kind::File || !whyNotInCloud(side.kind, *input.cloud).empty())
      side = {Side::Kind::Backend, i == 0 ? m_backends.fastest().name : kUsualB.name, side.settings};
    side.settings.voxel = suggested.voxel;
    side.settings.radius = suggested.radius;
    side.settings.orientation = suggested.orientation;
  }
  request.bHasOwnSettings = request.sides[0].settings != request.sides[1].settings;
  setRequest(request);
}

void NormalsSession::openFrame(const std::string& path, bool brief) {
  load([this, path, brief, blank = blankReport()](const Job& job) {
    NormalsReport report = blank;
    const Task quiet{job.task.stop, {}};
    report.input = openInput({path}, {fastestHostMemory(), quiet, blank.input.cloud->sources[0].import});
    if (brief) m_evaluator.answer(report, Repetition::brief(&m_redraws), quiet);
    job.deliver([this, brief, whole = std::make_shared<const NormalsReport>(std::move(report))] {
      m_loading = false;
      const bool asked = std::ranges::equal(whole->sides, m_request.sides, {}, &Outcome::side) &&
                         whole->sameCentroids == m_request.sameCentroids;
      m_input = whole->input;
      m_report = whole;
      emit inputChanged(true);
      brief&& asked ? emit stateChanged() : run();
    });
  });
}

void NormalsSession::takeStudy(const Study& study) {
  // Runs that were pinned here stay, after the study's own.
  std::erase_if(m_history, [&](const ReportPtr& ours) {
    return std::ranges::any_of(study.history, [&](const ReportPtr& saved) { return sameRun(*ours, *saved); });
  });
  m_history.insert(m_history.begin(), study.history.begin(), study.history.end());
  takeReport(study.report);
  emit historyChanged();
  emit studyOpened(study);
}

void NormalsSession::recall(const ReportPtr& report) {
  cancel();
  const bool otherInput = report->input.cloud != m_input.cloud;
  takeReport(report);
  if (otherInput) emit recalledOtherInput();
}

void NormalsSession::takeReport(const ReportPtr& report) {
  m_loading = false;
  m_report = report;
  const Side& a = report->sides[0].side;
  m_request = {
      {a, report->sides.size() > 1 ? report->sides[1].side : Side{kUsualB.kind, kUsualB.name, a.settings}},
      false,
      report->sameCentroids};
  for (std::size_t i = 0; i < m_request.sides.size(); ++i) {
    Side& side = m_request.sides[i];
    if (side.kind == Side::Kind::File && report->run(i) != nullptr) side.savedRows = report->run(i)->result;
    // Two files may have been compared with no voxel size, which the sliders cannot show.
    if (!(side.settings.voxel > 0)) side.settings = suggestSettings(report->input);
  }
  m_request.bHasOwnSettings = m_request.sides[0].settings != m_request.sides[1].settings;
  if (report->input.cloud != std::exchange(m_input, report->input).cloud) emit inputChanged(false);
  emit requestChanged();
  emit stateChanged();
}

void NormalsSession::setRequest(NormalsRequest request) {
  if (!request.bHasOwnSettings) request.sides[1].settings = request.sides[0].settings;
  m_request = std::move(request);
  run();
  emit requestChanged();
}

void NormalsSession::setSettings(std::size_t side, const NormalsSettings& settings) {
  NormalsRequest request = m_request;
  // Where B lacks A's new method it keeps the old one, which makes the comparison that is most likely wanted.
  const NormalsBackend* b = m_backends.find(request.sides[1].name);
  if (side == 0 && b != nullptr && !b->has(settings.method)) request.bHasOwnSettings = true;
  request.sides.at(side).settings = settings;
  setRequest(request);
}

void NormalsSession::cancel() {
  emit cancelled();
  m_jobs.cancel();
}

void NormalsSession::pin() {
  if (m_report->run(0) == nullptr || std::ranges::count(m_history, m_report) > 0) return;
  m_history.push_back(m_report);
  emit historyChanged();
}

void NormalsSession::unpin(std::size_t index) {
  m_history.erase(m_history.begin() + static_cast<std::ptrdiff_t>(index));
  emit historyChanged();
}

NormalsReport NormalsSession::blankReport() {
  // What another machine measured cannot be had again here, so it is kept, and the sides say what will run
  // now.
  if (m_report->machine.summary() != m_machine.summary()) pin();
  NormalsReport report{m_machine, m_input, {}, m_request.sameCentroids};
  bool replaced = false;
  for (Side& side : m_request.sides) {
    const NormalsBackend* backend = m_backends.find(side.name);
    if (backend != nullptr && backend->processor == NormalsBackend::Processor::Gpu && !backend->available()) {
      side.name = m_backends.fastest().name;
      replaced = true;
    }
    report.sides.push_back({side});
  }
  if (replaced) emit requestChanged();
  return report;
}

void NormalsSession::start(bool everyBackend) {
  if (!m_input.cloud) return;
  m_report = std::make_shared<NormalsReport>(blankReport());
  // A load runs the newest request when it ends. If it fails instead, the old report must not pass for the
  // answer.
  m_answering = !m_loading;
  if (m_answering)
    m_jobs.submit(
        [this, report = *m_report, everyBackend](const Job& job) { answer(report, everyBackend, job); });
  emit stateChanged();
}

void NormalsSession::answer(NormalsReport report, bool everyBackend, const Job& job) {
  for (const NormalsBackend& backend : m_backends.all()) {
    const Side side{Side::Kind::Backend, backend.name, report.sides[0].side.settings};
    if (everyBackend && backend.has(side.settings.method) && backend.available() &&
        std::ranges::count(report.sides, side, &Outcome::side) == 0)
      report.sides.push_back({side});
  }
  m_evaluator.answer(report, Repetition::whileWaitedFor(m_redraws), job.task, [&] {
    m_redraws.expect();
    job.deliver([this, copy = std::make_shared<const NormalsReport>(report)] {
      // A run that was pinned before its timings came gets them too.
      const auto pinned = std::ranges::find(m_history, std::exchange(m_report, copy));
      if (pinned != m_history.end()) *pinned = copy;
      if (pinned != m_history.end()) emit historyChanged();
      emit stateChanged();
    });
  });
}

}  // namespace voxelscope
