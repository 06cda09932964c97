#include "core/base/parallel.hpp"
#include "core/image/host_converters.hpp"

#include <cstring>
#include <vector>

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/image/simd_converter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxelscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET != HWY_SCALAR

using Bytes = hn::ScalableTag<std::uint8_t>;
using Words = hn::ScalableTag<std::uint16_t>;

/// greyOf() in the high byte. Each weight is split as 128 * high + low, so that no sum leaves 16 bits.
HWY_INLINE hn::Vec<Words> greyWords(hn::Vec<Words> red, hn::Vec<Words> green, hn::Vec<Words> blue) {
  const Words w;
  const auto high = hn::Add(hn::Add(hn::Mul(red, hn::Set(w, 76)), hn::Mul(green, hn::Set(w, 150))),
                            hn::Mul(blue, hn::Set(w, 29)));
  const auto low = hn::Add(hn::Add(hn::Mul(red, hn::Set(w, 70)), hn::Mul(green, hn::Set(w, 35))),
                           hn::Mul(blue, hn::Set(w, 23)));
  return hn::Add(hn::Add(high, hn::Set(w, 128)), hn::ShiftRight<7>(low));
}

HWY_INLINE hn::Vec<Bytes> greyBytes(hn::Vec<Bytes> red, hn::Vec<Bytes> green, hn::Vec<Bytes> blue) {
  const Words w;
  const auto lowByte = hn::Set(w, 0xff);
  const auto r = hn::BitCast(w, red);
  const auto g = hn::BitCast(w, green);
  const auto b = hn::BitCast(w, blue);
  const auto even = greyWords(hn::And(r, lowByte), hn::And(g, lowByte), hn::And(b, lowByte));
  const auto odd = greyWords(hn::ShiftRight<8>(r), hn::ShiftRight<8>(g), hn::ShiftRight<8>(b));
  return hn::BitCast(Bytes(), hn::Or(hn::ShiftRight<8>(even), hn::AndNot(lowByte, odd)));
}

/// Returns how many pixels it did: whole vectors of them.
std::size_t convertVectors(ImageOp op, const std::uint8_t* in, std::uint8_t* out, std::size_t pixels) {
  const Bytes d;
  std::size_t x = 0;
  for (; x + hn::Lanes(d) <= pixels; x += hn::Lanes(d)) {
    auto first = hn::Zero(d);
    auto green = first;
    auto last = first;
    hn::LoadInterleaved3(d, in + 3 * x, first, green, last);
    if (op == ImageOp::Swap) {
      hn::StoreInterleaved3(last, green, first, d, out + 3 * x);
    } else {
      hn::StoreU(op == ImageOp::Gray ? greyBytes(first, green, last) : greyBytes(last, green, first), d,
                 out + x);
    }
  }
  return x;
}

#else

std::size_t convertVectors(ImageOp, const std::uint8_t*, std::uint8_t*, std::size_t) {
  return 0;
}

#endif

}  // namespace voxelscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxelscope {

HWY_EXPORT(convertVectors);

void convertRowWithSimd(ImageOp op, const std::uint8_t* in, std::uint8_t* out, std::size_t pixels) {
  for (std::size_t x = HWY_DYNAMIC_DISPATCH(convertVectors)(op, in, out, pixels); x < pixels; ++x)
    convertPixel(op, in + 3 * x, out + (op == ImageOp::Swap ? 3 : 1) * x);
}

void convertWithSimd(const FrameView& frame) {
  constexpr std::size_t kPixelsPerChunk = 65536;
  const std::size_t width = frame.input.width;
  parallelForItems(
      frame.input.height,
      [&](std::size_t y) { convertRowWithSimd(frame.op, frame.rowIn(y), frame.rowOut(y), width); },
      kPixelsPerChunk / width + 1);
}

void countWithSimd(const FrameView& frame) {
  // Neighbours often have one level. In one table, each would wait for the last one's count to be stored.
  constexpr std::size_t kTables = 4;
  const std::size_t width = frame.input.width;
  const Chunks chunks = Chunks::perThread(frame.input.height, 16);
  std::vector<std::array<std::uint32_t, kGreyLevels>> tables(kTables * chunks.count());
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    std::vector<std::uint8_t> grey(width);
    auto* own = &tables[kTables * chunk];
    for (std::size_t y = begin; y < end; ++y) {
      convertRowWithSimd(ImageOp::Gray, frame.rowIn(y), grey.data(), width);
      std::size_t x = 0;
      for (; x + kTables <= width; x += kTables) {
        for (std::size_t i = 0; i < kTables; ++i) ++own[i][grey[x + i]];
      }
      for (; x < width; ++x) ++own[0][grey[x]];
    }
  });
  for (std::size_t i = 1; i < tables.size(); ++i)
    std::ranges::transform(tables[0], tables[i], tables[0].begin(), std::plus());
  std::memcpy(frame.out, tables[0].data(), sizeof(tables[0]));
}

}  // namespace voxelscope
#endif
