#pragma once

#include "core/cloud/survey.hpp"
#include "core/normals/orient/plan.hpp"

namespace voxelscope {

/// Which way is up. For earth-centred coordinates, which need not be stated, it is the local vertical.
struct Vertical {
  Vec3d up;
  bool earthCentred;
};
Vertical verticalOf(const Cloud& cloud, const CloudSurvey& survey);

/// Tells an object, a room and terrain apart, by looking through a coarse copy of the cloud. The plan has no
/// scans.
OrientationPlan planByShape(const Cloud& cloud, const CloudSurvey& survey, const Task& task);

}  // namespace voxelscope
