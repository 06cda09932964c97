#include "kernels/runtime/device.hpp"

namespace voxelscope::gpu {
namespace {

__global__ void probe() {}

}  // namespace

cudaError_t loadProbeKernel() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, probe);
}

}  // namespace voxelscope::gpu
