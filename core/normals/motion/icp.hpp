#pragma once

#include "core/base/task.hpp"
#include "core/geometry/pose.hpp"
#include "core/normals/motion/constraints.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

struct IcpOptions {
  Pose start = {};
  /// How far apart the pairs may be at first. With 0 it is a tenth of the target's size.
  double reach = 0;

  friend bool operator==(const IcpOptions&, const IcpOptions&) = default;
};

struct Registration {
  /// From the source's coordinates to the target's.
  Pose transform;
  bool converged = false;
  int iterations = 0;
  /// How far apart the pairs could be, in the first iteration and in the last.
  double firstReach = 0;
  double lastReach = 0;
  std::vector<LooseMotion> unconstrained = {};
};

/// Point-to-plane ICP between the centroids that have a stable normal, with the kernel of Geman and McClure.
/// Its reach halves from stage to stage, down to three voxels. The answer is the same for any number of
/// threads.
Registration registerVoxels(const NormalsResult& source, const NormalsResult& target,
                            const IcpOptions& options = {}, const Task& task = {});

/// How the source lies on the target, once it is moved.
struct Residuals {
  /// From each of its voxels to the plane of the target's nearest. It is NaN if none is within reach.
  std::vector<float> distances;
  /// Of those that are, with no weights; and their share.
  double rmse = NAN;
  double paired = 0;
};

Residuals residualsOf(const NormalsResult& source, const NormalsResult& target, const Pose& pose,
                      double reach, const Task& task = {});

}  // namespace voxelscope
