#include "app/gui/sequence/sequence_player.hpp"

#include "core/io/drive/drive.hpp"

namespace voxelscope {

SequencePlayer::SequencePlayer(StateSignals& state, FrameHost& host, JobQueue& answers,
                               std::function<bool()> drawing)
    : m_state(state), m_host(host), m_answers(answers), m_drawing(std::move(drawing)) {
  m_waitForPanes.setSingleShot(true);
  m_waitForPanes.setInterval(2);
  connect(&m_waitForPanes, &QTimer::timeout, this, &SequencePlayer::advance);
  connect(&answers, &JobQueue::busyChanged, this, &SequencePlayer::followAnswers);
  connect(&answers, &JobQueue::failed, this, &SequencePlayer::stop);
  connect(&state, &StateSignals::cancelled, this, &SequencePlayer::stop);
  connect(&state, &StateSignals::inputChanged, this, &SequencePlayer::followInput);
  connect(&state, &StateSignals::stateChanged, this, &SequencePlayer::noteFigures);
  connect(&state, &StateSignals::framesOpened, this, [this](const DrivePtr& drive) {
    take(drive && drive->size() > 1 ? std::optional(Sequence::of(*drive)) : std::nullopt, drive);
  });
  connect(&state, &StateSignals::sequenceRestored, this, [this](const std::optional<Sequence>& sequence) {
    const FrameHost::Note note = m_host.frameNote().value_or(FrameHost::Note());
    std::tie(m_conditions, m_labels) = std::pair(note.conditions, note.labels);
    take(sequence, nullptr);
  });
}

void SequencePlayer::take(std::optional<Sequence> sequence, DrivePtr drive) {
  m_sequence = std::move(sequence);
  m_drive = std::move(drive);
  m_wanted = m_sequence ? m_sequence->current : 0;
  m_fetched.reset();
  stop();
}

std::vector<std::string> SequencePlayer::files() const {
  if (!m_sequence) return {};
  return m_drive ? m_drive->files() : filesBehind(m_sequence->inputs, m_sequence->import, m_host.frameKind());
}

void SequencePlayer::stop() {
  // A frame that was given up on is no longer wanted; one that failed keeps its place on the timeline.
  if (m_sequence && m_sequence->frames[m_wanted].refusal.empty()) m_wanted = m_sequence->current;
  m_playing = m_awaited = m_readsAhead = false;
  m_reading.cancel();
  emit changed();
}

void SequencePlayer::showFrame(std::size_t frame) {
  if (!m_sequence || frame >= m_sequence->frames.size()) return;
  emit m_state.cancelled();
  goTo(frame);
}

void SequencePlayer::setPlaying(bool playing) {
  if (!playing || !m_sequence) {
    // The frame that is being answered still comes.
    m_playing = false;
    return emit changed();
  }
  emit m_state.cancelled();
  m_playing = true;
  // The frame on show is played too, so that a drive is measured whole and in one way.
  const bool failed = !m_sequence->frames[m_wanted].refusal.empty();
  goTo(m_wanted + 1 == m_sequence->frames.size() ? 0 : m_wanted + (failed ? 1 : 0));
}

void SequencePlayer::goTo(std::size_t frame) {
  m_wanted = frame;
  m_awaited = true;
  m_answers.cancel();
  if (m_fetched && m_fetched->frame == frame) return showFetched();
  if (!m_reading.busy() || m_fetching != frame) fetch(frame);
  emit changed();
}

void SequencePlayer::fetch(std::size_t frame) {
  const Sequence& sequence = m_sequence.value();
  m_fetched.reset();
  m_fetching = frame;
  m_reading.submit([this, frame, known = m_drive, read = m_host.frameReader(), kind = m_host.frameKind(),
                    number = sequence.numberOf(frame), name = sequence.frames[frame].name,
                    inputs = m_drive ? std::vector<std::string>() : sequence.inputs,
                    import = sequence.import](const Job& job) {
    const Task quiet{job.task.stop, {}};
    DrivePtr drive = known;
    Fetched fetched{frame, {}, {}};
    fetched.refusal = refusalOf([&] {
      if (!drive) drive = std::make_shared<const Drive>(inputs, import, kind, quiet);
      if (drive->nameOf(number) != name)
        throw Error(name + ": its folder has changed since the study was saved; open the folder again");
      fetched.show = read(*drive, number, quiet);
    });
    job.deliver([this, drive, fetched] {
      m_drive = drive;
      m_fetched = fetched;
      m_reading.cancel();
      if (m_awaited && m_wanted == fetched.frame) showFetched();
    });
  });
}

void SequencePlayer::showFetched() {
  const Fetched fetched = std::exchange(m_fetched, std::nullopt).value();
  m_awaited = false;
  m_sequence.value().frames[fetched.frame].refusal = fetched.refusal;
  if (!fetched.refusal.empty()) {
    stop();
    return emit failed(QString::fromStdString(fetched.refusal));
  }
  fetched.show(m_playing);
  m_readsAhead = true;
  emit changed();
}

void SequencePlayer::followAnswers() {
  if (!m_answers.busy()) return m_waitForPanes.start();
  // The new request may change how a frame is read, and must not wait for one.
  if (m_awaited) return;
  m_reading.cancel();
  m_fetched.reset();
}

void SequencePlayer::advance() {
  if (!m_sequence || m_awaited || m_answers.busy()) return;
  // An edit may have overtaken the wanted frame.
  const std::size_t next = m_sequence->current == m_wanted ? m_wanted + 1 : m_wanted;
  if (next == m_sequence->frames.size()) return stop();
  if (std::exchange(m_readsAhead, false)) fetch(next);
  if (!m_playing && next == m_wanted) return stop();
  if (!m_playing) return;
  if (m_drawing()) return m_waitForPanes.start();
  goTo(next);
}

/// A run recalled from the history may be of another frame, or of another input altogether.
void SequencePlayer::followInput() {
  if (!m_sequence) return;
  const std::vector<Sequence::Frame>& frames = m_sequence->frames;
  const std::string name = m_host.frameName();
  if (frames[m_sequence->current].name == name && m_awaited) return;
  if (frames[m_wanted].name != name)
    m_wanted = std::ranges::find(frames, name, &Sequence::Frame::name) - frames.begin();
  if (m_wanted == frames.size()) return take(std::nullopt, nullptr);
  m_sequence->current = m_wanted;
  emit changed();
}

void SequencePlayer::noteFigures() {
  const std::optional<FrameHost::Note> note = m_sequence ? m_host.frameNote() : std::nullopt;
  if (!m_sequence || !note || m_sequence->frames[m_sequence->current].name != m_host.frameName()) return;
  // Figures from other settings, or from another machine, do not belong on one plot.
  if (std::exchange(m_conditions, note->conditions) != note->conditions) m_sequence->forgetMeasurements();
  m_labels = note->labels;
  m_sequence->note(m_sequence->current, note->values);
  for (std::size_t side = 0; side < note->totalMs.size(); ++side) {
    if (!std::isnan(note->totalMs[side]))
      m_sequence->frames[m_sequence->current].totalMs[side] = note->totalMs[side];
  }
  emit changed();
}

}  // namespace voxelscope
