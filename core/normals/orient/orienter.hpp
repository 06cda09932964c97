#pragma once

#include "core/base/task.hpp"
#include "core/normals/orient/sight.hpp"

#include <span>
#include <vector>

namespace voxelscope {

/// One for each voxel: positive if its normal should stay, and negative if it should flip. From 1 up, or from
/// -1 down, it is settled.
using Leanings = std::vector<float>;

/// The two steps of orienting that take long. The CPU's and a GPU's give the same bits.
class Orienter {
public:
  virtual ~Orienter() = default;

  /// The voxels must stay as they are until the steps are done. At least one has a normal.
  virtual void take(std::span<const Voxel> voxels) = 0;
  /// By what each voxel sees on either side of it along these directions: the open, or how much free space.
  virtual Leanings leaningsBySight(const SightRule& rule, std::span<const Vec3f> directions,
                                   const Task& task) = 0;
  /// Settles the leanings that are open, so that neighbours agree. `spacing` is the distance between those.
  virtual void makeConsistent(Leanings& leanings, float spacing, const Task& task) = 0;
};

std::unique_ptr<Orienter> makeHostOrienter();

}  // namespace voxelscope
