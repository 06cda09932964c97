#include "core/image/pixel_owner.hpp"

#include "core/image/filter.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace voxelscope {
namespace {

constexpr std::array kChannelNames{"R", "G", "B"};

/// The threads of a warp that have work, and the one among them that is asked about.
class Warp {
public:
  Warp(std::size_t thread, std::size_t threads)
      : m_own(thread),
        m_first(thread - thread % kWarpLanes),
        m_end(std::min(threads, m_first + kWarpLanes)) {}

  std::size_t first() const { return m_first; }

  WarpAccess access(std::string name, std::size_t bytes,
                    const std::function<std::size_t(std::size_t thread)>& addressOf) const {
    const bool stores = name.starts_with("store");
    WarpAccess result{std::move(name), stores, bytes};
    for (std::size_t thread = m_first; thread < m_end; ++thread)
      result.add(addressOf(thread), thread == m_own);
    return result;
  }

private:
  std::size_t m_own;
  std::size_t m_first;
  std::size_t m_end;
};

std::size_t threadsOf(ImageKernel kernel, const ImageJob& job) {
  return (job.input().pixels() + pixelsPerThread(kernel) - 1) / pixelsPerThread(kernel);
}

std::size_t blocksInRow(const ThreadLayout::Tiles& tiles, const ImageJob& job) {
  return static_cast<std::size_t>(std::ceil((job.image->width - 0.01) / tiles.width()));
}

std::size_t offsetOf(std::size_t pixel, const PixelLayout& layout) {
  return pixel / layout.width * layout.step + pixel % layout.width * layout.channels;
}

std::string storeName(const ImageJob& job, int part) {
  return job.output().channels == 1 ? "store" : "store " + std::to_string(part + 1);
}

std::vector<WarpAccess> perPixelAccesses(std::size_t pixel, const ImageJob& job) {
  const Warp warp(pixel, job.input().pixels());
  std::vector<WarpAccess> all;
  all.reserve(3 + job.output().channels);
  for (int c = 0; c < 3; ++c)
    all.push_back(warp.access(std::string("load ") + kChannelNames.at(c), 1,
                              [&](std::size_t t) { return offsetOf(t, job.input()) + c; }));
  for (int c = 0; c < job.output().channels; ++c)
    all.push_back(
        warp.access(storeName(job, c), 1, [&](std::size_t t) { return offsetOf(t, job.output()) + c; }));
  return all;
}

std::vector<WarpAccess> planarAccesses(std::size_t pixel, const ImageJob& job) {
  const std::size_t words = threadsOf(ImageKernel::Planar, job);
  const Warp splitting(pixel, job.input().pixels());
  const Warp converting(pixel / 4, words);
  std::vector<WarpAccess> all;
  all.reserve(3 + job.output().channels);
  for (int c = 0; c < 3; ++c) {
    const std::string channel = kChannelNames.at(c);
    all.push_back(splitting.access("load " + channel, 1, [&](std::size_t t) { return 3 * t + c; }));
    all.push_back(splitting.access("store " + channel, 1, [&](std::size_t t) { return 4 * words * c + t; }));
  }
  for (int c = 0; c < 3; ++c)
    all.push_back(converting.access(std::string("plane ") + kChannelNames.at(c), 4,
                                    [&](std::size_t t) { return 4 * (words * c + t); }));
  const int channels = job.output().channels;
  for (int c = 0; c < channels; ++c)
    all.push_back(
        converting.access(storeName(job, c), 4, [&](std::size_t t) { return 4 * (t * channels + c); }));
  return all;
}

// Every thread of the last warp takes part, in the slack beyond the image.
std::vector<WarpAccess> wideAccesses(std::size_t pixel, const ImageJob& job) {
  const Warp warp(pixel / 16, SIZE_MAX);
  const auto inOrder = [&](std::string name, std::size_t vectors, std::size_t part) {
    return warp.access(std::move(name), 16, [&](std::size_t t) {
      return 16 * (vectors * warp.first() + part * kWarpLanes + t - warp.first());
    });
  };
  std::vector<WarpAccess> all;
  all.reserve(3 + job.output().channels);
  for (int part = 0; part < 3; ++part) all.push_back(inOrder("load " + std::to_string(part + 1), 3, part));
  for (int part = 0; part < job.output().channels; ++part)
    all.push_back(inOrder(storeName(job, part), job.output().channels, part));
  return all;
}

}  // namespace

std::optional<ImageKernel> kernelOf(std::string_view backend) {
  const auto* found = std::ranges::find(kKernelBackends, backend);
  if (found == kKernelBackends.end()) return std::nullopt;
  return static_cast<ImageKernel>(found - kKernelBackends.begin());
}

std::size_t pixelsPerThread(ImageKernel kernel) {
  return std::array<std::size_t, 4>{1, 4, 16, 1}.at(static_cast<std::size_t>(kernel));
}

ImageKernel kernelFor(ImageOp op, ImageKernel kernel) {
  return kernel == (isConversion(op) ? ImageKernel::Shared : ImageKernel::Planar) ? ImageKernel::PerPixel
                                                                                  : kernel;
}

ThreadLayout threadLayoutOf(ImageKernel kernel, const ImageSettings& settings) {
  const bool wide = kernel == ImageKernel::Wide;
  ThreadLayout layout{pixelsPerThread(kernel), static_cast<std::size_t>(settings.blockSize)};
  // Its threads go over the block's pixels several times.
  if (wide && settings.op == ImageOp::Histogram) layout.blockSize *= kTunedHistogramSteps;
  if (!isFilter(settings.op)) return layout;
  constexpr int kAcross = kWarpLanes;
  const bool strips = wide && hasTunedFilter(settings.op, settings.kernel);
  const double stripWidth = settings.op == ImageOp::Blur ? 16.0 / 3 : 16;
  layout.tiles = {strips ? stripWidth : 1, strips ? kTunedRows : 1, kAcross, settings.blockSize / kAcross,
                  settings.kernel / 2};
  return layout;
}

PixelOwner ownerOf(Pixel pixel, ImageKernel kernel, const ImageJob& job) {
  const ThreadLayout layout = threadLayoutOf(kernel, job.settings);
  const auto blockSize = static_cast<std::size_t>(job.settings.blockSize);
  if (const auto& tiles = layout.tiles) {
    const auto [x, y] = tiles->threadOf(pixel);
    const std::size_t block = y / tiles->threadsDown * blocksInRow(*tiles, job) + x / tiles->threadsAcross;
    return {pixel,
            kernel,
            block * blockSize + y % tiles->threadsDown * kWarpLanes + x % kWarpLanes,
            blockSize,
            {}};
  }
  const std::size_t index = static_cast<std::size_t>(pixel.y) * job.image->width + pixel.x;
  const std::size_t group = index / layout.pixelsPerThread;
  PixelOwner owner{pixel, kernel, group / layout.blockSize * blockSize + group % blockSize, blockSize, {}};
  constexpr std::array kAccesses{perPixelAccesses, planarAccesses, wideAccesses};
  if (isConversion(job.settings.op))
    owner.accesses = kAccesses.at(static_cast<std::size_t>(kernel))(index, job);
  return owner;
}

std::size_t blocksLaunched(ImageKernel kernel, const ImageJob& job) {
  const ThreadLayout layout = threadLayoutOf(kernel, job.settings);
  if (const auto& tiles = layout.tiles)
    return blocksInRow(*tiles, job) * ((job.image->height - 1) / tiles->height() + 1);
  return (threadsOf(kernel, job) + layout.blockSize - 1) / layout.blockSize;
}

}  // namespace voxelscope
