#pragma once

#include "core/base/task.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

/// The parts of a result within which neighbouring normals are on the same side of their surface.
struct Patches {
  /// For each voxel, the voxel that stands for its patch.
  std::vector<std::uint32_t> roots;
  /// For each voxel, whether its patch faces the other way from the larger ones that it meets.
  std::vector<bool> opposed;
};

Patches findPatches(const NormalsResult& result, const Task& task = {});

/// Turns over the patch that is nearest to each place, one after another.
NormalsResultPtr withPatchesFlipped(const NormalsResult& result, std::span<const Vec3d> places,
                                    const Task& task = {});

}  // namespace voxelscope
