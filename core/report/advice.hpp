#pragma once

#include "core/report/report.hpp"

namespace voxelscope {

/// The likely cause of a poor result.
struct Advice {
  enum class Cause { Degrees, CoarseFloats, Millimetres, RadiusBelowSpacing, ScanLines };

  Cause cause;
  /// Empty where the cloud's own warnings say it.
  std::string sentence;
  /// Those that should cure it, where any would. Degrees are cured by opening the input with `fromDegrees`.
  std::optional<NormalsSettings> settings = {};
};

/// Nothing if the result looks sound. It takes no longer for a large cloud.
std::optional<Advice> adviceOn(const Input& input, const NormalsResult& result);

}  // namespace voxelscope
