#pragma once

#include "core/sparse/job.hpp"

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

void rectify(Buffer<float>& values);

}  // namespace voxelscope
