#pragma once

#include "core/bev/alignment/sightings.hpp"

namespace voxelscope {

/// Of kNudgeParameters, the first are turns and the rest shifts.
inline constexpr std::size_t kTurnAxes = 3;

Nudge movedAlong(Nudge nudge, std::size_t axis, double by);
double partOf(Nudge nudge, std::size_t axis);

/// The nearest peak of the score that turning alone reaches.
Nudge climbTurns(const Sightings& sightings, const Nudge& start);

/// The highest peak within about 3 degrees and 0.3 m of `now`, over all six axes.
Nudge findPeak(const Sightings& sightings, const Nudge& now, const Task& task);

}  // namespace voxelscope
