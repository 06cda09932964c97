#include "core/sparse/cpu/row_block.hpp"

#include "core/base/parallel.hpp"

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sparse/cpu/row_block.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxelscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
// Of a fixed size, since the sums are kept in an array.
using Floats = hn::FixedTag<float, HWY_MIN(16, HWY_HAVE_SCALABLE ? 4 : HWY_LANES(float))>;
constexpr std::size_t kLanes = hn::MaxLanes(Floats());

/// Keeps kRows x kVectors sums in registers, so that each weight is loaded once for several rows.
template <std::size_t kRows, std::size_t kVectors>
HWY_INLINE void multiplyTile(const RowPairs& pairs, std::size_t first, std::size_t column,
                             const float* weights, std::size_t depth, std::size_t length) {
  const Floats f;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): as a template's argument, a vector type loses its attributes.
  hn::Vec<Floats> sums[kRows][kVectors];
  for (std::size_t r = 0; r < kRows; ++r) {
    for (std::size_t v = 0; v < kVectors; ++v)
      sums[r][v] = hn::LoadU(f, pairs.out[first + r] + column + v * kLanes);
  }
  for (std::size_t from = 0; from < depth; ++from) {
#pragma GCC unroll 8
    for (std::size_t r = 0; r < kRows; ++r) {
      const auto x = hn::Set(f, pairs.in[first + r][from]);
      for (std::size_t v = 0; v < kVectors; ++v)
        sums[r][v] = hn::MulAdd(x, hn::LoadU(f, weights + from * length + column + v * kLanes), sums[r][v]);
    }
  }
  for (std::size_t r = 0; r < kRows; ++r) {
    for (std::size_t v = 0; v < kVectors; ++v)
      hn::StoreU(sums[r][v], f, pairs.out[first + r] + column + v * kLanes);
  }
}

template <std::size_t kVectors>
HWY_INLINE void multiplyColumns(const RowPairs& pairs, std::size_t column, const float* weights,
                                std::size_t depth, std::size_t length) {
  std::size_t row = 0;
  for (; row + 6 <= pairs.count; row += 6)
    multiplyTile<6, kVectors>(pairs, row, column, weights, depth, length);
  for (; row + 2 <= pairs.count; row += 2)
    multiplyTile<2, kVectors>(pairs, row, column, weights, depth, length);
  if (row < pairs.count) multiplyTile<1, kVectors>(pairs, row, column, weights, depth, length);
}

void multiplyPairs(const RowPairs& pairs, const float* weights, std::size_t depth, std::size_t length) {
  std::size_t column = 0;
  for (; column + 2 * kLanes <= length; column += 2 * kLanes)
    multiplyColumns<2>(pairs, column, weights, depth, length);
  if (column < length) multiplyColumns<1>(pairs, column, weights, depth, length);
}

void poolPairs(const RowPairs& pairs, std::size_t length) {
  const Floats f;
  for (std::size_t row = 0; row < pairs.count; ++row) {
    for (std::size_t column = 0; column < length; column += kLanes) {
      const auto x = hn::LoadU(f, pairs.in[row] + column);
      const auto y = hn::LoadU(f, pairs.out[row] + column);
      hn::StoreU(hn::IfThenElse(hn::Gt(x, y), x, y), f, pairs.out[row] + column);
    }
  }
}

}  // namespace voxelscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxelscope {

HWY_EXPORT(multiplyPairs);
HWY_EXPORT(poolPairs);

RowBlockLayer::RowBlockLayer(const SparseStep& step)
    : m_inChannels(step.inChannels),
      m_length(cpuRowLength(step.outChannels)),
      m_bias(step.paddedBias(m_length)) {
  if (step.weights) m_weights = step.weightMatrices(m_inChannels, m_length);
}

void RowBlockLayer::start(float* out, std::size_t rows) const {
  for (std::size_t row = 0; row < rows; ++row) std::ranges::copy(m_bias, out + row * m_length);
}

void RowBlockLayer::applyTap(int tap, const RowPairs& pairs) const {
  if (m_weights.empty()) return HWY_DYNAMIC_DISPATCH(poolPairs)(pairs, m_length);
  HWY_DYNAMIC_DISPATCH(multiplyPairs)
  (pairs, &m_weights[tap * m_inChannels * m_length], m_inChannels, m_length);
}

void rectify(Buffer<float>& values) {
  parallelForItems(
      values.size(), [data = values.data()](std::size_t i) { data[i] = data[i] > 0 ? data[i] : 0; }, 65536);
}

}  // namespace voxelscope
#endif
