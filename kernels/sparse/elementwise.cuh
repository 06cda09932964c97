#pragma once

#include "core/sparse/net.hpp"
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

/// Padded rows, of which a thread takes one piece.
template <class T>
struct RowsOf {
  T* values;
  std::uint32_t count;
  std::uint32_t channels;
  std::uint32_t length;

  __host__ __device__ std::size_t pieces() const { return std::size_t{count} * length / Piece<T>::kValues; }
  __device__ Piece<T>& piece(std::size_t row, unsigned column) const {
    return *reinterpret_cast<Piece<T>*>(values + row * length + column);
  }
  __device__ float at(std::size_t row, unsigned column) const { return values[row * length + column]; }
};

/// The row of this thread's piece, and its first column.
struct PiecePlace {
  std::size_t row;
  unsigned column;

  template <class T>
  __device__ explicit PiecePlace(const RowsOf<T>& rows)
      : row(wideThreadIndex() / (rows.length / Piece<T>::kValues)),
        column(static_cast<unsigned>(wideThreadIndex() * Piece<T>::kValues - row * rows.length)) {}
};

/// The layers with no taps.
template <class T, class Rows>
__global__ void mixRows(const __grid_constant__ Rows rows, LayerType type, RowsOf<T> a, RowsOf<T> b,
                        RowsOf<T> out, Finish finish) {
  const PiecePlace own(out);
  if (own.row >= out.count) return;
  const bool sameShape = type != LayerType::Concat && type != LayerType::Reduce;
  const Piece<T> first = sameShape ? a.piece(own.row, own.column) : Piece<T>{};
  const Piece<T> second = type == LayerType::Add ? b.piece(own.row, own.column) : Piece<T>{};
  const unsigned group = type == LayerType::Reduce ? a.channels / out.channels : 0;
  const bool active = rows.active(static_cast<std::uint32_t>(own.row));
  Piece<T> result;
#pragma unroll
  for (int i = 0; i < Piece<T>::kValues; ++i) {
    const unsigned column = own.column + i;
    float value = static_cast<float>(first.values[i]) + static_cast<float>(second.values[i]);
    if (!sameShape && column < out.channels) {
      if (type == LayerType::Concat)
        value = column < a.channels ? a.at(own.row, column) : b.at(own.row, column - a.channels);
      for (unsigned k = 0; k < group; ++k) value += a.at(own.row, column * group + k);
    }
    result.values[i] = active ? finish(value, column) : 0.0F;
  }
  out.piece(own.row, own.column) = result;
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
