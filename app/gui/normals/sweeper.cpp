#include "app/gui/normals/sweeper.hpp"

#include "core/base/parallel.hpp"

namespace voxelscope {

Sweeper::Sweeper(NormalsState& state) : m_state(state) {
  connect(&state, &NormalsState::cancelled, this, &Sweeper::stop);
  connect(&state.jobs(), &JobQueue::failed, this, &Sweeper::stop);
  connect(&state.jobs(), &JobQueue::busyChanged, this, &Sweeper::resume, Qt::QueuedConnection);
  // Another file or frame, or a run from the history, leaves the sweeps standing: they say what they are of.
  connect(&state, &NormalsState::inputChanged, this, &Sweeper::stop);
  connect(&state, &NormalsState::framesOpened, this,
          [this](const DrivePtr& drive) { m_frames = drive ? drive->import().frames : FrameRange(); });
  // A file that is opened again may have changed, or be read in another way.
  connect(&state, &NormalsState::opened, this, [this](const std::vector<std::string>& names) {
    const auto unlessStale = [&](const auto& sweep) {
      return sweep && sweep->inputs == names ? std::nullopt : sweep;
    };
    replace(unlessStale(m_sweep), unlessStale(m_scaling));
  });
  connect(&state, &NormalsState::studyOpened, this,
          [this](const Study& study) { replace(study.sweep, study.scaling); });
}

void Sweeper::replace(std::optional<Sweep> sweep, std::optional<Scaling> scaling) {
  m_sweeping = false;
  m_sweep = std::move(sweep);
  m_scaling = std::move(scaling);
  emit sweepChanged();
  emit scalingChanged();
}

void Sweeper::stop() {
  if (std::exchange(m_sweeping, false)) emit sweepChanged();
}

NormalsBackend Sweeper::sweptBackend() const {
  const NormalsSide& a = m_state.request().sides[0];
  return a.isProgram() && a.allowedSeconds ? programBackend(a.name, *a.allowedSeconds) : m_state.backendOfA();
}

bool Sweeper::isCurrent(Measure measure, bool everyMethod) const {
  if (!m_sweep || !(m_sweeping || m_sweep->tiles.back().done)) return false;
  NormalsSettings swept = m_sweep->tiles[0].settings;
  const NormalsSettings& now = m_state.settings();
  swept.*reachParameter(now.method).member = now.*reachParameter(now.method).member;
  const bool elsewhere = m_sweep->machine.summary() != m_state.machine().summary();
  return m_sweep->measure == measure && m_sweep->inputs == m_state.input().cloud->sourceNames() &&
         m_sweep->filter == m_state.input().filter && (m_sweep->methods().size() > 1) == everyMethod &&
         (everyMethod || sameNeighbourRule(swept, now)) &&
         (measure != Measure::File || m_sweep->measureFile == m_state.request().sides[1].name) &&
         (elsewhere || m_sweep->backend == sweptBackend().name);
}

void Sweeper::startSweep(std::vector<double> voxels, std::vector<double> reaches, Measure measure,
                         bool everyMethod) {
  if (!m_state.input().cloud || m_state.loading()) return;
  emit m_state.tryingAgain();
  const NormalsBackend backend = sweptBackend();
  Sweep sweep{m_state.machine(), backend.name, measure, std::move(voxels), std::move(reaches), {}};
  sweep.plan(m_state.settings());
  for (const MethodInfo& info : kMethods) {
    NormalsSettings other = m_state.settings();
    if (!everyMethod || std::exchange(other.method, info.value) == info.value || !backend.has(info.value))
      continue;
    sweep.addMethod(other, {other.*reachParameter(info.value).member});
  }
  if (measure == Measure::File) sweep.measureFile = m_state.request().sides[1].name;
  sweep.filter = m_state.input().filter;
  sweep.inputs = m_state.input().cloud->sourceNames();
  sweep.import.frames = m_frames;
  sweep.unit = m_state.input().unit();
  m_sweep = std::move(sweep);
  m_backend = backend;
  m_sweeping = true;
  if (!m_state.answering()) m_state.jobs().cancel();
  resume();
  emit sweepChanged();
}

void Sweeper::resume() {
  if (!m_sweeping || !m_sweep || !m_backend || m_state.jobs().busy()) return;
  m_state.submitOther([this, planned = *m_sweep, input = m_state.input(), backend = *m_backend,
                       &redraws = m_state.redraws()](const Job& job) {
    Sweep sweep = planned;
    runSweep(sweep, input, backend, availableThreads(), Repetition::brief(&redraws), job.task, [&] {
      redraws.expect();
      job.deliver([this, sweep] {
        m_sweep = sweep;
        m_sweeping = !sweep.tiles.back().done;
        emit sweepChanged();
      });
    });
  });
}

void Sweeper::startScaling() {
  if (!m_state.input().cloud || m_state.loading()) return;
  emit m_state.tryingAgain();
  m_state.submitOther([this, blank = Scaling{m_state.machine(), m_state.settings()}, input = m_state.input(),
                       &backends = m_state.backends(), &redraws = m_state.redraws()](const Job& job) {
    Scaling scaling = blank;
    runScaling(scaling, input, backends, availableThreads(), Repetition::brief(&redraws), job.task, [&] {
      redraws.expect();
      job.deliver([this, scaling] {
        m_scaling = scaling;
        emit scalingChanged();
      });
    });
  });
}

}  // namespace voxelscope
