#pragma once

#include "app/gui/normals/normals_session.hpp"

#include <QTimer>

namespace voxelscope {

/// Steps through a folder of sweeps, and notes each frame's times. It plays as fast as both sides answer, up
/// to ten frames a second, and stops at the end.
class SequencePlayer : public QObject {
  Q_OBJECT
public:
  explicit SequencePlayer(NormalsSession& session);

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

  NormalsSession& m_session;
  std::optional<Sequence> m_sequence;
  /// The sides and the machine that its times are of.
  std::string m_conditions;
  bool m_playing = false;
  QTimer m_pace;
};

}  // namespace voxelscope
