#include "kernels/sparse/outer_products.cuh"
#include "kernels/sparse/parameter_gradients.hpp"
#include "kernels/sparse/tf32.cuh"

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

namespace voxelscope::gpu {
namespace {

struct HasInput {
  const std::int32_t* book;

  __device__ bool operator()(std::uint32_t entry) const { return book[entry] != kNoRow; }
};

/// A thread a pair, and one more for the end. Each notes the start of the taps that begin at it.
__global__ void fillPairs(const std::int32_t* book, const std::uint32_t* entries, std::uint32_t count,
                          std::uint32_t outputs, std::uint32_t taps, int2* pairs, std::uint32_t* starts) {
  const std::uint32_t i = threadIndex();
  if (i > count) return;
  if (i < count) pairs[i] = {book[entries[i]], static_cast<int>(entries[i] % outputs)};
  const std::uint32_t own = i < count ? entries[i] / outputs : taps;
  for (std::uint32_t tap = i > 0 ? entries[i - 1] / outputs + 1 : 0; tap <= own; ++tap) starts[tap] = i;
}

/// Few, large blocks leave few parts to add up afterwards.
constexpr unsigned kAdders = 32;
constexpr unsigned kSummingBlock = kAdders * kWarp;

struct WeightShape {
  unsigned outChannels, inChannels, outLength, inLength;
};

struct RunSums {
  PairRuns runs;
  const float* parts;
  WeightShape shape;
  float* weights;
};

/// A block takes 32 weights of one tap, and its warps share out that tap's runs.
__global__ void addRuns(const RunSums job) {
  const auto& [runs, parts, shape, weights] = job;
  __shared__ float shares[kLaunchBlock / kWarp][kWarp];
  const int tap = static_cast<int>(blockIdx.y);
  unsigned before = 0;
  for (int earlier = laneIndex(); earlier < tap; earlier += kWarp) before += runs.countIn(earlier);
  before = warpSum(before);
  const unsigned own = blockIdx.x * kWarp + laneIndex();
  const std::size_t stride = std::size_t{shape.outLength} * shape.inLength;
  const unsigned count = runs.countIn(tap);
  const unsigned warps = blockDim.x / kWarp;
  waitForLastKernel();
  float sum = 0;
#pragma unroll 8
  for (unsigned run = threadIdx.x / kWarp; run < count; run += warps)
    sum += __ldcg(parts + (before + run) * stride + own);
  shares[threadIdx.x / kWarp][laneIndex()] = sum;
  __syncthreads();
  const unsigned to = own / shape.inLength;
  const unsigned from = own % shape.inLength;
  if (threadIdx.x >= kWarp || to >= shape.outChannels || from >= shape.inChannels) return;
  for (unsigned warp = 1; warp < warps; ++warp) sum += shares[warp][laneIndex()];
  weights[(std::size_t{to} * runs.taps + tap) * shape.inChannels + from] = sum;
}

/// A block takes `width` columns of every so many rows, and writes `parts` as [blocks, 2, length].
template <class T>
__global__ void __launch_bounds__(kSummingBlock)
    sumColumns(RowsOf<const T> dy, ParameterGradientSums::Norm<T> norm, unsigned width, float* parts) {
  constexpr int kValues = Piece<T>::kValues;
  __shared__ float shares[kAdders][2][64];
  const unsigned rowsAtOnce = kSummingBlock * kValues / width;
  const unsigned column = blockIdx.y * width + threadIdx.x * kValues % width;
  float scale[kValues]{}, mean[kValues]{}, sums[2][kValues]{};
#pragma unroll
  for (int i = 0; i < kValues; ++i) {
    if (norm.table != nullptr)
      scale[i] = norm.table[column + i], mean[i] = norm.table[2 * dy.length + column + i];
  }
  for (std::size_t row = blockIdx.x * rowsAtOnce + threadIdx.x * kValues / width; row < dy.count;
       row += gridDim.x * rowsAtOnce) {
    const std::size_t place = row * dy.length + column;
    Piece<T> given = *reinterpret_cast<const Piece<T>*>(dy.values + place);
    const Piece<T> x =
        norm.table != nullptr ? *reinterpret_cast<const Piece<T>*>(norm.x + place) : Piece<T>{};
#pragma unroll
    for (int i = 0; i < kValues; ++i) {
      const float value = given.values[i];
      sums[0][i] = fmaf(value, static_cast<float>(x.values[i]) - mean[i], sums[0][i]);
      sums[1][i] += value;
      given.values[i] = value * scale[i];
    }
    if (norm.table != nullptr) *reinterpret_cast<Piece<T>*>(norm.dx + place) = given;
  }
#pragma unroll
  for (unsigned apart = kWarp / 2; apart >= 2; apart /= 2) {
#pragma unroll
    for (int i = 0; i < 2 * kValues && apart * kValues >= width; ++i)
      sums[i / kValues][i % kValues] += __shfl_down_sync(kAllLanes, sums[i / kValues][i % kValues], apart);
  }
#pragma unroll
  for (int i = 0; i < 2 * kValues && laneIndex() * kValues < width; ++i)
    shares[threadIdx.x / kWarp][i / kValues][laneIndex() * kValues + i % kValues] =
        sums[i / kValues][i % kValues];
  __syncthreads();
  if (threadIdx.x >= 2 * width) return;
  const unsigned which = threadIdx.x / width;
  const unsigned own = blockIdx.y * width + threadIdx.x % width;
  float sum = 0;
#pragma unroll
  for (unsigned warp = 0; warp < kAdders; ++warp) sum += shares[warp][which][threadIdx.x % width];
  if (which == 0 && norm.table != nullptr) sum *= norm.table[3 * dy.length + own];
  parts[(blockIdx.x * 2 + which) * dy.length + own] = sum;
}

/// A warp a value.
__global__ void addBlocks(const float* parts, unsigned blocks, unsigned values, float* sums) {
  const unsigned value = threadIndex() / kWarp;
  float sum = 0;
#pragma unroll 8
  for (unsigned block = laneIndex(); block < blocks; block += kWarp) sum += parts[block * values + value];
  for (unsigned apart = kWarp / 2; apart > 0; apart /= 2) sum += __shfl_down_sync(kAllLanes, sum, apart);
  if (laneIndex() == 0) sums[value] = sum;
}

unsigned processors() {
  static const unsigned count = deviceAttribute(cudaDevAttrMultiProcessorCount);
  return count;
}

template <class T, int kOut>
auto outerKernelFor(unsigned inLength) {
  return inLength == 16 ? outerProducts<T, kOut, 16>
                        : (inLength == 32 ? outerProducts<T, kOut, 32> : outerProducts<T, kOut, 64>);
}

}  // namespace

void ParameterGradientSums::listPairs(const std::int32_t* book, std::uint32_t outputs, int taps,
                                      PairList& list, Timeline& timeline) {
  const std::size_t entries = std::size_t{outputs} * taps;
  if (entries > INT32_MAX) throw Declined("a rule book has too many entries for its backward pass");
  const cudaStream_t stream = timeline.stream();
  m_entries.reserve(entries);
  *m_count.reserve(1) = 0;
  if (entries > 0)
    withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
      return cub::DeviceSelect::If(storage, bytes, thrust::counting_iterator<std::uint32_t>(0),
                                   m_entries.data(), m_count.data(), static_cast<int>(entries),
                                   HasInput{book}, stream);
    });
  timeline.wait();
  list.count = *m_count.data();
  launch(fillPairs, list.count + 1, stream, book, m_entries.data(), list.count, outputs,
         static_cast<std::uint32_t>(taps), list.pairs.reserve(list.count), list.starts.reserve(taps + 1));
}

