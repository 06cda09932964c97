#pragma once

#include "core/bev/explain/turning.hpp"
#include "core/bev/job.hpp"
#include "core/report/mismatch_cause.hpp"

namespace voxelscope {

/// How the other side might have been made.
struct Guess {
  BevSettings settings;
  /// In cells. What lands in the grid lies so much farther along x and y.
  Vec3d shift{};
  /// Empty, or for each camera the one whose features it was given.
  std::vector<std::size_t> order = {};
  Turn turn = {};
  Likeness likeness = {};
};

/// Each with one of its rules changed.
std::vector<Guess> withOtherRule(const Guess& guess, const Rig& opened);
/// With no crop, or with one that a framework takes of such images.
std::vector<Guess> withOtherView(const Guess& guess, const BevJob& job);

/// For each way in which it differs from our settings, a phrase that follows "With".
MismatchCauses changesOf(const Guess& guess, const BevSettings& ours, const Rig& rig);

}  // namespace voxelscope
