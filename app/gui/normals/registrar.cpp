#include "app/gui/normals/registrar.hpp"

#include "app/gui/import/import_memory.hpp"

namespace voxelscope {

Registrar::Registrar(NormalsState& state) : m_state(state) {
  connect(&state.jobs(), &JobQueue::failed, this, &Registrar::stop);
  connect(&state, &NormalsState::stopped, this, &Registrar::stop);
  connect(&state.jobs(), &JobQueue::busyChanged, this, &Registrar::resume, Qt::QueuedConnection);
  connect(&state, &NormalsState::requestChanged, this, &Registrar::changed);
  connect(&state, &NormalsState::inputChanged, this, [this](bool isNextFrame) {
    if (isNextFrame) return;
    m_report.reset();
    m_neighbour.reset();
    stop();
  });
}

void Registrar::start(std::string target, const IcpOptions& options) {
  if (!m_state.input().cloud || m_state.loading()) return;
  emit m_state.tryingAgain();
  m_target = std::move(target);
  m_options = options;
  m_following = m_overtaken = true;
  resume();
  emit changed();
}

void Registrar::stop() {
  m_following = false;
  emit changed();
}

void Registrar::setWatched(bool watched) {
  if (std::exchange(m_watched, watched) != watched) resume();
}

bool Registrar::isCurrent() const {
  return m_report && !m_overtaken && m_report->source.cloud == m_state.input().cloud &&
         m_report->settings == m_state.settings() && m_report->backend == m_state.backendOfA().name;
}

void Registrar::resume() {
  if (!due() || m_state.jobs().busy()) return;
  if (!m_neighbour) m_neighbour = std::make_shared<NeighbourFrame>();
  m_state.submitOther([this, neighbour = m_neighbour, target = m_target,
                       import = rememberedImport({m_target}), options = m_options, input = m_state.input(),
                       settings = m_state.settings(), machine = m_state.machine(),
                       &backend = m_state.backendOfA(), &redraws = m_state.redraws()](const Job& job) {
    const auto report = std::make_shared<RegistrationReport>(
        target.empty() ? RegistrationReport::againstNeighbour(*neighbour, machine, input, job.task)
                       : RegistrationReport::against(target, import, machine, input, job.task));
    report->settings = settings;
    report->options = options;
    report->answer(backend, availableThreads(), Repetition::brief(&redraws), job.task);
    job.deliver([this, report] {
      m_report = report;
      m_overtaken = false;
      emit changed();
    });
  });
}

}  // namespace voxelscope
