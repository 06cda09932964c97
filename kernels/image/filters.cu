// Blur and Sobel, three ways: the definition, a tile in shared memory, and strips in registers.
// A block is a warp wide, and as many rows high as its size gives.

#include "kernels/image/pixels.cuh"

namespace voxelscope::gpu {
namespace {

/// Blocks are numbered along x alone, since a grid has at most 65,535 along y.
struct Tiling {
  DeviceImage image;
  unsigned blocksInRow;

  __device__ int left() const { return blockIdx.x % blocksInRow * kWarp; }
  __device__ int top() const { return blockIdx.x / blocksInRow * blockDim.y; }
  __device__ int column() const { return left() + threadIdx.x; }
  __device__ int row() const { return top() + threadIdx.y; }
  __device__ const std::uint8_t* rowIn(int y) const {
    return image.in + reflected(y, image.input.height) * image.input.step;
  }
  __device__ std::uint8_t* outAt(int x, int y) const {
    return image.out + y * image.output.step + x * image.output.channels;
  }
};

template <auto kKernel>
void launchTiles(std::size_t columns, std::size_t rows, const DeviceImage& image, unsigned blockSize,
                 cudaStream_t stream, std::size_t sharedBytes = 0) {
  const dim3 block(kWarp, blockSize / kWarp);
  const auto blocksInRow = static_cast<unsigned>((columns + block.x - 1) / block.x);
  const auto blocks = static_cast<unsigned>(blocksInRow * ((rows + block.y - 1) / block.y));
  kKernel<<<blocks, block, sharedBytes, stream>>>(Tiling{image, blocksInRow});
  checkLaunch();
}

/// Each thread loads its whole square, so a 5 x 5 blur loads every pixel 25 times.
__global__ void filterPlainly(const __grid_constant__ Tiling tiling) {
  const DeviceImage& image = tiling.image;
  const int x = tiling.column();
  const int y = tiling.row();
  if (x >= image.input.width || y >= image.input.height) return;
  filterPixel(image.op, image.taps, image.in, image.input, x, y, tiling.outAt(x, y));
}

void launchPlainly(const DeviceImage& image, unsigned blockSize, cudaStream_t stream) {
  launchTiles<filterPlainly>(image.input.width, image.input.height, image, blockSize, stream);
}

/// The block loads its pixels and their halo once. The weights are separable, so it then sums along the rows
/// and down the columns: 2 K taps a pixel in place of K x K.
template <ImageOp kOp>
__global__ void filterTile(const __grid_constant__ Tiling tiling) {
  extern __shared__ uint2 rowSums[];
  const Taps& taps = tiling.image.taps;
  const int columns = kWarp + taps.count - 1;
  const int rows = blockDim.y + taps.count - 1;
  auto* tile = reinterpret_cast<unsigned*>(rowSums + rows * kWarp);

  for (int row = threadIdx.y; row < rows; row += blockDim.y) {
    const std::uint8_t* in = tiling.rowIn(tiling.top() + row - taps.radius());
    for (int column = threadIdx.x; column < columns; column += kWarp) {
      const std::uint8_t* pixel =
          in + 3 * reflected(tiling.left() + column - taps.radius(), tiling.image.input.width);
      tile[row * columns + column] =
          kOp == ImageOp::Sobel ? greyAt(pixel) : pixel[0] | pixel[1] << 8 | pixel[2] << 16;
    }
    __syncwarp();
    // A blur keeps red and blue in the halves of one word, and green in the other.
    uint2 sum{};
    for (int tap = 0; tap < taps.count; ++tap) {
      const unsigned pixel = tile[row * columns + threadIdx.x + tap];
      sum.x += kOp == ImageOp::Sobel ? taps.derive[tap] * pixel : taps.smooth[tap] * (pixel & 0xff00ff);
      sum.y += taps.smooth[tap] * (kOp == ImageOp::Sobel ? pixel : pixel >> 8 & 255);
    }
    rowSums[row * kWarp + threadIdx.x] = sum;
  }
  __syncthreads();

  if (tiling.column() >= tiling.image.input.width || tiling.row() >= tiling.image.input.height) return;
  uint3 total{};
  for (int tap = 0; tap < taps.count; ++tap) {
    const uint2 sum = rowSums[(threadIdx.y + tap) * kWarp + threadIdx.x];
    total.x += taps.smooth[tap] * (kOp == ImageOp::Sobel ? sum.x : sum.x & 0xffff);
    total.y += (kOp == ImageOp::Sobel ? taps.derive[tap] : taps.smooth[tap]) * sum.y;
    total.z += taps.smooth[tap] * (sum.x >> 16);
  }
  std::uint8_t* out = tiling.outAt(tiling.column(), tiling.row());
  if constexpr (kOp == ImageOp::Sobel) {
    *out = edgeStrength(static_cast<int>(total.x), static_cast<int>(total.y));
  } else {
    *reinterpret_cast<uchar3*>(out) = {taps.blurred(total.x), taps.blurred(total.y), taps.blurred(total.z)};
  }
}

void launchTile(const DeviceImage& image, unsigned blockSize, cudaStream_t stream) {
  const std::size_t halo = image.taps.count - 1;
  const std::size_t bytes =
      (blockSize / kWarp + halo) * (kWarp * sizeof(uint2) + (kWarp + halo) * sizeof(unsigned));
  const auto launch = image.op == ImageOp::Blur ? launchTiles<filterTile<ImageOp::Blur>>
                                                : launchTiles<filterTile<ImageOp::Sobel>>;
  launch(image.input.width, image.input.height, image, blockSize, stream, bytes);
}

/// 1 2 1, or 1 4 6 4 1. `at(i)` is the value under tap i.
template <int kTaps, class At>
__device__ __forceinline__ unsigned binomial(const At& at) {
  if constexpr (kTaps == 3) {
    return at(0) + at(2) + 2 * at(1);
  } else {
    return at(0) + at(4) + 4 * (at(1) + at(3)) + 6 * at(2);
  }
}

/// Bytes i and i + 2 of the words, each in a half of its own.
__device__ __forceinline__ unsigned bytePair(const unsigned (&words)[8], int i) {
  return __funnelshift_r(words[i / 4], words[(i + 2) / 4], i % 4 * 8) & 0xff00ff;
}

/// A thread takes 16 bytes of each of several rows, whichever channels they are: a byte's neighbours are 3
/// bytes apart. The sums fit in 16 bits, so each addition serves two bytes. It keeps the last rows' sums in
/// registers. Beyond the ends of a row it reads what happens to lie there, and filterEdges() mends those
/// pixels.
template <int kTaps>
__global__ void __launch_bounds__(1024) blurStrips(const __grid_constant__ Tiling tiling) {
  const int offset = 16 * tiling.column();
  const int top = kTunedRows * tiling.row();
  if (offset >= tiling.image.input.rowBytes() || top >= tiling.image.input.height) return;
  unsigned sums[kTaps][8];
#pragma unroll
  for (int i = 0; i < kTunedRows + kTaps - 1; ++i) {
    const std::uint8_t* in = tiling.rowIn(top + i - kTaps / 2) + offset;
    const uint2 before = __ldg(reinterpret_cast<const uint2*>(offset > 0 ? in - 8 : in));
    const uint4 own = __ldg(reinterpret_cast<const uint4*>(in));
    const uint2 after = __ldg(reinterpret_cast<const uint2*>(in + 16));
    const unsigned words[8] = {before.x, before.y, own.x, own.y, own.z, own.w, after.x, after.y};
    unsigned totals[8];
#pragma unroll
    for (int pair = 0; pair < 8; ++pair) {
      const int first = 8 + pair / 2 * 4 + pair % 2 - 3 * (kTaps / 2);
      sums[i % kTaps][pair] = binomial<kTaps>([&](int tap) { return bytePair(words, first + 3 * tap); });
      if (i < kTaps - 1) continue;
      // Scaled to 256ths and rounded, each result is the high byte of its half.
      const unsigned total = binomial<kTaps>([&](int tap) { return sums[(i + 1 + tap) % kTaps][pair]; });
      totals[pair] = total * (kTaps == 3 ? 16 : 1) + 0x800080;
    }
    const int y = top + i - (kTaps - 1);
    if (i < kTaps - 1 || y >= tiling.image.input.height) continue;
    const auto word = [&](int n) { return __byte_perm(totals[2 * n], totals[2 * n + 1], 0x7351); };
    *reinterpret_cast<uint4*>(tiling.outAt(0, y) + offset) = {word(0), word(1), word(2), word(3)};
  }
}

/// The same for a 3 x 3 Sobel, with 16 pixels of each row. A column's last three greys share a word.
__global__ void __launch_bounds__(1024) sobelStrips(const __grid_constant__ Tiling tiling) {
  const int left = 16 * tiling.column();
  const int top = kTunedRows * tiling.row();
  if (left >= tiling.image.input.width || top >= tiling.image.input.height) return;
  unsigned earlier[18]{};
#pragma unroll
  for (int i = 0; i < kTunedRows + 2; ++i) {
    const std::uint8_t* in = tiling.rowIn(top + i - 1) + 3 * left;
    Packed<3> pixels;
#pragma unroll
    for (int n = 0; n < 3; ++n) pixels.vectors[n] = __ldg(reinterpret_cast<const uint4*>(in) + n);
    const unsigned before = __ldg(reinterpret_cast<const unsigned*>(left > 0 ? in - 4 : in)) >> 8;
    const unsigned after = __ldg(reinterpret_cast<const unsigned*>(in + 48));
    int smoothed[18];
    int derived[18];
#pragma unroll
    for (int x = 0; x < 18; ++x) {
      const unsigned grey =
          x == 0 ? greyOfWord(before) : (x == 17 ? greyOfWord(after) : pixels.greyOfPixel(x - 1));
      earlier[x] = earlier[x] << 8 | grey;
      smoothed[x] = __dp4a(earlier[x], 0x010201U, 0U);
      derived[x] = static_cast<int>(grey - (earlier[x] >> 16 & 255));
    }
    const int y = top + i - 2;
    if (i < 2 || y >= tiling.image.input.height) continue;
    Packed<1> edges{};
#pragma unroll
    for (int x = 0; x < 16; ++x)
      edges.set(
          x, edgeStrength(smoothed[x + 2] - smoothed[x], derived[x] + 2 * derived[x + 1] + derived[x + 2]));
    *reinterpret_cast<uint4*>(tiling.outAt(left, y)) = edges.vectors[0];
  }
}

void launchStrips(const DeviceImage& image, unsigned blockSize, cudaStream_t stream) {
  const auto blur = image.taps.count == 3 ? launchTiles<blurStrips<3>> : launchTiles<blurStrips<5>>;
  const auto launch = image.op == ImageOp::Blur ? blur : launchTiles<sobelStrips>;
  launch((image.output.rowBytes() + 15) / 16, (image.input.height + kTunedRows - 1) / kTunedRows, image,
         blockSize, stream, 0);
}

/// The few pixels at each end of a row, by the definition.
__global__ void filterEdges(const __grid_constant__ DeviceImage image) {
  const int radius = image.taps.radius();
  const int y = threadIndex() / (2 * radius);
  const int place = threadIndex() % (2 * radius);
  const int x = place < radius ? place : image.input.width - 2 * radius + place;
  if (y >= image.input.height || x >= image.input.width || (place >= radius && x < radius)) return;
  filterPixel(image.op, image.taps, image.in, image.input, x, y,
              image.out + y * image.output.step + x * image.output.channels);
}

void launchEdges(const DeviceImage& image, unsigned, cudaStream_t stream) {
  launchFor<filterEdges>(std::size_t{2} * image.taps.radius() * image.input.height, image, 2 * kWarp, stream);
}

}  // namespace

Converter basicFilter() {
  return {"a thread a pixel", {{"filter", launchPlainly}}};
}

Converter sharedFilter() {
  return {"a tile in shared memory", {{"filter", launchTile}}};
}

Converter tunedFilter() {
  return {"strips in registers", {{"filter", launchStrips}, {"edges", launchEdges}}, sizeof(uint4)};
}

}  // namespace voxelscope::gpu
