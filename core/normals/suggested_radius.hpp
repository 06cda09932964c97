#pragma once

#include "core/cloud/survey.hpp"

namespace voxelscope {

/// The radius at which noise and gaps cost about as much as blur does. It is 0 if the spacing is unknown.
double radiusForNoise(const Cloud& cloud, const CloudSurvey& survey);

}  // namespace voxelscope
