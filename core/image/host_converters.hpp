#pragma once

#include "core/image/filter.hpp"

namespace voxelscope {

struct FrameView {
  ImageOp op;
  const std::uint8_t* in;
  PixelLayout input;
  std::uint8_t* out;
  PixelLayout output;
  Taps taps;

  const std::uint8_t* rowIn(std::size_t y) const { return in + y * input.step; }
  std::uint8_t* rowOut(std::size_t y) const { return out + y * output.step; }
};

template <auto kGrey = greyOf>
void convertPixel(ImageOp op, const std::uint8_t* in, std::uint8_t* out) {
  if (op == ImageOp::Swap) {
    for (int channel = 0; channel < 3; ++channel) out[channel] = in[2 - channel];
  } else {
    *out = op == ImageOp::Gray ? kGrey(in[0], in[1], in[2]) : kGrey(in[2], in[1], in[0]);
  }
}

/// These use the threads of the ThreadLimit that they run in.
void convertWithSimd(const FrameView& frame);
void filterWithSimd(const FrameView& frame);
void countWithSimd(const FrameView& frame);
void convertWithOpenCv(const FrameView& frame);

/// One row, on the calling thread.
void convertRowWithSimd(ImageOp op, const std::uint8_t* in, std::uint8_t* out, std::size_t pixels);

}  // namespace voxelscope
