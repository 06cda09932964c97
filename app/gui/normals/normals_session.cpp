#include "app/gui/normals/normals_session.hpp"

#include "core/base/parallel.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope {
namespace {

/// Shorter than the command line's, since someone is waiting.
constexpr double kTimingBudgetMs = 400;

}  // namespace

NormalsSession::NormalsSession(const NormalsBackends& backends, Machine machine, RedrawWatch& redraws)
    : m_backends(backends),
      m_machine(std::move(machine)),
      m_redraws(redraws),
      m_backendA(backends.fastest().name) {
  connect(&m_jobs, &JobQueue::busyChanged, this, [this] {
    if (!m_jobs.busy()) m_loading = false;
    emit stateChanged();
  });
}

void NormalsSession::open(const std::vector<std::string>& names) {
  m_loading = true;
  m_jobs.submit([this, names](const Job& job) {
    const Input input = openInput(names, {fastestHostMemory(), job.task});
    job.deliver([this, input] {
      m_loading = false;
      m_input = input;
      m_report.reset();
      m_settings = suggestSettings(input.survey.spacing);
      emit inputChanged();
      emit settingsChanged();
      run();
    });
  });
  emit stateChanged();
}

void NormalsSession::setSettings(const NormalsSettings& settings) {
  if (m_loading) return emit settingsChanged();  // The new input brings its own.
  m_settings = settings;
  emit settingsChanged();
  run();
}

void NormalsSession::setBackendA(const std::string& name) {
  m_backendA = name;
  run();
}

void NormalsSession::setBackendB(const std::string& name) {
  m_backendB = name;
  run();
}

void NormalsSession::cancel() {
  m_jobs.cancel();
}

void NormalsSession::start(bool everyBackend) {
  if (!m_input.cloud) return;
  m_requested = {m_backendA, m_backendB};
  for (const NormalsBackend& backend : m_backends.all()) {
    if (everyBackend && backend.available() && backend.name != m_backendA && backend.name != m_backendB)
      m_requested.push_back(backend.name);
  }
  m_report.reset();
  // A load runs the newest request when it ends. If it fails instead, the old report must not pass for the
  // answer.
  if (!m_loading)
    m_jobs.submit([this, request = Request{{m_machine, m_input, m_settings}, m_requested}](const Job& job) {
      answer(request, job);
    });
  emit stateChanged();
}

BackendSession& NormalsSession::sessionFor(const std::string& backend, const CloudPtr& cloud) {
  if (cloud != std::exchange(m_sessionCloud, cloud)) m_sessions.clear();
  return m_sessions.try_emplace(backend, m_backends.require(backend), cloud, availableThreads())
      .first->second;
}

// Pictures come first and timings after, so that a slow side B never holds up side A.
void NormalsSession::answer(Request request, const Job& job) {
  NormalsReport& report = request.report;
  const std::vector<std::string>& names = request.backends;
  const auto publish = [&] {
    m_redraws.expect();
    job.deliver([this, copy = std::make_shared<const NormalsReport>(report)] {
      m_report = copy;
      emit stateChanged();
    });
  };
  const auto compute = [&](const std::string& name) {
    try {
      report.runs.push_back(sessionFor(name, report.input.cloud).compute(report.settings, job.task));
      return true;
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& failure) {
      if (report.refusalOf(name) == nullptr) report.refusals.push_back({name, explain(failure)});
      return false;
    }
  };
  const auto time = [&](NormalsRun& run) {
    run.timings = sessionFor(run.backend, report.input.cloud)
                      .time(report.settings, {.budgetMs = kTimingBudgetMs, .redraws = &m_redraws}, job.task);
    publish();
  };
  const auto dropOtherSessions = [&] {
    std::erase_if(m_sessions,
                  [&](const auto& entry) { return entry.first != names[0] && entry.first != names[1]; });
  };

  dropOtherSessions();
  const bool hasA = compute(names[0]);
  publish();
  if (compute(names[1]) && hasA) {
    report.comparison = std::make_shared<Comparison>(
        compareNormals(*report.runs[0].result, *report.runs[1].result, job.task));
  }
  publish();
  for (NormalsRun& run : report.runs) time(run);
  for (std::size_t other = 2; other < names.size(); ++other) {
    compute(names[other]) ? time(report.runs.back()) : publish();
    dropOtherSessions();
  }
}

}  // namespace voxelscope
