#include "core/base/parameter.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

namespace voxelscope {

void Parameter::validate(double value) const {
  if (value >= min && value <= max) return;
  throw UsageError(fmt::format("{} ({}) must be between {} and {} {}, not {}", lowerCase(label), flag,
                               formatNumber(min), formatNumber(max), unit, value));
}

}  // namespace voxelscope
