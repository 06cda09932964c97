#pragma once

#include "kernels/sparse/rows.cuh"

#include <cuda_fp16.h>

// Kernels in which a thread takes 16 bytes of one padded row.
namespace voxelscope::gpu {

template <class T>
struct alignas(16) Piece {
  static constexpr int kValues = 16 / sizeof(T);

  T values[kValues];

  /// NaN is passed over.
  __device__ void raiseTo(const Piece& other) {
#pragma unroll
    for (int i = 0; i < kValues; ++i)
      values[i] =
          static_cast<float>(other.values[i]) > static_cast<float>(values[i]) ? other.values[i] : values[i];
  }
};

__device__ __forceinline__ std::size_t wideThreadIndex() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// Where the rows of a [count, channels] matrix lie among padded ones: in order, or at their sites' cells.
struct RowPlaces {
  std::size_t count;
  std::uint32_t channels;
  std::uint32_t length;
  const Site* sites = nullptr;
  SiteSpace space = {};

  __device__ std::size_t startOf(std::size_t row) const {
    return (sites != nullptr ? space.keyOf(sites[row]) : row) * length;
  }
};

template <class T>
__global__ void padRows(const float* from, RowPlaces places, T* to) {
  const std::size_t first = wideThreadIndex() * Piece<T>::kValues;
  const std::size_t row = first / places.length;
  if (row >= places.count) return;
  const auto column = static_cast<std::uint32_t>(first - row * places.length);
  Piece<T> piece;
#pragma unroll
  for (int i = 0; i < Piece<T>::kValues; ++i)
    piece.values[i] = column + i < places.channels ? from[row * places.channels + column + i] : 0.0F;
  *reinterpret_cast<Piece<T>*>(to + places.startOf(row) + column) = piece;
}

/// A thread a value, since the unpadded rows may have any alignment.
template <class T>
__global__ void unpadRows(const T* from, RowPlaces places, float* to) {
  const std::size_t i = wideThreadIndex();
  const std::size_t row = i / places.channels;
  if (row < places.count) to[i] = from[places.startOf(row) + (i - row * places.channels)];
}

template <class T>
__global__ void rectify(Piece<T>* pieces, std::size_t count) {
  if (wideThreadIndex() >= count) return;
  Piece<T> result{};
  result.raiseTo(Piece<T>(pieces[wideThreadIndex()]));
  pieces[wideThreadIndex()] = result;
}

/// The maximum starts from 0, as spconv's does.
template <class T, class Rows>
__global__ void maxPool(const __grid_constant__ Rows rows, const Piece<T>* in, std::uint32_t piecesInRow,
                        Piece<T>* out) {
  const std::size_t row = wideThreadIndex() / piecesInRow;
  if (row >= rows.count) return;
  const std::size_t column = wideThreadIndex() - row * piecesInRow;
  const auto reader = rows.of(static_cast<std::uint32_t>(row));
  Piece<T> result{};
#pragma unroll 4
  for (int tap = 0; tap < rows.taps; ++tap) {
    const std::int32_t read = reader(tap);
    if (read != kNoRow) result.raiseTo(Piece<T>(in[static_cast<std::size_t>(read) * piecesInRow + column]));
  }
  out[wideThreadIndex()] = result;
}

}  // namespace voxelscope::gpu
