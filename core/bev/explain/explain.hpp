#pragma once

#include "core/bev/job.hpp"
#include "core/report/mismatch_cause.hpp"

namespace voxelscope {

/// A framework works in float32, so a sample on a border may fall into the next cell. This finds the cells
/// that are off and have such a sample.
void excuseBorders(BevDifference& difference, const BevJob& job);

/// Tests hypotheses by pooling again with one rule after another changed, and by turning and shifting the
/// map, until `ours` becomes `theirs`. `job` made ours from `opened`; it is null if ours is a file too.
MismatchCauses explainMaps(const BevMap& ours, const BevMap& theirs, const BevJob* job, const RigPtr& opened,
                           const Task& task);

}  // namespace voxelscope
