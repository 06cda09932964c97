#include "core/base/parallel.hpp"
#include "core/image/host_converters.hpp"

#include <vector>

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/image/simd_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxelscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Where each tap's values start.
template <class T>
using TapRows = std::array<const T*, kWidestBlur>;

/// Both passes of a filter are this: a weighted sum of rows, or of one row at several shifts.
template <class In, class Sum>
HWY_INLINE void weighRows(const TapRows<In>& rows, const int* weights, int taps, Sum* HWY_RESTRICT out,
                          std::size_t count) {
  const hn::ScalableTag<Sum> d;
  const hn::Rebind<In, decltype(d)> narrow;
  std::size_t x = 0;
  for (; x + hn::Lanes(d) <= count; x += hn::Lanes(d)) {
    auto sum = hn::Zero(d);
    for (int tap = 0; tap < taps; ++tap) {
      const auto weight = hn::Set(d, static_cast<Sum>(weights[tap]));
      if constexpr (std::is_same_v<In, Sum>) {
        sum = hn::Add(sum, hn::Mul(hn::LoadU(d, rows[tap] + x), weight));
      } else {
        sum = hn::Add(sum, hn::Mul(hn::PromoteTo(d, hn::LoadU(narrow, rows[tap] + x)), weight));
      }
    }
    hn::StoreU(sum, d, out + x);
  }
  for (; x < count; ++x) {
    out[x] = 0;
    for (int tap = 0; tap < taps; ++tap) out[x] += weights[tap] * rows[tap][x];
  }
}

/// Filters one row of the output: down the columns first, and then along the row.
template <class Column, class Sum>
class RowFilter {
public:
  RowFilter(int width, int channels, const Taps& taps)
      : m_width(width),
        m_channels(channels),
        m_taps(taps),
        m_columns(static_cast<std::size_t>(width + taps.count) * channels),
        m_sums(static_cast<std::size_t>(width) * channels) {}

  const Sum* apply(const TapRows<std::uint8_t>& rows, const int* down, const int* along) {
    Column* middle = &m_columns[m_taps.radius() * m_channels];
    weighRows(rows, down, m_taps.count, middle, m_sums.size());
    for (int step = 1; step <= m_taps.radius(); ++step) {
      for (const int x : {-step, m_width - 1 + step})
        std::copy_n(middle + reflected(x, m_width) * m_channels, m_channels, middle + x * m_channels);
    }
    TapRows<Column> shifted{};
    for (int tap = 0; tap < m_taps.count; ++tap) shifted[tap] = &m_columns[tap * m_channels];
    weighRows(shifted, along, m_taps.count, m_sums.data(), m_sums.size());
    return m_sums.data();
  }

private:
  int m_width;
  int m_channels;
  const Taps& m_taps;
  std::vector<Column> m_columns;
  std::vector<Sum> m_sums;
};

template <class Sum>
void blurRows(const FrameView& frame, int begin, int end) {
  const Taps taps = frame.taps;
  const std::size_t count = frame.output.rowBytes();
  RowFilter<std::uint16_t, Sum> filter(frame.input.width, 3, frame.taps);
  TapRows<std::uint8_t> rows{};
  for (int y = begin; y < end; ++y) {
    for (int tap = 0; tap < taps.count; ++tap)
      rows[tap] = frame.rowIn(reflected(y + tap - taps.radius(), frame.input.height));
    const Sum* HWY_RESTRICT sums = filter.apply(rows, frame.taps.smooth.data(), frame.taps.smooth.data());
    std::uint8_t* HWY_RESTRICT out = frame.rowOut(y);
    for (std::size_t x = 0; x < count; ++x) out[x] = taps.blurred(sums[x]);
  }
}

template <class Sum>
void sobelRows(const FrameView& frame, int begin, int end) {
  const Taps& taps = frame.taps;
  const std::size_t width = frame.input.width;
  RowFilter<std::int16_t, Sum> acrossX(frame.input.width, 1, taps);
  RowFilter<std::int16_t, Sum> acrossY(frame.input.width, 1, taps);
  // Each grey row is made once, and takes the place of the oldest.
  std::vector<std::uint8_t> grey(width * taps.count);
  TapRows<std::uint8_t> rows{};
  for (int i = 0; i < end - begin + taps.count - 1; ++i) {
    const std::uint8_t* in = frame.rowIn(reflected(begin + i - taps.radius(), frame.input.height));
    convertRowWithSimd(ImageOp::Gray, in, &grey[i % taps.count * width], width);
    if (i < taps.count - 1) continue;
    for (int tap = 0; tap < taps.count; ++tap) rows[tap] = &grey[(i + 1 + tap) % taps.count * width];
    const Sum* HWY_RESTRICT alongX = acrossX.apply(rows, taps.smooth.data(), taps.derive.data());
    const Sum* HWY_RESTRICT alongY = acrossY.apply(rows, taps.derive.data(), taps.smooth.data());
    std::uint8_t* HWY_RESTRICT out = frame.rowOut(begin + i + 1 - taps.count);
    for (std::size_t x = 0; x < width; ++x) out[x] = edgeStrength(alongX[x], alongY[x]);
  }
}

/// Up to five taps, the sums fit in 16 bits, and a vector holds twice as many.
void filterRows(const FrameView& frame, int begin, int end) {
  const bool narrow = frame.taps.count <= 5;
  if (frame.op == ImageOp::Blur)
    return (narrow ? blurRows<std::uint16_t> : blurRows<std::uint32_t>)(frame, begin, end);
  (narrow ? sobelRows<std::int16_t> : sobelRows<std::int32_t>)(frame, begin, end);
}

}  // namespace voxelscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxelscope {

HWY_EXPORT(filterRows);

void filterWithSimd(const FrameView& frame) {
  Chunks::ofSize(frame.input.height, 64).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    HWY_DYNAMIC_DISPATCH(filterRows)(frame, static_cast<int>(begin), static_cast<int>(end));
  });
}

}  // namespace voxelscope
#endif
