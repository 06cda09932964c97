#pragma once

#include "core/sparse/backend.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope {

/// The GPU backends, available or not, and then the others.
const SparseBackends& sparseBackends();

}  // namespace voxelscope
