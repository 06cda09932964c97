#pragma once

#include "core/base/portable.hpp"

namespace voxelscope::gpu {

/// A float32 that is rounded to the ten bits of mantissa that tensor cores read. They would cut the rest off,
/// which shrinks every layer's values a little.
struct Tf32 {
  float value;

  Tf32() = default;
  VOXELSCOPE_SHARED Tf32(float exact)
      : value(std::isfinite(exact) ? floatFromBits((floatBits(exact) + 0x1000) & ~0x1fff) : exact) {}
  VOXELSCOPE_SHARED operator float() const { return value; }
};

}  // namespace voxelscope::gpu
