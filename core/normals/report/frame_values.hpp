#pragma once

#include "core/normals/report/report.hpp"
#include "core/report/sequence.hpp"

// What is plotted and tabled of each frame of a drive.
namespace voxelscope {

FrameValues frameValuesOf(const Cloud& cloud, const NormalsResult& result);
FrameValues::value_type stabilityValue(double meanDegrees);

/// Of side A, and its mean angle to B. It is empty until A has answered.
FrameValues frameValuesOf(const NormalsReport& report);

}  // namespace voxelscope
