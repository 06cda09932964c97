#pragma once

#include "core/sparse/site.hpp"
#include "kernels/sparse/pipeline.hpp"
#include "kernels/sparse/staging.cuh"

// The two ways that a layer's kernel learns which input row an output row reads through a tap.
namespace voxelscope::gpu {

/// An output row, with bit t % 32 set for each tap t through which it reads an input.
struct alignas(8) SortedRow {
  std::uint32_t row;
  std::uint32_t taps;
};

/// From a rule book of [taps, count] input rows.
struct BookRows {
  static constexpr bool kSparse = true;
  const std::int32_t* book;
  std::uint32_t count;
  int taps;
  /// If there is one, the rows in an order that puts those with like taps together.
  const SortedRow* order = nullptr;

  struct Reader {
    const std::int32_t* first;
    std::size_t stride;

    __device__ std::int32_t operator()(int tap) const {
      return first != nullptr ? __ldg(first + tap * stride) : kNoRow;
    }
  };

  __device__ Reader of(std::uint32_t out) const { return {out < count ? book + out : nullptr, count}; }
  __device__ SortedRow at(std::uint32_t place) const {
    if (place >= count) return {count, 0};
    return order != nullptr ? order[place] : SortedRow{place, ~0U};
  }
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
  };

  /// A row past the end falls in a batch that does not exist.
  __device__ Reader of(std::uint32_t cell) const { return {*this, out.siteOf(cell)}; }
  __device__ SortedRow at(std::uint32_t place) const { return {place, ~0U}; }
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

  /// A column's scale and shift.
  __device__ float2 normOf(unsigned column) const {
    return norm != nullptr ? float2{__ldg(norm + column), __ldg(norm + length + column)} : float2{1, 0};
  }

  __device__ float with(float value, float2 ofColumn) const {
    value = fmaf(value, ofColumn.x, ofColumn.y);
    return rectifies && !(value > 0) ? 0 : value;
  }

  __device__ float operator()(float value, unsigned column) const { return with(value, normOf(column)); }
};

/// What a product reads and writes.
template <class T>
struct Product {
  const T* in;
  /// As [taps, outLength, inLength].
  const T* weights;
  const float* bias;
  T* out;
  std::uint32_t inRows;
  /// The pieces of 16 bytes that hold an input row's channels.
  int inPieces;
  int inLength;
  int outLength;
  Finish finish;
};

/// T is float, Tf32 or __half.
template <class T, class Rows>
void launchProduct(const Rows& rows, const Product<T>& p, Instructions instructions, cudaStream_t stream);

}  // namespace voxelscope::gpu
