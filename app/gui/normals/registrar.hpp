#pragma once

#include "app/gui/normals/normals_state.hpp"
#include "core/normals/motion/registration.hpp"

namespace voxelscope {

/// Registers the input to a target with side A's backend and settings. While it is watched, it does so again
/// whenever those or the frame change.
class Registrar : public QObject {
  Q_OBJECT
public:
  explicit Registrar(NormalsState& state);

  /// The target is a file, or if empty the frame before.
  void start(std::string target, const IcpOptions& options);
  void setWatched(bool watched);

  const std::string& target() const { return m_target; }
  /// Null until there is one.
  const std::shared_ptr<const RegistrationReport>& report() const { return m_report; }
  bool isCurrent() const;
  /// It is about to run, or running.
  bool due() const { return m_following && m_watched && !isCurrent(); }

signals:
  void changed();

private:
  void stop();
  void resume();

  NormalsState& m_state;
  std::string m_target;
  IcpOptions m_options;
  bool m_following = false;
  bool m_watched = false;
  bool m_overtaken = false;
  std::shared_ptr<const RegistrationReport> m_report;
  /// For the job's thread alone.
  std::shared_ptr<NeighbourFrame> m_neighbour;
};

}  // namespace voxelscope
