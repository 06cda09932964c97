#include "app/gui/normals/sweeper.hpp"

#include "core/base/parallel.hpp"

namespace voxelscope {

Sweeper::Sweeper(NormalsSession& session) : m_session(session) {
  connect(&session, &NormalsSession::cancelled, this, &Sweeper::stop);
  connect(&session.jobs(), &JobQueue::failed, this, &Sweeper::stop);
  connect(&session.jobs(), &JobQueue::busyChanged, this, &Sweeper::resume, Qt::QueuedConnection);
  // Another frame, or a run from the history, leaves the sweeps standing: they say what they are of.
  connect(&session, &NormalsSession::inputChanged, this, &Sweeper::stop);
  connect(&session, &NormalsSession::opened, this, [this] { replace({}, {}); });
  connect(&session, &NormalsSession::studyOpened, this,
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

std::string Sweeper::backend() const {
  const NormalsBackend* ofA = m_session.backends().find(m_session.request().sides[0].name);
  return (ofA != nullptr && ofA->available() ? *ofA : m_session.backends().fastest()).name;
}

bool Sweeper::isCurrent(Measure measure) const {
  if (!m_sweep || !(m_sweeping || m_sweep->tiles.back().done)) return false;
  NormalsSettings swept = m_sweep->tiles[0].settings;
  const NormalsSettings& now = m_session.settings();
  swept.*reachParameter(now.method).member = now.*reachParameter(now.method).member;
  const bool elsewhere = m_sweep->machine.summary() != m_session.machine().summary();
  return m_sweep->measure == measure && m_sweep->inputs == m_session.input().cloud->sourceNames() &&
         sameNeighbourRule(swept, now) && (elsewhere || m_sweep->backend == backend());
}

void Sweeper::startSweep(std::vector<double> voxels, std::vector<double> reaches, Measure measure) {
  if (!m_session.input().cloud || m_session.loading()) return;
  Sweep sweep{m_session.machine(), backend(), measure, std::move(voxels), std::move(reaches), {}};
  sweep.plan(m_session.settings());
  sweep.inputs = m_session.input().cloud->sourceNames();
  sweep.unit = m_session.input().unit();
  m_sweep = std::move(sweep);
  m_sweeping = true;
  if (!m_session.answering()) m_session.jobs().cancel();
  resume();
  emit sweepChanged();
}

void Sweeper::resume() {
  if (!m_sweeping || !m_sweep || m_session.jobs().busy()) return;
  m_session.submitOther([this, planned = *m_sweep, input = m_session.input(),
                         &backends = m_session.backends(), &redraws = m_session.redraws()](const Job& job) {
    Sweep sweep = planned;
    runSweep(sweep, input, backends.require(sweep.backend), availableThreads(), Repetition::brief(&redraws),
             job.task, [&] {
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
  if (!m_session.input().cloud || m_session.loading()) return;
  m_session.submitOther([this, blank = Scaling{m_session.machine(), m_session.settings()},
                         input = m_session.input(), &backends = m_session.backends(),
                         &redraws = m_session.redraws()](const Job& job) {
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
