#include "core/sparse/cpu/row_block.hpp"

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sparse/cpu/row_block.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxelscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
// Of a fixed size, since the sums are kept in an array.
using Floats = hn::FixedTag<float, HWY_MIN(16, HWY_LANES(float))>;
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
  multiplyRows(pairs, &m_weights[tap * m_inChannels * m_length], m_inChannels, m_length);
}

void multiplyRows(const RowPairs& pairs, const float* matrix, std::size_t depth, std::size_t length) {
  HWY_DYNAMIC_DISPATCH(multiplyPairs)(pairs, matrix, depth, length);
}

RowFinish::RowFinish(std::size_t channels, const std::optional<Normalisation>& norm, bool rectifies)
    : m_length(cpuRowLength(channels)),
      m_norm(norm ? norm->table(m_length) : Buffer<float>()),
      m_rectifies(rectifies) {}

RowFinish::RowFinish(const SparseJob& job, const Operation& operation)
    : RowFinish(job.steps[operation.step].outChannels,
                operation.norm ? job.steps[*operation.norm].norm : std::nullopt, operation.rectifies) {}

void RowFinish::operator()(float* rows, std::size_t count) const {
  for (float* row = rows; !m_norm.empty() && row != rows + count * m_length; row += m_length) {
    for (std::size_t c = 0; c < m_length; ++c) row[c] = row[c] * m_norm[c] + m_norm[m_length + c];
  }
  for (float& value : std::span(rows, m_rectifies ? count * m_length : 0)) value = value > 0 ? value : 0;
}

}  // namespace voxelscope
#endif
