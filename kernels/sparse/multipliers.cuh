#pragma once

#include "kernels/runtime/launch.cuh"
#include "kernels/sparse/tf32.cuh"

#include <boost/preprocessor/arithmetic/inc.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <cuda_fp16.h>

// Three ways to multiply one step's slices in shared memory: of the features, a row for each site, and of the
// weights, a row for each output channel. A warp sums 16 sites, unless it shares 32.
namespace voxelscope::gpu {

/// 128 bytes of a row. Each row has its pieces in another order, so that a column of them lies in all banks.
/// It is the layout that warpgroup products call a 128-byte swizzle.
struct SliceRow {
  static constexpr unsigned kPieces = 8;

  uint4 pieces[kPieces];
};

template <class Row>
__device__ __forceinline__ auto& pieceOf(Row* slice, unsigned row, unsigned piece) {
  return slice[row].pieces[piece ^ row % 8];
}

__device__ __forceinline__ unsigned firstRowOfWarp() {
  return threadIdx.x / kWarp * 16;
}

/// In float32 on the ordinary cores. A lane has every fourth row, and every eighth column. With two parts,
/// two warps share their 32 rows and take the pieces in turn, and so load less from shared memory for each
/// product.
template <int kColumns, int kParts>
struct PlainMultiplier {
  static constexpr int kRows = 4 * kParts;

  float sums[kParts * kColumns / 2]{};

  // Shared memory is twice as fast where each pair of lanes reads one address, so lane bits alternate.
  static __device__ unsigned rowOf(int i) {
    return threadIdx.x / (kParts * kWarp) * 4 * kRows + i % kRows * 4 +
           (laneIndex() / 16 * 2 + laneIndex() % 2);
  }
  static __device__ unsigned columnOf(int i) { return i / kRows * 8 + laneIndex() / 2 % 8; }

  __device__ __forceinline__ void add(const SliceRow* features, const SliceRow* weights) {
#pragma unroll 4
    for (unsigned first = 0; first < SliceRow::kPieces; first += kParts) {
      const unsigned piece = first + threadIdx.x / kWarp % kParts;
      float4 x[kRows];
#pragma unroll
      for (int row = 0; row < kRows; ++row)
        x[row] = reinterpret_cast<const float4&>(pieceOf(features + row / 2 * 8, rowOf(row % 2), piece));
#pragma unroll
      for (int column = 0; column < kColumns / 8; ++column) {
        const float4 w = reinterpret_cast<const float4&>(pieceOf(weights + column * 8, columnOf(0), piece));
#pragma unroll
        for (int row = 0; row < kRows; ++row) {
          float& sum = sums[column * kRows + row];
          sum = fmaf(x[row].w, w.w, fmaf(x[row].z, w.z, fmaf(x[row].y, w.y, fmaf(x[row].x, w.x, sum))));
        }
      }
    }
  }

  template <int kPending>
  __device__ void await() {}
};

/// Where tensor cores leave their sums: in every tile of 16 x 8, a lane has two columns of two rows.
template <int kColumns>
struct TensorSums {
  float sums[kColumns / 2]{};

  static __device__ unsigned rowOf(int i) { return firstRowOfWarp() + i / 2 % 2 * 8 + laneIndex() / 4; }
  static __device__ unsigned columnOf(int i) { return i / 4 * 8 + laneIndex() % 4 * 2 + i % 2; }
};

/// On the tensor cores of any card, a warp at a time and through registers.
template <class T, int kColumns>
struct WarpMultiplier : TensorSums<kColumns> {
  __device__ __forceinline__ void add(const SliceRow* features, const SliceRow* weights) {
    const unsigned lane = laneIndex();
#pragma unroll
    for (unsigned piece = 0; piece < SliceRow::kPieces; piece += 2) {
      const uint4 x = loadTiles(pieceOf(features, firstRowOfWarp() + lane % 16, piece + lane / 16));
#pragma unroll
      for (int column = 0; column < kColumns; column += 16) {
        const uint4 w = loadTiles(pieceOf(weights + column, lane / 16 * 8 + lane % 8, piece + lane / 8 % 2));
        multiplyTile(&this->sums[column / 2], x, w.x, w.y);
        multiplyTile(&this->sums[column / 2 + 4], x, w.z, w.w);
      }
    }
  }