template <class T>
const float* ParameterGradientSums::ofWeights(const PairList& list, const SparseStep& step, const T* x,
                                              const T* dy, cudaStream_t stream) {
  constexpr unsigned kShortestRun = 128;
  const auto narrow = [](std::size_t count) { return static_cast<unsigned>(count); };
  const WeightShape shape{narrow(step.outChannels), narrow(step.inChannels),
                          narrow(gpuRowLength(step.outChannels)), narrow(gpuRowLength(step.inChannels))};
  const unsigned taps = step.window.taps();
  const auto kernel = shape.outLength == 16 ? outerKernelFor<T, 16>(shape.inLength)
                                            : (shape.outLength == 32 ? outerKernelFor<T, 32>(shape.inLength)
                                                                     : outerKernelFor<T, 64>(shape.inLength));
  dim3 blocks(1, (shape.inLength + 63) / 64, (shape.outLength + 63) / 64);
  // As many runs as the card holds at once. Each tap may add one that is not full.
  const unsigned values = shape.outLength * shape.inLength;
  const bool narrowLayer = std::min(shape.outLength, shape.inLength) == 16;
  const unsigned room = (narrowLayer ? 6 : 3) * processors() / (blocks.y * blocks.z);
  const unsigned full = std::max(room, 2 * taps) - taps;
  const PairRuns runs{list.pairs.data(), list.starts.data(), step.window.taps(),
                      std::max(kShortestRun, list.count / full + 1)};
  blocks.x = list.count / runs.length + taps;
  float* parts = m_parts.reserve(std::size_t{blocks.x} * shape.outLength * shape.inLength);
  kernel<<<blocks, kOuterWarps * kWarp, 0, stream>>>(runs, x, shape.inLength, dy, shape.outLength, parts);
  checkLaunch();
  launchEarly<addRuns>(dim3(values / kWarp, taps), values <= 32 * 32 ? kLaunchBlock : 2 * kWarp, stream,
                       RunSums{runs, parts, shape, m_weights.reserve(step.weights->values.size())});
  return m_weights.data();
}

