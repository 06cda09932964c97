#pragma once

#include "core/image/backend.hpp"
#include "core/image/filter.hpp"
#include "kernels/runtime/resources.hpp"

namespace voxelscope::gpu {

/// One frame on the device. Each buffer is aligned, and has room to be read and written up to kImageSlack
/// bytes past its end.
struct DeviceImage {
  ImageOp op;
  const std::uint8_t* in;
  PixelLayout input;
  std::uint8_t* out;
  PixelLayout output;
  /// As large as the input and its slack, for a converter that asks for it.
  std::uint8_t* scratch;
  Taps taps;
};

inline constexpr std::size_t kImageSlack = 2048;

/// The kernels of one backend. Transfers and timing passes are the runner's, and the same for all.
struct Converter {
  struct Kernel {
    const char* name;
    /// Queues it, and does not wait.
    void (*launch)(const DeviceImage& image, unsigned blockSize, cudaStream_t stream);
  };

  const char* route;
  std::vector<Kernel> kernels;
  /// If set, rows on the device are padded to a multiple of this and no further. The transfers change the
  /// padding.
  std::optional<std::size_t> rowAlignment = {};
  bool needsScratch = false;
};

Converter basicConverter();
Converter planarConverter();
Converter wideConverter();
Converter basicFilter();
Converter sharedFilter();
/// See hasTunedFilter().
Converter tunedFilter();
Converter basicHistogram();
Converter sharedHistogram();
Converter tunedHistogram();

/// Each backend's choice among those.
Converter textbookConverter(const ImageSettings& settings);
Converter sharedConverter(const ImageSettings& settings);
Converter tunedConverter(const ImageSettings& settings);

std::unique_ptr<ImageRunner> makeImageRunner(const ImageJob& job, Converter converter);

}  // namespace voxelscope::gpu
