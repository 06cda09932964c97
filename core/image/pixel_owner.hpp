#pragma once

#include "core/image/display/choices.hpp"
#include "core/image/job.hpp"

// Who converts a pixel on the GPU, and which memory that touches. It is worked out from the indexing in
// kernels/image/, and so needs no GPU.
namespace voxelscope {

/// Memory moves in aligned pieces of this many bytes.
inline constexpr std::size_t kSectorBytes = 32;
inline constexpr std::size_t kWarpThreads = 32;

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
  std::size_t blockSize = kWarpThreads;
  std::optional<Tiles> tiles = {};

  friend bool operator==(const ThreadLayout&, const ThreadLayout&) = default;
};

ThreadLayout threadLayoutOf(ImageKernel kernel, const ImageSettings& settings);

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

  /// Adds the bytes that one thread asks for.
  void add(std::size_t address, bool own);
  std::size_t askedBytes() const;
};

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
