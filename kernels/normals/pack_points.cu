#include "kernels/normals/pipeline.hpp"
#include "kernels/runtime/launch.cuh"

namespace voxelscope::gpu {
namespace {

__global__ void pack(const float* xyz, std::uint32_t count, std::size_t stride, Vec3f* packed) {
  if (threadIndex() >= count) return;
  const float* point = xyz + threadIndex() * stride;
  packed[threadIndex()] = {point[0], point[1], point[2]};
}

}  // namespace

void packPoints(const float* xyz, std::size_t count, std::size_t strideBytes, Vec3f* packed,
                cudaStream_t stream) {
  launch(pack, count, stream, xyz, static_cast<std::uint32_t>(count), strideBytes / sizeof(float), packed);
}

}  // namespace voxelscope::gpu
