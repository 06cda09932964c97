#pragma once

#include "core/timing/lap.hpp"
#include "kernels/runtime/profiler_range.hpp"
#include "kernels/runtime/resources.hpp"

#include <optional>

namespace voxelscope::gpu {

/// A stream, and the events that time the work on it. Events cost microseconds, so a pass records only those
/// it needs.
class Timeline {
public:
  enum class Detail { Nothing, Whole, Stages };

  cudaStream_t stream() const { return m_borrowed.value_or(m_stream.get()); }
  /// Works on a caller's stream, or with nothing on its own again.
  void borrow(std::optional<cudaStream_t> stream) { m_borrowed = stream; }
  bool timesStages() const { return m_detail == Detail::Stages; }

  void begin(Detail detail);
  /// A stage is timed from the end of the last one. Between these two it is an NVTX range as well.
  void beginStage(const char* name);
  void endStage() { endStage(m_stage); }
  /// For a stage that was not begun.
  void endStage(const char* name);
  /// Divides the last stage, for a kernel that timed its own parts. Only the parts' proportions count.
  void splitLastStage(std::vector<StageTime> parts);
  /// Waits for all work so far. The last call ends the timed span.
  void wait();
  /// Ends the timed span where the last wait did, whatever waits follow.
  void endSpan();

  /// Stages of one name are added together.
  Lap lap() const;

private:
  Stream m_stream;
  std::optional<cudaStream_t> m_borrowed;
  Detail m_detail = Detail::Nothing;
  bool m_ended = false;
  const char* m_stage = "";
  std::optional<ProfilerRange> m_range;
  Event m_start;
  Event m_end;
  std::vector<Event> m_stageEnds;
  std::vector<std::vector<StageTime>> m_stageParts;
};

/// Owns the memory for pushing everything else out of the L2 cache. Only timing needs one.
class CacheFlusher {
public:
  /// Throws OutOfMemory.
  CacheFlusher();

  void queueFlush(cudaStream_t stream) const;

private:
  Array<char> m_filler;
};

}  // namespace voxelscope::gpu
