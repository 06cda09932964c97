#pragma once

#include "kernels/sparse/elementwise.cuh"

#include <mma.h>

// A weight gradient is, for each tap, the sum over its pairs of dy's row times x's row. A block takes one run
// of a tap's pairs, and one tile of kOut x kIn weights.
namespace voxelscope::gpu {

inline constexpr int kOuterWarps = 4;

/// The rows of a few pairs, which one warp gathers for itself. The spare piece moves each row to other banks.
template <class T, int kOut, int kIn>
struct alignas(32) PairStage {
  static constexpr int kValues = Piece<T>::kValues;
  static constexpr int kPairs = (kOut == 64 || kIn == 64 ? 32 : 64) / sizeof(T);

  T dy[kPairs][kOut + kValues];
  T x[kPairs][kIn + kValues];

  /// Lane i holds the row for pair i, or kNoRow.
  template <int kWidth>
  static __device__ __forceinline__ void gather(T (&to)[kPairs][kWidth], const T* from, int length,
                                                int ownRow) {
    constexpr int kPieces = kWidth / kValues - 1;
#pragma unroll
    for (int round = 0; round < kPairs * kPieces / static_cast<int>(kWarp); ++round) {
      const int i = round * kWarp + laneIndex();
      const int row = __shfl_sync(kAllLanes, ownRow, i / kPieces);
      T* piece = &to[i / kPieces][i % kPieces * kValues];
      if (row == kNoRow) {
        *reinterpret_cast<uint4*>(piece) = {};
      } else {
        copy16(piece, from + static_cast<std::size_t>(row) * length + i % kPieces * kValues);
      }
    }
  }
};

/// A warp's sums for the whole tile.
template <class T, int kOut, int kIn>
struct OuterSums;

template <int kOut, int kIn>
struct OuterSums<__half, kOut, kIn> {
  using Stage = PairStage<__half, kOut, kIn>;
  using Sums = nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float>;

  Sums sums[kOut / 16][kIn / 16];

  __device__ __forceinline__ OuterSums() {
#pragma unroll
    for (int i = 0; i < kOut * kIn / 256; ++i)
      nvcuda::wmma::fill_fragment(sums[i / (kIn / 16)][i % (kIn / 16)], 0);
  }

  __device__ __forceinline__ void add(const Stage& stage) {
    using namespace nvcuda::wmma;
#pragma unroll
    for (int pair = 0; pair < Stage::kPairs; pair += 16) {
      fragment<matrix_b, 16, 16, 16, __half, row_major> x[kIn / 16];
#pragma unroll
      for (int n = 0; n < kIn / 16; ++n) load_matrix_sync(x[n], &stage.x[pair][16 * n], kIn + Stage::kValues);
#pragma unroll
      for (int m = 0; m < kOut / 16; ++m) {
        fragment<matrix_a, 16, 16, 16, __half, col_major> dy;
        load_matrix_sync(dy, &stage.dy[pair][16 * m], kOut + Stage::kValues);
#pragma unroll
        for (int n = 0; n < kIn / 16; ++n) mma_sync(sums[m][n], dy, x[n], sums[m][n]);
      }
    }
  }

  /// Sixteen rows of the tile, from row 16 * `band`.
  __device__ __forceinline__ void store(int band, float (&rows)[16][kIn + 8]) const {
#pragma unroll
    for (int n = 0; n < kIn / 16; ++n)
      nvcuda::wmma::store_matrix_sync(&rows[0][16 * n], sums[band][n], kIn + 8, nvcuda::wmma::mem_row_major);
  }
};

/// The lanes are four down and eight across. Each has four rows in every band, and its columns in short runs.
template <int kOut, int kIn>
struct OuterSums<float, kOut, kIn> {
  using Stage = PairStage<float, kOut, kIn>;
  static constexpr int kRun = kIn == 16 ? 2 : 4;
  static constexpr int kRuns = kIn / 8 / kRun;
  struct alignas(4 * kRun) Run {
    float values[kRun];
  };

  Run sums[kOut / 16][4][kRuns]{};

  static __device__ __forceinline__ int columnOf(int run) { return (8 * run + laneIndex() % 8) * kRun; }

  __device__ __forceinline__ void add(const Stage& stage) {
#pragma unroll 4
    for (int pair = 0; pair < Stage::kPairs; ++pair) {
      Run x[kRuns];
#pragma unroll
      for (int run = 0; run < kRuns; ++run)
        x[run] = *reinterpret_cast<const Run*>(&stage.x[pair][columnOf(run)]);
#pragma unroll
      for (int band = 0; band < kOut / 16; ++band) {
        const Piece<float> dy =
            *reinterpret_cast<const Piece<float>*>(&stage.dy[pair][16 * band + laneIndex() / 8 * 4]);
#pragma unroll
        for (int i = 0; i < 4 * kRuns * kRun; ++i) {
          float& sum = sums[band][i / kRun / kRuns][i / kRun % kRuns].values[i % kRun];
          sum = fmaf(dy.values[i / kRun / kRuns], x[i / kRun % kRuns].values[i % kRun], sum);
        }
      }
    }
  }

