#pragma once

#include "app/gui/normals/normals_state.hpp"

#include <QTimer>

namespace voxelscope {

/// Steps through a folder of sweeps, and notes each frame's times. It plays as fast as both sides answer and
/// the panes draw, and stops at the end.
class SequencePlayer : public QObject {
  Q_OBJECT
public:
  /// `drawing` says whether the panes are still at work on the last frame.
  SequencePlayer(NormalsState& state, std::function<bool()> drawing);

  void showFrame(std::size_t frame);
  void setPlaying(bool playing);

  const std::optional<Sequence>& sequence() const { return m_sequence; }
  bool playing() const { return m_playing; }

signals:
  void changed();

private:
  void goTo(std::size_t frame);
  void advance();
  void followInput();
  void noteTimes();

  NormalsState& m_state;
  std::optional<Sequence> m_sequence;
  /// The sides and the machine that its times are of.
  std::string m_conditions;
  bool m_playing = false;
  std::function<bool()> m_drawing;
  QTimer m_waitForPanes;
};

}  // namespace voxelscope