  template <int kPending>
  __device__ void await() {}

private:
  /// Each lane names one row of four tiles, which are 8 rows of 16 bytes.
  static __device__ __forceinline__ uint4 loadTiles(const uint4& row) {
    uint4 tiles;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(tiles.x), "=r"(tiles.y), "=r"(tiles.z), "=r"(tiles.w)
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(&row)))
                 : "memory");
    return tiles;
  }

  static __device__ __forceinline__ void multiplyTile(float* sums, uint4 x, unsigned w0, unsigned w1) {
#if __CUDA_ARCH__ >= 800
#define VOXELSCOPE_MMA(shape, type)                                \
  asm("mma.sync.aligned." shape ".row.col.f32." type "." type      \
      ".f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) \
      : "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w), "r"(w0), "r"(w1))
    if constexpr (std::is_same_v<T, Tf32>) {
      VOXELSCOPE_MMA("m16n8k8", "tf32");
    } else {
      VOXELSCOPE_MMA("m16n8k16", "f16");
    }
#undef VOXELSCOPE_MMA
#else
#pragma unroll
    for (int half = 0; half < 2; ++half)
      asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
          : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
          : "r"(half == 0 ? x.x : x.z), "r"(half == 0 ? x.y : x.w), "r"(half == 0 ? w0 : w1));
#endif
  }
};

/// On Hopper, four warps multiply together, straight from shared memory, and go on without waiting.
template <class T, int kColumns>
struct WarpgroupMultiplier : TensorSums<kColumns> {
  __device__ __forceinline__ void add(const SliceRow* features, const SliceRow* weights) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (unsigned piece = 0; piece < SliceRow::kPieces; piece += 2)
      multiply(descriptorOf(features + threadIdx.x / 128 * 64) + piece, descriptorOf(weights) + piece);
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  }

  /// Until at most so many steps are still being multiplied.
  template <int kPending>
  __device__ __forceinline__ void await() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
    // The compiler must not read the sums any sooner.
#pragma unroll
    for (int i = 0; i < (kPending == 0 ? kColumns / 2 : 0); ++i)
      asm volatile("" : "+f"(this->sums[i])::"memory");
  }

private:
  /// The address, the distance between groups of eight rows, and the swizzle, all in pieces.
  static __device__ __forceinline__ std::uint64_t descriptorOf(const SliceRow* slice) {
    return (__cvta_generic_to_shared(slice) & 0x3ffff) / 16 | 1ULL << 16 | 64ULL << 32 | 1ULL << 62;
  }

  __device__ __forceinline__ void multiply(std::uint64_t features, std::uint64_t weights) {
// The instruction names each of its sums' registers.
#define VOXELSCOPE_NAME(z, n, unused) BOOST_PP_IF(n, ",%", "%") #n
#define VOXELSCOPE_SUM(z, n, unused) "+f"(this->sums[n])
#define VOXELSCOPE_WGMMA(columns, count, types, layout)                                              \
  asm volatile("wgmma.mma_async.sync.aligned.m64n" #columns types " {" BOOST_PP_REPEAT(              \
      count, VOXELSCOPE_NAME, ) "}, %" #count                                                        \
                                ", %" BOOST_PP_STRINGIZE(BOOST_PP_INC(count)) ", 1, 1, 1" layout ";" \
                                                         : BOOST_PP_ENUM(count, VOXELSCOPE_SUM, )    \
                                                         : "l"(features), "l"(weights))
#define VOXELSCOPE_FOR_WIDTH(columns, count)                      \
  if constexpr (kColumns == columns && std::is_same_v<T, Tf32>)   \
    VOXELSCOPE_WGMMA(columns, count, "k8.f32.tf32.tf32", "");     \
  if constexpr (kColumns == columns && std::is_same_v<T, __half>) \
  VOXELSCOPE_WGMMA(columns, count, "k16.f32.f16.f16", ", 0, 0")
    VOXELSCOPE_FOR_WIDTH(16, 8);
    VOXELSCOPE_FOR_WIDTH(32, 16);
    VOXELSCOPE_FOR_WIDTH(64, 32);
    VOXELSCOPE_FOR_WIDTH(128, 64);
    VOXELSCOPE_FOR_WIDTH(256, 128);
#undef VOXELSCOPE_FOR_WIDTH
#undef VOXELSCOPE_WGMMA
#undef VOXELSCOPE_SUM
#undef VOXELSCOPE_NAME
  }
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
inline constexpr bool kHasWarpgroups = true;
#else
inline constexpr bool kHasWarpgroups = false;
#endif
#if __CUDA_ARCH__ >= 800
inline constexpr bool kHasTf32 = true;
#else
inline constexpr bool kHasTf32 = false;
#endif

/// The best that the code being compiled has.
template <class T, int kColumns, bool kWarpgroups, int kParts>
using Multiplier =
    std::conditional_t<std::is_same_v<T, float> || (std::is_same_v<T, Tf32> && !kHasTf32),
                       PlainMultiplier<kColumns, kParts>,
                       std::conditional_t<kWarpgroups && kHasWarpgroups, WarpgroupMultiplier<T, kColumns>,
                                          WarpMultiplier<T, kColumns>>>;

}  // namespace voxelscope::gpu
