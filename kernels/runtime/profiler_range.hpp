#pragma once

#include <nvtx3/nvToolsExt.h>

namespace voxelscope::gpu {

/// Names the work that is queued while it lasts, for Nsight.
class ProfilerRange {
public:
  explicit ProfilerRange(const char* name) : m_id(nvtxRangeStartA(name)) {}
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange() { nvtxRangeEnd(m_id); }

private:
  nvtxRangeId_t m_id;
};

}  // namespace voxelscope::gpu
