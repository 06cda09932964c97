#include "app/gui/normals/sweeper.hpp"

#include "core/base/parallel.hpp"

namespace voxelscope {

Sweeper::Sweeper(NormalsSession& session) : m_session(session) {
  connect(&session, &NormalsSession::cancelled, this, &Sweeper::stop);
  connect(&session.jobs(), &JobQueue::failed, this, &Sweeper::stop);
  connect(&session.jobs(), &JobQueue::busyChanged, this, &Sweeper::resume, Qt::QueuedConnection);
  connect(&session, &NormalsSession::inputChanged, this, [this] { replace({}, {}); });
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

void Sweeper::startSweep(std::vector<double> voxels, std::vector<double> reaches, Measure measure) {
  if (!m_session.input().cloud || m_session.loading()) return;
  const Side& a = m_session.request().sides[0];
  const NormalsBackend* backend = m_session.backends().find(a.name);
  if (backend == nullptr || !backend->available()) backend = &m_session.backends().fastest();
  Sweep sweep{m_session.machine(), backend->name, measure, std::move(voxels), std::move(reaches), {}};
  sweep.plan(a.settings);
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
