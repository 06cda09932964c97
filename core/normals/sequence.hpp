#pragma once

#include "core/normals/report/report.hpp"
#include "core/report/sequence_report.hpp"

namespace voxelscope {

struct NormalsSequenceRequest {
  /// It is asked once, of the first frame that has points.
  std::function<NormalsSettings(const Input& first)> settingsFor;
  PointFilter filter = {};
  std::pmr::memory_resource* memory = std::pmr::new_delete_resource();
  int threads = 1;
  Repetition repetition = {};
};

/// One estimator takes the frames in turn. Where the drive has poses, each frame is also held against the one
/// before it.
SequenceReport runNormalsSequence(Machine machine, const Drive& drive, const NormalsBackend& backend,
                                  const NormalsSequenceRequest& request);

}  // namespace voxelscope
