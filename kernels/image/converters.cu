// A ladder of kernels for one job, from the textbook's to one that is bound by memory alone.

#include "kernels/image/pixels.cuh"

namespace voxelscope::gpu {
namespace {

/// A uchar3 is aligned to one byte, so each is read and written a byte at a time.
__global__ void convertPixel(DeviceImage image) {
  if (threadIndex() >= image.input.pixels()) return;
  uchar3 pixel = *reinterpret_cast<const uchar3*>(image.in + offsetOf(threadIndex(), image.input));
  if (image.op != ImageOp::Gray) pixel = {pixel.z, pixel.y, pixel.x};
  std::uint8_t* out = image.out + offsetOf(threadIndex(), image.output);
  if (image.op == ImageOp::Swap) {
    *reinterpret_cast<uchar3*>(out) = pixel;
  } else {
    *out = greyOf(pixel.x, pixel.y, pixel.z);
  }
}

/// In whole words.
__device__ __forceinline__ std::uint8_t* planeOf(const DeviceImage& image, int channel) {
  return image.scratch + (image.input.pixels() + 3) / 4 * 4 * channel;
}

__global__ void splitPlanes(DeviceImage image) {
  if (threadIndex() >= image.input.pixels()) return;
  for (int channel = 0; channel < 3; ++channel)
    planeOf(image, channel)[threadIndex()] = image.in[std::size_t{3} * threadIndex() + channel];
}

/// Four pixels a thread. A swap only has to read the planes in another order.
__global__ void convertPlanes(DeviceImage image) {
  if (std::size_t{4} * threadIndex() >= image.input.pixels()) return;
  const auto read = [&](int channel) {
    return reinterpret_cast<const uchar4*>(
        planeOf(image, image.op == ImageOp::Gray ? channel : 2 - channel))[threadIndex()];
  };
  const uchar4 r = read(0);
  const uchar4 g = read(1);
  const uchar4 b = read(2);
  auto* out = reinterpret_cast<uchar4*>(image.out) + std::size_t{threadIndex()} * image.output.channels;
  if (image.op == ImageOp::Swap) {
    out[0] = {r.x, g.x, b.x, r.y};
    out[1] = {g.y, b.y, r.z, g.z};
    out[2] = {b.z, r.w, g.w, b.w};
  } else {
    *out = {greyOf(r.x, g.x, b.x), greyOf(r.y, g.y, b.y), greyOf(r.z, g.z, b.z), greyOf(r.w, g.w, b.w)};
  }
}

void launchPlanes(const DeviceImage& image, unsigned blockSize, cudaStream_t stream) {
  launchFor<convertPlanes>((image.input.pixels() + 3) / 4, image, blockSize, stream);
}

/// Sixteen pixels are three 16-byte vectors. A warp loads its 96 vectors in order, so that every load uses
/// whole sectors, and shared memory deals each thread its three.
template <ImageOp kOp>
__global__ void convertWide(DeviceImage image) {
  extern __shared__ uint4 shared[];
  const std::size_t first = threadIndex() - laneIndex();
  if (16 * first >= image.input.pixels()) return;
  uint4* dealt = shared + 3 * (threadIdx.x - laneIndex());
  const uint4* in = reinterpret_cast<const uint4*>(image.in) + 3 * first;
#pragma unroll
  for (int i = 0; i < 3; ++i) dealt[i * kWarp + laneIndex()] = __ldcs(in + i * kWarp + laneIndex());
  __syncwarp();
  auto& own = reinterpret_cast<Packed<3>*>(dealt)[laneIndex()];
  Packed<3> pixels = own;
  auto* out = reinterpret_cast<uint4*>(image.out);
  if constexpr (kOp == ImageOp::Swap) {
    Packed<3> swapped{};
#pragma unroll
    for (int i = 0; i < 48; ++i) swapped.set(i, pixels.get(i + 2 - 2 * (i % 3)));
    own = swapped;
    __syncwarp();
#pragma unroll
    for (int i = 0; i < 3; ++i) out[3 * first + i * kWarp + laneIndex()] = dealt[i * kWarp + laneIndex()];
  } else {
    constexpr int kRed = kOp == ImageOp::Gray ? 0 : 2;
    Packed<1> grey{};
#pragma unroll
    for (int i = 0; i < 16; ++i)
      grey.set(i, greyOf(pixels.get(3 * i + kRed), pixels.get(3 * i + 1), pixels.get(3 * i + 2 - kRed)));
    out[threadIndex()] = grey.vectors[0];
  }
}

void launchWide(const DeviceImage& image, unsigned blockSize, cudaStream_t stream) {
  const std::size_t threads = (image.input.pixels() + 15) / 16;
  const std::size_t shared = blockSize * sizeof(Packed<3>);
  switch (image.op) {
    case ImageOp::Gray:
      return launchFor<convertWide<ImageOp::Gray>>(threads, image, blockSize, stream, shared);
    case ImageOp::Swap:
      return launchFor<convertWide<ImageOp::Swap>>(threads, image, blockSize, stream, shared);
    default: return launchFor<convertWide<ImageOp::Fused>>(threads, image, blockSize, stream, shared);
  }
}

}  // namespace

Converter basicConverter() {
  return {"a thread a pixel", {{"convert", launchForPixels<convertPixel>}}};
}

Converter planarConverter() {
  return {"planar", {{"to planes", launchForPixels<splitPlanes>}, {"convert", launchPlanes}}, 1, true};
}

Converter wideConverter() {
  return {"16-byte loads", {{"convert", launchWide}}, 1};
}

}  // namespace voxelscope::gpu
