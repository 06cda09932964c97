#pragma once

#include "core/normals/report/report.hpp"

namespace voxelscope {

/// The likely cause of a poor result.
struct Advice {
  enum class Cause { CoarseFloats, Millimetres, RadiusBelowSpacing, ScanLines };

  Cause cause;
  std::string sentence;
  /// Those that should cure it.
  NormalsSettings settings;
};

/// Nothing if the result looks sound. It takes no longer for a large cloud.
std::optional<Advice> adviceOn(const Input& input, const NormalsResult& result);

}  // namespace voxelscope
