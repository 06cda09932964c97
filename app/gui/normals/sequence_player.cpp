#include "app/gui/normals/sequence_player.hpp"

#include "core/normals/report/tables.hpp"

namespace voxelscope {

namespace {

std::string conditionsOf(const NormalsReport& report) {
  return sideText(report, 0) + "\n" + sideText(report, 1) + "\n" + report.machine.summary();
}

}  // namespace

SequencePlayer::SequencePlayer(NormalsState& state, std::function<bool()> drawing)
    : m_state(state), m_drawing(std::move(drawing)) {
  m_waitForPanes.setSingleShot(true);
  m_waitForPanes.setInterval(2);
  connect(&m_waitForPanes, &QTimer::timeout, this, &SequencePlayer::advance);
  connect(&state.jobs(), &JobQueue::busyChanged, this, &SequencePlayer::advance, Qt::QueuedConnection);
  connect(&state.jobs(), &JobQueue::failed, this, [this] { setPlaying(false); });
  connect(&state, &NormalsState::cancelled, this, [this] { setPlaying(false); });
  connect(&state, &NormalsState::inputChanged, this, &SequencePlayer::followInput);
  connect(&state, &NormalsState::stateChanged, this, &SequencePlayer::noteTimes);
  connect(&state, &NormalsState::framesOpened, this, [this](const std::vector<std::string>& frames) {
    m_sequence = frames.empty() ? std::nullopt : std::optional(Sequence());
    for (const std::string& path : frames) m_sequence->frames.push_back({path});
    emit changed();
  });
  connect(&state, &NormalsState::studyOpened, this, [this](const Study& study) {
    m_sequence = study.sequence;
    m_conditions = conditionsOf(*study.report);
    emit changed();
  });
}

void SequencePlayer::showFrame(std::size_t frame) {
  m_playing = false;
  goTo(frame);
}

void SequencePlayer::setPlaying(bool playing) {
  m_playing = playing && m_sequence;
  if (m_playing && m_sequence && m_sequence->current + 1 == m_sequence->frames.size()) goTo(0);
  advance();
  emit changed();
}

void SequencePlayer::goTo(std::size_t frame) {
  if (!m_sequence || frame >= m_sequence->frames.size()) return;
  m_sequence->current = frame;

  m_state.openFrame(m_sequence->frames[frame].path, m_playing);
  emit changed();
}

void SequencePlayer::advance() {
  if (!m_playing || !m_sequence || m_state.jobs().busy()) return;
  if (m_drawing()) return m_waitForPanes.start();
  if (m_sequence->current + 1 < m_sequence->frames.size()) return goTo(m_sequence->current + 1);
  m_playing = false;
  emit changed();
}

/// A run recalled from the history may be of another frame, or of another input altogether.
void SequencePlayer::followInput() {
  if (!m_sequence) return;
  const auto frame = std::ranges::find(m_sequence->frames, m_state.input().cloud->sources.front().name,
                                       &Sequence::Frame::path);
  m_sequence->current = static_cast<std::size_t>(frame - m_sequence->frames.begin());
  if (frame == m_sequence->frames.end()) m_sequence.reset();
  emit changed();
}

void SequencePlayer::noteTimes() {
  const NormalsReport& report = *m_state.report();
  if (!m_sequence || report.run(0) == nullptr) return;
  // The timeline may have moved on to a frame that is still loading.
  const auto frame =
      std::ranges::find(m_sequence->frames, report.input.cloud->sources.front().name, &Sequence::Frame::path);
  if (frame == m_sequence->frames.end()) return;
  // Times measured with other settings, or on another machine, do not belong on one plot.
  if (conditionsOf(report) != std::exchange(m_conditions, conditionsOf(report))) {
    for (Sequence::Frame& other : m_sequence->frames) other = {other.path};
  }
  frame->voxels = report.run(0)->result->voxels.size();
  for (std::size_t side = 0; side < frame->totalMs.size(); ++side) {
    if (!std::isnan(report.totalMs(side))) frame->totalMs[side] = report.totalMs(side);
  }
  emit changed();
}

}  // namespace voxelscope
