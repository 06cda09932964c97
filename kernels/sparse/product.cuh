#pragma once

#include "kernels/sparse/elementwise.cuh"
#include "kernels/sparse/multipliers.cuh"

// A convolution as one matrix product. A block owns a tile of output rows that have much the same taps, and
// leaves out the taps that none of them has. It lines up the input rows of the others, and takes that long
// row in steps of 128 bytes. While one step is multiplied, the next are on their way to shared memory.
namespace voxelscope::gpu {

template <int kTileRows, int kTileColumns, int kSteps>
struct TileShape {
  static constexpr int kRows = kTileRows;
  static constexpr int kColumns = kTileColumns;
  static constexpr int kThreads = 2 * kRows;
  /// The blocks that a multiprocessor should have registers for.
  static constexpr int kBlocks = kColumns > 128 ? 1 : 512 / kThreads;
  /// The steps that shared memory holds. Some may still be being multiplied, and the rest are loaded ahead.
  static constexpr int kStages = kSteps;
  static constexpr int kPending = 0;
  static constexpr bool kWarpgroups = false;
  /// See PlainMultiplier.
  static constexpr int kParts = 1;
};

template <int kTileRows, int kTileColumns, int kSteps>
struct WarpgroupShape : TileShape<kTileRows, kTileColumns, kSteps> {
  static constexpr bool kWarpgroups = true;
  /// A block that is alone has no other to keep the tensor cores busy between its steps.
  static constexpr int kPending = WarpgroupShape::kBlocks == 1 ? 1 : 0;
};

template <int kSteps, int kResident>
struct SharedRowsShape : TileShape<64, 64, kSteps> {
  static constexpr int kBlocks = kResident;
  static constexpr int kParts = 2;
};

/// A block's shared memory.
template <class T, class Shape>
struct Tile {
  static constexpr int kRows = Shape::kRows;
  static constexpr int kColumns = Shape::kColumns;

  struct Stage {
    SliceRow features[kRows];
    SliceRow weights[kColumns];
  };

  union {
    Stage stages[Shape::kStages];
    /// The spare columns move each row to other banks.
    float sums[kRows][kColumns + 8];
  };
  std::uint32_t outputs[kRows];
  /// For the taps that fire, in order: their numbers, and the row that each output reads. Only as many of the
  /// latter are allocated as the layer has taps.
  std::int32_t taps[kWarp];
  std::int32_t inputs[kWarp][kRows];

  /// Lists those of the 32 taps from `first` on that are in `fired`. Two threads share each row.
  template <class Rows>
  __device__ __forceinline__ void listInputs(const Rows& rows, SortedRow own, int first, unsigned fired) {
    const auto placeOf = [fired](unsigned bit) { return __popc(fired & ((1U << bit) - 1)); };
    if (threadIdx.x < kWarp && (fired >> threadIdx.x & 1) != 0)
      taps[placeOf(threadIdx.x)] = first + threadIdx.x;
    const auto reader = rows.of(own.row);
    const unsigned parity = threadIdx.x / kRows;
    std::int32_t reads[kWarp / 2];
#pragma unroll
    for (unsigned i = 0; i < kWarp / 2; ++i)
      reads[i] = ((own.taps & fired) >> (2 * i + parity) & 1) != 0 ? reader(first + 2 * i + parity) : kNoRow;
#pragma unroll
    for (unsigned i = 0; i < kWarp / 2; ++i) {
      if ((fired >> (2 * i + parity) & 1) != 0)
        inputs[placeOf(2 * i + parity)][threadIdx.x % kRows] = reads[i];
    }
  }

  /// A thread copies one piece of every few rows: piece `piece` of the listed tap `slot`, or zeros past the
  /// end.
  __device__ __forceinline__ void load(const Product<T>& p, Stage& stage, int slot, int piece, int slots) {
    constexpr int kApart = Shape::kThreads / SliceRow::kPieces;
    const unsigned row = threadIdx.x / SliceRow::kPieces;
    const bool listed = slot < slots;
    const unsigned channel = piece * Piece<T>::kValues;
    uint4* to = &pieceOf(stage.features, row, threadIdx.x % SliceRow::kPieces);
    std::int32_t reads[kRows / kApart];
#pragma unroll
    for (int i = 0; i < kRows / kApart; ++i) reads[i] = listed ? inputs[slot][row + i * kApart] : kNoRow;
    const T* weights =
        p.weights +
        (static_cast<std::size_t>(listed ? taps[slot] : 0) * p.outLength + blockIdx.y * kColumns + row) *
            p.inLength +
        channel;
#pragma unroll
    for (int i = 0; i < kRows / kApart; ++i)
      copyOrClear16(to + i * kApart * SliceRow::kPieces,
                    p.in + static_cast<std::size_t>(max(reads[i], 0)) * p.inLength + channel,
                    reads[i] != kNoRow);
#pragma unroll
    for (int i = 0; i < kColumns; i += kApart) {
      if (kColumns >= kApart || row < kColumns)
        copyOrClear16(to + (kRows + i) * SliceRow::kPieces, weights + i * p.inLength, listed);
    }
  }

