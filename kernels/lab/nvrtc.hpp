#pragma once

#include "core/lab/check.hpp"

namespace voxelscope::gpu {

/// NVRTC is large, so it is loaded when first needed. This is empty if it can be.
std::string whyNoNvrtc();

struct KernelImage {
  /// Machine code, or PTX for a card that is newer than NVRTC.
  std::string code;
  std::string symbol;
};

/// `architecture` is 90 for sm_90. It needs no GPU. Throws CompileFailure.
KernelImage compileWithNvrtc(const Exercise& exercise, const std::string& source, KernelRole role,
                             int architecture);

}  // namespace voxelscope::gpu
