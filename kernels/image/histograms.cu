// The grey image's histogram, three ways. They differ in how many threads queue for one counter.

#include "kernels/image/pixels.cuh"

namespace voxelscope::gpu {
namespace {

__device__ __forceinline__ unsigned* binsOf(const DeviceImage& image) {
  return reinterpret_cast<unsigned*>(image.out);
}

void clearBins(const DeviceImage& image, cudaStream_t stream) {
  CUDA_CALL(cudaMemsetAsync(image.out, 0, image.output.bytes(), stream));
}

template <auto kKernel>
void launchCounting(const DeviceImage& image, unsigned blockSize, cudaStream_t stream) {
  clearBins(image, stream);
  launchForPixels<kKernel>(image, blockSize, stream);
}

/// Every thread of the GPU adds to the same 256 words.
__global__ void countPlainly(DeviceImage image) {
  if (threadIndex() >= image.input.pixels()) return;
  atomicAdd(&binsOf(image)[greyAt(image.in + offsetOf(threadIndex(), image.input))], 1);
}

/// A block counts in shared memory, and then adds what it found to the bins.
__global__ void countInBlocks(DeviceImage image) {
  __shared__ unsigned counts[kGreyLevels];
  for (unsigned level = threadIdx.x; level < kGreyLevels; level += blockDim.x) counts[level] = 0;
  __syncthreads();
  if (threadIndex() < image.input.pixels())
    atomicAdd(&counts[greyAt(image.in + offsetOf(threadIndex(), image.input))], 1);
  __syncthreads();
  for (unsigned level = threadIdx.x; level < kGreyLevels; level += blockDim.x) {
    if (counts[level] > 0) atomicAdd(&binsOf(image)[level], counts[level]);
  }
}

/// The same with 128 pixels a thread, in 16-byte loads, so that clearing and adding up cost little. Each byte
/// is read once, so __ldcs lets the cache drop it first.
__global__ void __launch_bounds__(1024) countWide(DeviceImage image) {
  __shared__ unsigned counts[kGreyLevels];
  for (unsigned level = threadIdx.x; level < kGreyLevels; level += blockDim.x) counts[level] = 0;
  __syncthreads();
  const std::size_t pixels = image.input.pixels();
#pragma unroll 2
  for (int step = 0; step < kTunedHistogramSteps; ++step) {
    const std::size_t group =
        (std::size_t{blockIdx.x} * kTunedHistogramSteps + step) * blockDim.x + threadIdx.x;
    if (16 * group + 16 > pixels) {
      for (std::size_t i = 16 * group; i < pixels; ++i) atomicAdd(&counts[greyAt(image.in + 3 * i)], 1);
      break;
    }
    Packed<3> own;
#pragma unroll
    for (int n = 0; n < 3; ++n)
      own.vectors[n] = __ldcs(reinterpret_cast<const uint4*>(image.in) + 3 * group + n);
#pragma unroll
    for (int i = 0; i < 16; ++i) atomicAdd(&counts[own.greyOfPixel(i)], 1);
  }
  __syncthreads();
  for (unsigned level = threadIdx.x; level < kGreyLevels; level += blockDim.x) {
    if (counts[level] > 0) atomicAdd(&binsOf(image)[level], counts[level]);
  }
}

void launchWide(const DeviceImage& image, unsigned blockSize, cudaStream_t stream) {
  constexpr std::size_t kPixels = 16 * kTunedHistogramSteps;
  clearBins(image, stream);
  launchFor<countWide>((image.input.pixels() + kPixels - 1) / kPixels, image, blockSize, stream);
}

}  // namespace

Converter basicHistogram() {
  return {"atomics in global memory", {{"count", launchCounting<countPlainly>}}};
}

Converter sharedHistogram() {
  return {"atomics in shared memory", {{"count", launchCounting<countInBlocks>}}};
}

Converter tunedHistogram() {
  return {"16-byte loads", {{"count", launchWide}}, 1};
}

}  // namespace voxelscope::gpu
