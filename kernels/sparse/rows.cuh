#pragma once

#include "core/sparse/site.hpp"
#include "kernels/sparse/staging.cuh"

// The two ways that a layer's kernel learns which input row an output row reads through a tap.
namespace voxelscope::gpu {

/// From a rule book of [taps, count] input rows.
struct BookRows {
  static constexpr bool kSparse = true;
  const std::int32_t* book;
  std::uint32_t count;
  int taps;

  struct Reader {
    const std::int32_t* first;
    std::size_t stride;

    __device__ std::int32_t operator()(int tap) const {
      return first != nullptr ? __ldg(first + tap * stride) : kNoRow;
    }

    /// A warp's rows for one tap are two cache lines at most, so each lane asks for a tap.
    __device__ void prefetch(int taps) const {
      const int lane = static_cast<int>(laneIndex());
      if (first != nullptr && lane < taps) prefetchLine(first + lane * stride);
    }
  };

  __device__ Reader of(std::uint32_t out) const { return {out < count ? book + out : nullptr, count}; }
  __device__ bool active(std::uint32_t) const { return true; }
};

/// By arithmetic, where every cell of the grid has a row.
struct GridRows {
  static constexpr bool kSparse = false;
  KernelWindow window;
  SiteSpace in;
  SiteSpace out;
  const std::uint8_t* mask;
  std::uint32_t count;
  int taps;

  struct Reader {
    const GridRows& grid;
    Site site;

    __device__ std::int32_t operator()(int tap) const {
      const Site read = grid.window.inputOf(site, grid.window.placeOf(tap));
      const Vec3i shape = grid.in.shape;
      return grid.in.contains(read) ? ((read.batch * shape.z + read.z) * shape.y + read.y) * shape.x + read.x
                                    : kNoRow;
    }

    __device__ void prefetch(int) const {}
  };

  /// A row past the end falls in a batch that does not exist.
  __device__ Reader of(std::uint32_t cell) const { return {*this, out.siteOf(cell)}; }
  __device__ bool active(std::uint32_t cell) const { return mask[cell] != 0; }
};

/// Rows of features are padded with zeros to the widths that the products come in.
inline std::size_t gpuRowLength(std::size_t channels) {
  if (channels > 32) return (channels + 63) / 64 * 64;
  return channels > 16 ? 32 : 16;
}

/// The batch norm and the ReLU that a kernel applies to its results before it stores them.
struct Finish {
  /// See Normalisation::table(). It may be null.
  const float* norm = nullptr;
  unsigned length = 0;
  bool rectifies = false;

  __device__ float operator()(float value, unsigned column) const {
    if (norm != nullptr) value = fmaf(value, __ldg(norm + column), __ldg(norm + length + column));
    return rectifies && !(value > 0) ? 0 : value;
  }

  __device__ float4 operator()(float4 v, unsigned column) const {
    return {(*this)(v.x, column), (*this)(v.y, column + 1), (*this)(v.z, column + 2),
            (*this)(v.w, column + 3)};
  }
};

/// What a product reads and writes.
template <class T>
struct Product {
  const T* in;
  const T* weights;
  const float* bias;
  T* out;
  std::uint32_t inRows;
  int inChannels;
  int inLength;
  int outLength;
  Finish finish;
};

}  // namespace voxelscope::gpu
