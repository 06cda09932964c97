#pragma once

#include "core/display/warp_access.hpp"
#include "core/image/display/choices.hpp"
#include "core/image/job.hpp"

// Who converts a pixel on the GPU, and which memory that touches. It is worked out from the indexing in
// kernels/image/, and so needs no GPU.
namespace voxelscope {

/// As their backends are named, in the order of ImageKernel.
inline constexpr std::array<std::string_view, 4> kKernelBackends{"cuda-basic", "cuda-planar", "cuda",
                                                                 "cuda-shared"};

/// Nothing for a backend that runs on the CPU.
std::optional<ImageKernel> kernelOf(std::string_view backend);
std::size_t pixelsPerThread(ImageKernel kernel);
/// The kernel itself if it has this operation, and otherwise the textbook one.
ImageKernel kernelFor(ImageOp op, ImageKernel kernel);

/// How pixels are dealt out to threads, and threads to blocks.
struct ThreadLayout {
  /// Blocks that are rectangles of the image. A thread has a rectangle too, and a warp is 32 of them in a
  /// row.
  struct Tiles {
    /// A strip of 16 bytes is no whole number of pixels.
    double threadWidth;
    int threadHeight;
    int threadsAcross;
    int threadsDown;
    /// The pixels that a block reads beyond each side.
    int halo = 0;

    double width() const { return threadWidth * threadsAcross; }
    int height() const { return threadHeight * threadsDown; }
    /// Of the thread that has the pixel's first byte, among all threads.
    Pixel threadOf(Pixel pixel) const {
      return {static_cast<int>((pixel.x + 0.01) / threadWidth), pixel.y / threadHeight};
    }

    friend bool operator==(const Tiles&, const Tiles&) = default;
  };

  /// These two are for pixels that are dealt out in order, row after row.
  std::size_t pixelsPerThread = 1;
  std::size_t blockSize = kWarpLanes;
  std::optional<Tiles> tiles = {};

  friend bool operator==(const ThreadLayout&, const ThreadLayout&) = default;
};

ThreadLayout threadLayoutOf(ImageKernel kernel, const ImageSettings& settings);

struct PixelOwner {
  Pixel pixel;
  ImageKernel kernel;
  /// Within the whole launch.
  std::size_t thread;
  std::size_t blockSize;
  /// Of every kernel that the pixel passes through, in order. They are listed for conversions alone.
  std::vector<WarpAccess> accesses;

  std::size_t block() const { return thread / blockSize; }
  std::size_t threadInBlock() const { return thread % blockSize; }
  std::size_t warpInBlock() const { return threadInBlock() / kWarpLanes; }
  std::size_t lane() const { return thread % kWarpLanes; }
};

/// The pixel must be in the image. For the planar kernels, the thread is that of the one that converts.
PixelOwner ownerOf(Pixel pixel, ImageKernel kernel, const ImageJob& job);

std::size_t blocksLaunched(ImageKernel kernel, const ImageJob& job);

}  // namespace voxelscope
