#pragma once

#include "app/gui/normals/normals_state.hpp"

namespace voxelscope {

/// Runs sweeps of the open input, and keeps the last of each kind. A run that the user asks for meanwhile
/// goes first, and a sweep of settings then goes on where it was.
class Sweeper : public QObject {
  Q_OBJECT
public:
  explicit Sweeper(NormalsState& state);

  /// With side A's backend and method. Throws UsageError for a value that is out of range.
  void startSweep(std::vector<double> voxels, std::vector<double> reaches, Measure measure, bool everyMethod);
  void startScaling();

  const std::optional<Sweep>& sweep() const { return m_sweep; }
  const std::optional<Scaling>& scaling() const { return m_scaling; }
  /// A sweep of settings has tiles left, and has not been cancelled.
  bool sweeping() const { return m_sweeping; }

  /// The last sweep is of this input, backend and method, and is whole or on its way.
  bool isCurrent(Measure measure, bool everyMethod) const;

signals:
  void sweepChanged();
  void scalingChanged();

private:
  /// Side A, as a backend.
  NormalsBackend sweptBackend() const;
  void resume();
  void stop();
  void replace(std::optional<Sweep> sweep, std::optional<Scaling> scaling);

  NormalsState& m_state;
  /// Those of the drive that is open.
  FrameRange m_frames;
  std::optional<Sweep> m_sweep;
  std::optional<Scaling> m_scaling;
  /// Of the sweep that is on its way. A name in a study is never enough to run a program.
  std::optional<NormalsBackend> m_backend;
  bool m_sweeping = false;
};

}  // namespace voxelscope
