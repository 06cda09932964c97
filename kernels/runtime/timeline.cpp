#include "kernels/runtime/timeline.hpp"

#include "kernels/runtime/device.hpp"

#include <algorithm>

namespace voxelscope::gpu {

void Timeline::begin(Detail detail) {
  m_detail = detail;
  m_ended = false;
  m_stageParts.clear();
  if (detail != Detail::Nothing) m_start.record(stream());
}

void Timeline::beginStage(const char* name) {
  m_stage = name;
  m_range.emplace(name);
}

void Timeline::endStage(const char* name) {
  m_range.reset();
  if (!timesStages()) return;
  if (m_stageEnds.size() == m_stageParts.size()) m_stageEnds.emplace_back();
  m_stageEnds[m_stageParts.size()].record(stream());
  m_stageParts.push_back({{name, 1}});
}

void Timeline::splitLastStage(std::vector<StageTime> parts) {
  m_stageParts.back() = std::move(parts);
}

void Timeline::endSpan() {
  m_ended = true;
}

void Timeline::wait() {
  if (m_detail == Detail::Whole && !m_ended) m_end.record(stream());
  CUDA_CALL(cudaStreamSynchronize(stream()));
}

Lap Timeline::lap() const {
  Lap lap;
  if (m_detail == Detail::Whole) lap.ms = m_end.msSince(m_start);
  for (std::size_t i = 0; i < m_stageParts.size(); ++i) {
    const double ms = m_stageEnds[i].msSince(i == 0 ? m_start : m_stageEnds[i - 1]);
    lap.ms += ms;
    double whole = 0;
    for (const StageTime& part : m_stageParts[i]) whole += part.ms;
    for (const StageTime& part : m_stageParts[i]) {
      auto stage = std::find_if(lap.stages.begin(), lap.stages.end(),
                                [&](const StageTime& s) { return s.name == part.name; });
      if (stage == lap.stages.end()) stage = lap.stages.insert(stage, {part.name, 0});
      stage->ms += ms * part.ms / whole;
      const double start = endMs(lap.trace);
      lap.trace.push_back(
          {"stream 1", part.name, kindOfStage(part.name), 0, start, start + ms * part.ms / whole});
    }
  }
  return lap;
}

CacheFlusher::CacheFlusher() {
  m_filler.reserve(2 * static_cast<std::size_t>(deviceAttribute(cudaDevAttrL2CacheSize)));
}

void CacheFlusher::queueFlush(cudaStream_t stream) const {
  CUDA_CALL(cudaMemsetAsync(m_filler.data(), 0, m_filler.bytes(), stream));
}

}  // namespace voxelscope::gpu
