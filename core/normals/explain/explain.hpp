#pragma once

#include "core/base/task.hpp"
#include "core/normals/explain/explanation.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

/// The side whose differences are to be explained.
struct Suspect {
  /// "A" or "B".
  std::string letter;
  const NormalsResult& result;
  /// A file's rows, in their own order and with those that the result leaves out. It may be null.
  const Cloud* rows = nullptr;
};

/// Tests hypotheses by recomputing with one rule changed: first where the rows lie, then how their normals
/// were fitted at those very rows, then which way they face. So a cause of one kind hides none of another.
/// `trusted` must have been fitted to `cloud`. It is empty if the sides differ by rounding alone.
Explanations explainDifference(const Cloud& cloud, const NormalsResult& trusted, const Suspect& suspect,
                               const Task& task = {});

}  // namespace voxelscope
