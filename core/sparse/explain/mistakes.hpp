#pragma once

#include "core/sparse/request.hpp"

namespace voxelscope {

/// A way in which another implementation may get a layer wrong.
struct Mistake {
  std::string key;
  /// It follows "with".
  std::string phrase;
  /// Returns whether it applies to the step, and has changed it.
  std::function<bool(SparseStep&)> make;
};

/// The likeliest first.
const std::vector<Mistake>& usualMistakes();

/// Throws Error if the request's layer cannot have its mistake.
void plantMistake(SparseJob& job, const SparseRequest& request);

}  // namespace voxelscope