template <class T>
std::array<const float*, 2> ParameterGradientSums::ofColumns(const T* dy, std::uint32_t rows,
                                                             std::uint32_t length, Norm<T> norm,
                                                             cudaStream_t stream) {
  const unsigned width = std::min(length, 64U);
  const unsigned rowsAtOnce = kSummingBlock * Piece<T>::kValues / width;
  const dim3 blocks(std::min(rows / rowsAtOnce + 1, std::max(1U, processors() / (length / width))),
                    length / width);
  float* parts = m_columnParts.reserve(std::size_t{blocks.x} * 2 * length);
  sumColumns<T><<<blocks, kSummingBlock, 0, stream>>>({dy, rows, length, length}, norm, width, parts);
  addBlocks<<<2 * length * kWarp / kLaunchBlock, kLaunchBlock, 0, stream>>>(parts, blocks.x, 2 * length,
                                                                            m_columns.reserve(2 * length));
  checkLaunch();
  return {m_columns.data(), m_columns.data() + length};
}

std::size_t ParameterGradientSums::memoryBytes() const {
  return m_entries.bytes() + m_storage.bytes() + m_parts.bytes() + m_weights.bytes() + m_columnParts.bytes() +
         m_columns.bytes();
}

template const float* ParameterGradientSums::ofWeights(const PairList&, const SparseStep&, const float*,
                                                       const float*, cudaStream_t);
template const float* ParameterGradientSums::ofWeights(const PairList&, const SparseStep&, const __half*,
                                                       const __half*, cudaStream_t);
template std::array<const float*, 2> ParameterGradientSums::ofColumns(const float*, std::uint32_t,
                                                                      std::uint32_t, Norm<float>,
                                                                      cudaStream_t);
template std::array<const float*, 2> ParameterGradientSums::ofColumns(const Tf32*, std::uint32_t,
                                                                      std::uint32_t, Norm<Tf32>,
                                                                      cudaStream_t);
template std::array<const float*, 2> ParameterGradientSums::ofColumns(const __half*, std::uint32_t,
                                                                      std::uint32_t, Norm<__half>,
                                                                      cudaStream_t);

}  // namespace voxelscope::gpu