  __device__ __forceinline__ void store(int band, float (&rows)[16][kIn + 8]) const {
#pragma unroll
    for (int i = 0; i < 4 * kRuns; ++i)
      *reinterpret_cast<Run*>(&rows[laneIndex() / 8 * 4 + i / kRuns][columnOf(i % kRuns)]) =
          sums[band][i / kRuns][i % kRuns];
  }
};

/// Each tap's pairs are cut into runs of `length`, which are numbered through all taps.
struct PairRuns {
  const int2* pairs;
  const std::uint32_t* starts;
  int taps;
  std::uint32_t length;

  __device__ std::uint32_t countIn(int tap) const {
    return tap < taps ? (starts[tap + 1] - starts[tap] + length - 1) / length : 0;
  }

  /// The first pair of a run and the one past its last, which are equal if there is no such run. A whole warp
  /// must ask.
  __device__ uint2 spanOf(std::uint32_t run) const {
    for (int first = 0; first < taps; first += kWarp) {
      const unsigned own = countIn(first + laneIndex());
      const unsigned through = warpPrefixSum(own);
      if (const unsigned holders = __ballot_sync(kAllLanes, run < through); holders != 0) {
        const int lane = __ffs(holders) - 1;
        const std::uint32_t begin =
            starts[first + lane] + (run - __shfl_sync(kAllLanes, through - own, lane)) * length;
        return {begin, min(begin + length, starts[first + lane + 1])};
      }
      run -= __shfl_sync(kAllLanes, through, kWarp - 1);
    }
    return {};
  }
};

/// Writes `parts` as [runs, outLength, inLength].
template <class T, int kOut, int kIn>
__global__ void __launch_bounds__(kOuterWarps* kWarp)
    outerProducts(PairRuns runs, const T* x, int inLength, const T* dy, int outLength, float* parts) {
  using Stage = PairStage<T, kOut, kIn>;
  using Band = float[16][kIn + 8];
  constexpr unsigned kStride = kOuterWarps * Stage::kPairs;
  static_assert(sizeof(Band) <= 2 * sizeof(Stage));
  __shared__ alignas(32) char shared[kOuterWarps][2 * sizeof(Stage)];
  const uint2 span = runs.spanOf(blockIdx.x);
  if (span.x == span.y) return;
  const unsigned warp = threadIdx.x / kWarp;
  Stage* stages = reinterpret_cast<Stage*>(shared[warp]);
  const auto pairAt = [&](unsigned first) {
    return first + laneIndex() < span.y ? runs.pairs[first + laneIndex()] : int2{kNoRow, kNoRow};
  };
  const auto gather = [&](Stage& stage, int2 pair) {
    Stage::gather(stage.x, x + blockIdx.y * kIn, inLength, pair.x);
    Stage::gather(stage.dy, dy + blockIdx.z * kOut, outLength, pair.y);
    __pipeline_commit();
  };

  // While one stage is multiplied, the next is on its way, and the pairs of the one after are read.
  OuterSums<T, kOut, kIn> sums;
  unsigned first = span.x + warp * Stage::kPairs;
  int2 next = pairAt(first + kStride);
  gather(stages[0], pairAt(first));
  for (int turn = 0; first < span.y; first += kStride, turn = 1 - turn) {
    gather(stages[1 - turn], next);
    next = pairAt(first + 2 * kStride);
    __pipeline_wait_prior(1);
    __syncwarp();
    sums.add(stages[turn]);
    __syncwarp();
  }

  letNextKernelStart();
  float* tile =
      parts + (std::size_t{blockIdx.x} * outLength + blockIdx.z * kOut) * inLength + blockIdx.y * kIn;
#pragma unroll
  for (int band = 0; band < kOut / 16; ++band) {
    __syncthreads();
    sums.store(band, *reinterpret_cast<Band*>(shared[warp]));
    __syncthreads();
    for (int i = threadIdx.x; i < 16 * kIn; i += kOuterWarps * kWarp) {
      float sum = 0;
#pragma unroll
      for (int each = 0; each < kOuterWarps; ++each)
        sum += (*reinterpret_cast<Band*>(shared[each]))[i / kIn][i % kIn];
      tile[(16 * band + i / kIn) * inLength + i % kIn] = sum;
    }
  }
}

}  // namespace voxelscope::gpu
