#pragma once

#include "core/report/sequence_report.hpp"
#include "core/sparse/report/report.hpp"

namespace voxelscope {

/// What is plotted and tabled of each frame of a drive: its voxels, and each layer's active sites. It is
/// empty until side A has answered.
FrameValues frameValuesOf(const SparseReport& report);

/// For a sequence that ended with this frame. Unless `sharesRange`, each frame had a range of its own.
FrameWorker::Facts sequenceFacts(const SparseReport& last, bool sharesRange);

}  // namespace voxelscope
