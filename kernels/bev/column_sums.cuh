#pragma once

#include "kernels/bev/device_table.hpp"
#include "kernels/runtime/launch.cuh"

#include <cuda_pipeline_primitives.h>

// lift-sum in two steps. A thread keeps four channels of a whole strip in registers, and sums them for each
// of the strip's groups. So a feature is loaded once for many depths, and not once for every sample. Each
// cell then adds up its few groups.
namespace voxelscope::gpu {

struct ColumnSums {
  /// A block's share. Eight columns of weights are one sector.
  static constexpr unsigned kColumns = 8;
  static constexpr unsigned kDepths = 16;
  static constexpr unsigned kMostQuads = 32;
  static constexpr unsigned kCells = 16;

  Strips strips;
  DeviceTable table;
  const float* weights;
  /// These have `quads` groups of four channels to a pixel, a group or a cell.
  const float4* features;
  /// See RowGroup::place. The cells come first, and become the channel-last map.
  float4* sums;
  std::uint32_t quads;
  /// If there is one, the map goes here instead, as [channels, cells].
  float* planes;
  unsigned depthsInBlock = kDepths;
};

/// By column, depth and row. The spare values move each column to other banks.
using StagedWeights = float[ColumnSums::kColumns][ColumnSums::kDepths * Strips::kRows + 4];

__device__ __forceinline__ void stageWeights(const ColumnSums& job, ColumnRuns::Place start,
                                             std::uint32_t firstDepth, std::uint32_t depths,
                                             StagedWeights& staged) {
  const FeatureShape shape = job.strips.shape;
  const unsigned column = threadIdx.x % ColumnSums::kColumns;
  const float* first =
      job.weights +
      ((start.camera * job.strips.depths + firstDepth) * shape.rows + start.row) * shape.columns +
      start.column + column;
  for (unsigned i = threadIdx.x / ColumnSums::kColumns; i < depths * Strips::kRows;
       i += blockDim.x / ColumnSums::kColumns) {
    const int row = i % Strips::kRows;
    if (start.row + row < shape.rows && start.column + static_cast<int>(column) < shape.columns)
      __pipeline_memcpy_async(&staged[column][i],
                              first + (i / Strips::kRows * shape.rows + row) * shape.columns, sizeof(float));
  }
  __pipeline_commit();
}

/// Rows outside the group are left out, and not given a weight of 0, which would spread a NaN.
__device__ __forceinline__ float4 sumRows(const float4 (&strip)[Strips::kRows], const float* weights,
                                          unsigned rows) {
  float4 sum{};
#pragma unroll
  for (int first = 0; first < Strips::kRows; first += 8) {
    if ((rows & 0xffU << first) == 0) continue;
    const float4 low = *reinterpret_cast<const float4*>(weights + first);
    const float4 high = *reinterpret_cast<const float4*>(weights + first + 4);
#pragma unroll
    for (int row = first; row < first + 8; ++row) {
      const float4 four = row < first + 4 ? low : high;
      const float w = row % 4 == 0 ? four.x : (row % 4 == 1 ? four.y : (row % 4 == 2 ? four.z : four.w));
      const float4 x = strip[row];
      if ((rows & 1U << row) != 0)
        sum = {fmaf(w, x.x, sum.x), fmaf(w, x.y, sum.y), fmaf(w, x.z, sum.z), fmaf(w, x.w, sum.w)};
    }
  }
  return sum;
}

static __global__ void __launch_bounds__(ColumnSums::kColumns* ColumnSums::kMostQuads)
    sumGroups(const ColumnSums job) {
  __shared__ alignas(16) StagedWeights staged;
  const FeatureShape shape = job.strips.shape;
  const unsigned across = (shape.columns + ColumnSums::kColumns - 1) / ColumnSums::kColumns;
  const std::uint32_t firstStrip =
      blockIdx.x / across * shape.columns + blockIdx.x % across * ColumnSums::kColumns;
  const ColumnRuns::Place start = job.strips.startOf(firstStrip);
  // Far lines have the most groups, so they start first.
  const std::uint32_t firstDepth = (gridDim.y - 1 - blockIdx.y) * job.depthsInBlock;
  const std::uint32_t depths = min(job.depthsInBlock, job.strips.depths - firstDepth);
  stageWeights(job, start, firstDepth, depths, staged);
  letNextKernelStart();

  // With few channels, several teams of threads share a strip's groups.
  const unsigned inBlock = min(job.quads, ColumnSums::kMostQuads);
  const unsigned teams = blockDim.x / (ColumnSums::kColumns * inBlock);
  const unsigned column = threadIdx.x / inBlock % ColumnSums::kColumns;
  const unsigned quad = blockIdx.z * ColumnSums::kMostQuads + threadIdx.x % inBlock;
  const bool active = start.column + static_cast<int>(column) < shape.columns && quad < job.quads;
  const std::uint32_t firstLine = (firstStrip + column) * job.strips.depths + firstDepth;
  std::uint32_t number =
      active ? job.table.firstGroups[firstLine] + threadIdx.x / (ColumnSums::kColumns * inBlock) : 0;
  const std::uint32_t end = active ? job.table.firstGroups[firstLine + depths] : 0;
  // The loop below could not wait so long for each of them.
  for (std::uint32_t ahead = number + threadIdx.x % inBlock * 2; ahead < end; ahead += 2 * inBlock)
    asm volatile("prefetch.global.L1 [%0];" ::"l"(job.table.groups + ahead));
  float4 strip[Strips::kRows];
  const float4* top =
      job.features + (std::size_t{ColumnRuns{shape}.numberOf(start, 1)} + column) * job.quads + quad;
#pragma unroll
  for (int row = 0; row < Strips::kRows; ++row)
    strip[row] =
        active && start.row + row < shape.rows ? __ldg(top + row * shape.columns * job.quads) : float4{};
  RowGroup next = job.table.groups[min(number, job.table.groupCount - 1)];
  __pipeline_wait_prior(0);
  __syncthreads();

#pragma unroll 1
  for (; number < end; number += teams) {
    const RowGroup group = next;
    next = job.table.groups[min(number + teams, end - 1)];
    job.sums[std::size_t{group.place} * job.quads + quad] =
        sumRows(strip, &staged[column][(group.line - firstLine) * Strips::kRows], group.rows);
  }
}

/// Adds every `step`-th of `count` sums, with several loads in flight.
__device__ __forceinline__ float4 addSums(const float4* first, std::uint32_t count, std::uint32_t step,
                                          std::uint32_t quads) {
  constexpr std::uint32_t kBatch = 4;
  float4 total{};
#pragma unroll 1
  for (std::uint32_t done = 0; done < count; done += kBatch * step) {
    float4 parts[kBatch];
#pragma unroll
    for (std::uint32_t i = 0; i < kBatch; ++i)
      parts[i] = done + i * step < count ? __ldcg(first + std::size_t{done + i * step} * quads) : float4{};
    for (const float4& part : parts)
      total = {total.x + part.x, total.y + part.y, total.z + part.z, total.w + part.w};
  }
  return total;
}

/// A block's sums, by channel. The spare column moves each channel to other banks.
using CellTile = float[4 * ColumnSums::kMostQuads][ColumnSums::kCells + 1];

__device__ __forceinline__ void storeHeavyCell(const ColumnSums& job, const CellTile& tile,
                                               std::uint32_t cell) {
  const unsigned inBlock = 4 * blockDim.x / ColumnSums::kCells;
  const unsigned channel = blockIdx.y * inBlock + threadIdx.x;
  if (threadIdx.x >= inBlock || channel >= job.strips.shape.channels) return;
  float total = 0;
  for (unsigned i = 0; i < ColumnSums::kCells; ++i) total += tile[threadIdx.x][i];
  (job.planes != nullptr ? job.planes[std::size_t{channel} * job.table.rows + cell]
                         : (&job.sums[std::size_t{cell} * job.quads].x)[channel]) = total;
}

__device__ __forceinline__ void storePlanes(const ColumnSums& job, const CellTile& tile,
                                            std::uint32_t firstCell) {
  const std::uint32_t cell = firstCell + threadIdx.x % ColumnSums::kCells;
  if (cell >= job.table.rows || job.table.starts[cell + 1] - job.table.starts[cell] > kMostLightGroups)
    return;
  const unsigned atOnce = blockDim.x / ColumnSums::kCells;
#pragma unroll
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned own = i * atOnce + threadIdx.x / ColumnSums::kCells;
    if (const unsigned channel = blockIdx.y * 4 * atOnce + own; channel < job.strips.shape.channels)
      job.planes[std::size_t{channel} * job.table.rows + cell] = tile[own][threadIdx.x % ColumnSums::kCells];
  }
}

