#pragma once

#include "kernels/image/converter.hpp"
#include "kernels/runtime/launch.cuh"

// What the image kernels share.
namespace voxelscope::gpu {

template <auto kKernel>
void launchFor(std::size_t threads, const DeviceImage& image, unsigned blockSize, cudaStream_t stream,
               std::size_t sharedBytes = 0) {
  kKernel<<<static_cast<unsigned>((threads + blockSize - 1) / blockSize), blockSize, sharedBytes, stream>>>(
      image);
  checkLaunch();
}

template <auto kKernel>
void launchForPixels(const DeviceImage& image, unsigned blockSize, cudaStream_t stream) {
  launchFor<kKernel>(image.input.pixels(), image, blockSize, stream);
}

__device__ __forceinline__ std::size_t offsetOf(std::uint32_t pixel, const PixelLayout& layout) {
  return pixel / layout.width * layout.step + pixel % layout.width * layout.channels;
}

__device__ __forceinline__ unsigned greyAt(const std::uint8_t* pixel) {
  return greyOf(pixel[0], pixel[1], pixel[2]);
}

/// greyOf() of a word's three low bytes, in two instructions that each multiply and add two of them.
__device__ __forceinline__ unsigned greyOfWord(unsigned pixel) {
  return __dp2a_hi(3735U, pixel, __dp2a_lo(19235U << 16 | 9798U, pixel, 16384U)) >> 15;
}

/// Bytes that stay in registers, as long as every index is known when compiling.
template <int kVectors>
struct Packed {
  uint4 vectors[kVectors];

  __device__ unsigned& wordOf(int i) {
    uint4& vector = vectors[i / 16];
    return i / 8 % 2 == 0 ? (i / 4 % 2 == 0 ? vector.x : vector.y) : (i / 4 % 2 == 0 ? vector.z : vector.w);
  }
  __device__ unsigned get(int i) { return wordOf(i) >> i % 4 * 8 & 255U; }
  __device__ void set(int i, unsigned byte) { wordOf(i) |= byte << i % 4 * 8; }
  __device__ unsigned greyOfPixel(int pixel) {
    return greyOfWord(__funnelshift_r(wordOf(3 * pixel), wordOf(3 * pixel + 2), 3 * pixel % 4 * 8));
  }
};

}  // namespace voxelscope::gpu
