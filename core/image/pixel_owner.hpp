#pragma once

#include "core/image/display/choices.hpp"
#include "core/image/job.hpp"

// Who converts a pixel on the GPU, and which memory that touches. It is worked out from the indexing in
// kernels/image/converters.cu, and so needs no GPU.
namespace voxelscope {

/// Memory moves in aligned pieces of this many bytes.
inline constexpr std::size_t kSectorBytes = 32;
inline constexpr std::size_t kWarpThreads = 32;

/// As their backends are named, in the order of ImageKernel.
inline constexpr std::array<std::string_view, 3> kKernelBackends{"cuda-basic", "cuda-planar", "cuda"};

/// Nothing for a backend that runs on the CPU.
std::optional<ImageKernel> kernelOf(std::string_view backend);
std::size_t pixelsPerThread(ImageKernel kernel);

/// One load or store, by all threads of a warp together.
struct WarpAccess {
  struct Sector {
    std::size_t index;
    /// A bit for each byte that the warp asks for, and for each that the pixel's own thread does.
    std::uint32_t asked = 0;
    std::uint32_t own = 0;
  };

  std::string name;
  bool stores = false;
  std::size_t bytesPerThread = 0;
  /// In the order of their addresses.
  std::vector<Sector> sectors = {};

  std::size_t askedBytes() const;
};

struct PixelOwner {
  Pixel pixel;
  ImageKernel kernel;
  /// Within the whole launch.
  std::size_t thread;
  std::size_t blockSize;
  /// Of every kernel that the pixel passes through, in order.
  std::vector<WarpAccess> accesses;

  std::size_t block() const { return thread / blockSize; }
  std::size_t threadInBlock() const { return thread % blockSize; }
  std::size_t warpInBlock() const { return threadInBlock() / kWarpThreads; }
  std::size_t lane() const { return thread % kWarpThreads; }
  std::size_t sectors() const;
  /// Of the bytes in those sectors, the share that was asked for.
  double usedShare() const;
};

/// The pixel must be in the image. For the planar kernels, the thread is that of the one that converts.
PixelOwner ownerOf(Pixel pixel, ImageKernel kernel, const ImageJob& job);

std::size_t blocksLaunched(ImageKernel kernel, const ImageJob& job);

}  // namespace voxelscope
