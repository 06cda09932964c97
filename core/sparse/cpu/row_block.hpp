#pragma once
#include "core/sparse/schedule.hpp"

// The arithmetic that the CPU's sparse and dense backends share, so that their times differ by sparsity
// alone.
namespace voxelscope {

/// Rows of features are padded with zeros to whole SIMD vectors.
inline std::size_t cpuRowLength(std::size_t channels) {
  return (channels + 15) / 16 * 16;
}

/// Input rows, each with the output row that it goes into. No output row is there twice.
struct RowPairs {
  static constexpr std::size_t kMost = 128;

  std::array<const float*, kMost> in;
  std::array<float*, kMost> out;
  std::size_t count = 0;

  void add(const float* from, float* to) {
    in[count] = from;
    out[count++] = to;
  }
};

/// One layer's work on a block of output rows that is small enough to stay in the cache.
class RowBlockLayer {
public:
  explicit RowBlockLayer(const SparseStep& step);

  /// Sets rows to the bias, or to 0.
  void start(float* out, std::size_t rows) const;
  void applyTap(int tap, const RowPairs& pairs) const;
  std::size_t bytes() const { return m_weights.size() * sizeof(float); }

private:
  std::size_t m_inChannels;
  std::size_t m_length;
  /// Empty for a pool.
  Buffer<float> m_weights;
  Buffer<float> m_bias;
};

/// Adds to each output row its input row of `depth` values times a [depth, length] matrix.
void multiplyRows(const RowPairs& pairs, const float* matrix, std::size_t depth, std::size_t length);

/// The batch norm and the ReLU that an operation applies to rows while they are in the cache.
class RowFinish {
public:
  RowFinish() = default;
  RowFinish(std::size_t channels, const std::optional<Normalisation>& norm, bool rectifies);
  RowFinish(const SparseJob& job, const Operation& operation);

  void operator()(float* rows, std::size_t count) const;

private:
  std::size_t m_length = 0;
  /// See Normalisation::table(). It may be empty.
  Buffer<float> m_norm;
  bool m_rectifies = false;
};

}  // namespace voxelscope
