#pragma once

#include "core/bev/backend.hpp"
#include "core/timing/timings.hpp"

namespace voxelscope {

/// Many frames in a row.
struct Soak {
  /// From host input to host result, in order.
  std::vector<double> latenciesMs;
  /// After each frame: see BevRunner::memoryInUse.
  std::vector<std::size_t> memoryBytes;
};

/// What one backend made of one frame.
struct BevRun {
  std::string backend;
  /// CPU threads; 0 for a GPU backend.
  int threads = 0;
  BevMapPtr map = {};
  double firstCallMs = 0;
  std::size_t memoryBytes = 0;
  /// For each frame. A finished tensor has none.
  std::optional<Timings> timings = {};
  /// Once for a calibration, and in no other figure.
  std::optional<Statistics> tableMs = {};
  /// On a GPU: the pooling alone, channel-last.
  std::optional<Statistics> poolMs = {};
  std::optional<Soak> soak = {};
};

/// A backend bound to a frame: gives its map at once, and its timings when asked.
class BevSession {
public:
  /// Throws Declined if the backend cannot do it.
  BevSession(const BevBackend& backend, const BevJob& job, int threads, const Task& task = {});

  const BevRun& run() const { return m_run; }
  void time(const Repetition& repetition, const Task& task = {});
  /// A frame that a redraw overlapped is run again.
  void soak(std::size_t frames, const RedrawWatch* redraws, const Task& task = {});

private:
  std::unique_ptr<BevRunner> m_runner;
  bool m_hasTable = false;
  Traffic m_traffic;
  BevRun m_run;
};

}  // namespace voxelscope
