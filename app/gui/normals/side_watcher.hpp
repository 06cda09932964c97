#pragma once

#include "app/gui/normals/normals_state.hpp"

#include <QDateTime>
#include <QTimer>
#include <map>

namespace voxelscope {

/// Runs again when a side's file or program has changed, and has then stayed the same for a moment.
class SideWatcher : public QObject {
public:
  explicit SideWatcher(NormalsState& state);

private:
  /// Each file's size and time. The time of one that is missing is invalid.
  using Stamps = std::map<QString, std::pair<qint64, QDateTime>>;

  void followRequest();
  void look();

  NormalsState& m_state;
  Stamps m_answered;
  Stamps m_lastSeen;
  /// It polls, since a build may replace the folder too, and a network share tells nobody.
  QTimer m_timer;
};

}  // namespace voxelscope
