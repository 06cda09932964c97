#pragma once

#include "app/gui/shell/request_state.hpp"

#include <QTimer>

namespace voxelscope {

/// Steps through a folder or a recording, and notes each frame's figures. It plays as fast as both sides
/// answer and the panes draw, and stops at the end. The next frame is read while the panes draw, and never
/// while anything is timed.
class SequencePlayer : public QObject {
  Q_OBJECT
public:
  /// `drawing` says whether the panes are still at work on the last frame.
  SequencePlayer(StateSignals& state, FrameHost& host, JobQueue& answers, std::function<bool()> drawing);

  /// These count the sequence's frames, which may be only some of the drive's.
  void showFrame(std::size_t frame);
  /// The frame that was asked for last. It differs from the sequence's current one while it loads, or if it
  /// could not.
  std::size_t wanted() const { return m_wanted; }
  void setPlaying(bool playing);

  const std::optional<Sequence>& sequence() const { return m_sequence; }
  /// Of sides A and B, as they were measured.
  const std::array<std::string, 2>& labels() const { return m_labels; }
  bool playing() const { return m_playing; }
  /// It is playing, or the wanted frame is being read.
  bool working() const { return m_playing || m_awaited; }
  /// All that it may read.
  std::vector<std::string> files() const;

signals:
  void changed();
  void failed(const QString& reason);

private:
  /// A frame that has been read, or why it could not be.
  struct Fetched {
    std::size_t frame;
    FrameHost::Show show;
    std::string refusal;
  };

  void take(std::optional<Sequence> sequence, std::shared_ptr<const Drive> drive);
  void stop();
  void goTo(std::size_t frame);
  void fetch(std::size_t frame);
  void showFetched();
  void followAnswers();
  void advance();
  void followInput();
  void noteFigures();

  StateSignals& m_state;
  FrameHost& m_host;
  JobQueue& m_answers;
  std::function<bool()> m_drawing;
  std::optional<Sequence> m_sequence;
  /// A study's drive is opened only once another frame is wanted.
  std::shared_ptr<const Drive> m_drive;
  std::string m_conditions;
  std::array<std::string, 2> m_labels;
  std::size_t m_wanted = 0;
  bool m_playing = false;
  bool m_awaited = false;
  /// Only someone who has just moved on is likely to want the next frame too.
  bool m_readsAhead = false;
  std::size_t m_fetching = 0;
  std::optional<Fetched> m_fetched;
  QTimer m_waitForPanes;
  JobQueue m_reading{JobQueue::Kind::Timed};
};

}  // namespace voxelscope