// Other cards hold fewer than 2,048 threads on a multiprocessor.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr unsigned kResidentAdders = 4;
#else
inline constexpr unsigned kResidentAdders = 2;
#endif

/// The first blocks each take one heavy cell, next to a camera, and share out its groups. The others take
/// neighbouring cells, with a thread for four channels of each.
template <bool kToPlanes>
__global__ void __launch_bounds__(ColumnSums::kCells* ColumnSums::kMostQuads, kResidentAdders)
    addGroups(const ColumnSums job) {
  constexpr unsigned kCells = ColumnSums::kCells;
  __shared__ CellTile tile;
  const DeviceTable& table = job.table;
  const unsigned inBlock = blockDim.x / kCells;
  const unsigned own = threadIdx.x / inBlock;
  const unsigned quad = blockIdx.y * inBlock + threadIdx.x % inBlock;
  const bool heavy = blockIdx.x < table.heavyCount;
  const std::uint32_t firstCell =
      heavy ? table.heavyCells[blockIdx.x] : (blockIdx.x - table.heavyCount) * kCells;
  const std::uint32_t cell = firstCell + (heavy ? 0 : own);
  const bool active = cell < table.rows && quad < job.quads;
  const std::uint32_t start = active ? table.starts[cell] : 0;
  const std::uint32_t count = active ? table.starts[cell + 1] - start : 0;
  const bool adds = heavy ? active : count <= kMostLightGroups && count > (kToPlanes ? 0 : 1);
  float4 total{};
  if (adds) {
    waitForLastKernel();
    const unsigned skipped = heavy ? min(own, count) : 0;
    total =
        addSums(job.sums + std::size_t{count == 1 ? cell : table.rows + start + skipped} * job.quads + quad,
                count - skipped, heavy ? kCells : 1, job.quads);
  }
  if (!kToPlanes && !heavy) {
    if (active && (adds || count == 0)) job.sums[std::size_t{cell} * job.quads + quad] = total;
    return;
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) tile[threadIdx.x % inBlock * 4 + i][own] = (&total.x)[i];
  __syncthreads();
  if (heavy) {
    storeHeavyCell(job, tile, firstCell);
  } else {
    storePlanes(job, tile, firstCell);
  }
}

inline void launchColumnSums(ColumnSums job, cudaStream_t stream) {
  const FeatureShape shape = job.strips.shape;
  const unsigned inBlock = std::min(job.quads, ColumnSums::kMostQuads);

  const dim3 blocks(shape.cameras * job.strips.bands() * ((shape.columns - 1) / ColumnSums::kColumns + 1),
                    (job.strips.depths - 1) / ColumnSums::kDepths + 1,
                    (job.quads - 1) / ColumnSums::kMostQuads + 1);
  job.depthsInBlock = (job.strips.depths - 1) / blocks.y + 1;
  sumGroups<<<blocks, ColumnSums::kColumns * inBlock * std::max(16 / inBlock, 1U), 0, stream>>>(job);
  checkLaunch();
  (job.planes != nullptr
       ? launchEarly<addGroups<true>, ColumnSums>
       : launchEarly<addGroups<false>, ColumnSums>)(dim3(job.table.heavyCount +
                                                             (job.table.rows - 1) / ColumnSums::kCells + 1,
                                                         blocks.z),
                                                    ColumnSums::kCells * inBlock, stream, job);
}

}  // namespace voxelscope::gpu