  /// Finishes the sums, and stores them in whole pieces.
  template <class Rows>
  __device__ __forceinline__ void store(const Rows& rows, const Product<T>& p) const {
    constexpr int kValues = Piece<T>::kValues;
    constexpr int kAcross = kColumns / kValues;
    const unsigned own = threadIdx.x % kAcross * kValues;
    const unsigned column = blockIdx.y * kColumns + own;
    float bias[kValues];
    float2 norm[kValues];
#pragma unroll
    for (int i = 0; i < kValues; ++i)
      bias[i] = __ldg(p.bias + column + i), norm[i] = p.finish.normOf(column + i);
#pragma unroll 2
    for (unsigned row = threadIdx.x / kAcross; row < kRows; row += Shape::kThreads / kAcross) {
      const std::uint32_t out = outputs[row];
      if (out >= rows.count) continue;
      struct alignas(16) Sums {
        float values[kValues];
      };
      const Sums given = reinterpret_cast<const Sums&>(sums[row][own]);
      const bool active = rows.active(out);
      Piece<T> result;
#pragma unroll
      for (int i = 0; i < kValues; ++i)
        result.values[i] = active ? p.finish.with(given.values[i] + bias[i], norm[i]) : 0.0F;
      *reinterpret_cast<Piece<T>*>(p.out + std::size_t{out} * p.outLength + column) = result;
    }
  }
};

/// Multiplies the listed taps, with the next steps on their way.
template <class T, class Shape, class Sums>
__device__ __forceinline__ void multiplyTaps(Tile<T, Shape>& tile, const Product<T>& p, int slots,
                                             Sums& sums) {
  constexpr int kPieces = SliceRow::kPieces;
  constexpr int kAhead = Shape::kStages - 1 - Shape::kPending;
  const int steps = (slots * p.inPieces + kPieces - 1) / kPieces;
  const int slotsInStep = kPieces / p.inPieces;
  int slot = threadIdx.x % kPieces / p.inPieces;
  int piece = threadIdx.x % kPieces % p.inPieces;
  const auto loadNext = [&](int step) {
    if (step < steps) tile.load(p, tile.stages[step % Shape::kStages], slot, piece, slots);
    __pipeline_commit();
    piece += kPieces - slotsInStep * p.inPieces;
    slot += slotsInStep + (piece >= p.inPieces ? 1 : 0);
    piece -= piece >= p.inPieces ? p.inPieces : 0;
  };
#pragma unroll 1
  for (int step = 0; step < kAhead; ++step) loadNext(step);
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    __pipeline_wait_prior(kAhead - 1);
    if constexpr (Shape::kWarpgroups && kHasWarpgroups)
      asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    const auto& stage = tile.stages[step % Shape::kStages];
    // Warpgroups multiply in the background, so they start first.
    if (!Shape::kWarpgroups) loadNext(step + kAhead);
    sums.add(stage.features, stage.weights);
    if (Shape::kWarpgroups) loadNext(step + kAhead);
    sums.template await<Shape::kPending>();
  }
  sums.template await<0>();
}

template <class T, class Shape, class Rows>
__global__ void __launch_bounds__(Shape::kThreads, Shape::kBlocks)
    sparseProduct(const __grid_constant__ Rows rows, const Product<T> p) {
  extern __shared__ __align__(1024) char shared[];
  auto& tile = *reinterpret_cast<Tile<T, Shape>*>(shared);
  const std::uint32_t firstPlace = blockIdx.x * Shape::kRows;
  const SortedRow own = rows.at(firstPlace + threadIdx.x % Shape::kRows);
  unsigned ofTile = 0;
#pragma unroll
  for (int i = 0; i < Shape::kRows; i += kWarp) ofTile |= rows.at(firstPlace + i + laneIndex()).taps;
  ofTile = warpOr(ofTile);
  if (threadIdx.x < Shape::kRows) tile.outputs[threadIdx.x] = own.row;

  Multiplier<T, Shape::kColumns, Shape::kWarpgroups, Shape::kParts> sums;
  for (int first = 0; first < rows.taps; first += kWarp) {
    const unsigned fired = ofTile & (kAllLanes >> max(first + 32 - rows.taps, 0));
    tile.listInputs(rows, own, first, fired);
    __syncthreads();
    multiplyTaps(tile, p, __popc(fired), sums);
    __syncthreads();
  }
#pragma unroll
  for (unsigned part = 0; part < Shape::kParts; ++part) {
#pragma unroll
    for (int i = 0; i < Shape::kParts * Shape::kColumns / 2 && threadIdx.x / kWarp % Shape::kParts == part;
         ++i) {
      float& sum = tile.sums[sums.rowOf(i)][sums.columnOf(i)];
      sum = part == 0 ? sums.sums[i] : sum + sums.sums[i];
    }
    __syncthreads();
  }
  tile.store(rows, p);
}

}  // namespace voxelscope::gpu
