#include "core/image/pixel_owner.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>

namespace voxelscope {
namespace {

constexpr std::array kChannelNames{"R", "G", "B"};

/// The threads of a warp that have work, and the one among them that is asked about.
class Warp {
public:
  Warp(std::size_t thread, std::size_t threads)
      : m_own(thread),
        m_first(thread - thread % kWarpThreads),
        m_end(std::min(threads, m_first + kWarpThreads)) {}

  std::size_t first() const { return m_first; }

  WarpAccess access(std::string name, std::size_t bytes,
                    const std::function<std::size_t(std::size_t thread)>& addressOf) const {
    std::map<std::size_t, WarpAccess::Sector> touched;
    for (std::size_t thread = m_first; thread < m_end; ++thread) {
      for (std::size_t byte = addressOf(thread); byte < addressOf(thread) + bytes; ++byte) {
        auto& sector =
            touched.try_emplace(byte / kSectorBytes, WarpAccess::Sector{byte / kSectorBytes}).first->second;
        sector.asked |= 1U << byte % kSectorBytes;
        if (thread == m_own) sector.own |= 1U << byte % kSectorBytes;
      }
    }
    const bool stores = name.starts_with("store");
    WarpAccess result{std::move(name), stores, bytes};
    for (const auto& [index, sector] : touched) result.sectors.push_back(sector);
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
      return 16 * (vectors * warp.first() + part * kWarpThreads + t - warp.first());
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
  return std::array<std::size_t, 3>{1, 4, 16}.at(static_cast<std::size_t>(kernel));
}

std::size_t WarpAccess::askedBytes() const {
  std::size_t bytes = 0;
  for (const Sector& sector : sectors) bytes += std::popcount(sector.asked);
  return bytes;
}

std::size_t PixelOwner::sectors() const {
  std::size_t count = 0;
  for (const WarpAccess& access : accesses) count += access.sectors.size();
  return count;
}

double PixelOwner::usedShare() const {
  std::size_t bytes = 0;
  for (const WarpAccess& access : accesses) bytes += access.askedBytes();
  return static_cast<double>(bytes) / static_cast<double>(kSectorBytes * sectors());
}

PixelOwner ownerOf(Pixel pixel, ImageKernel kernel, const ImageJob& job) {
  constexpr std::array kAccesses{perPixelAccesses, planarAccesses, wideAccesses};
  const std::size_t index = static_cast<std::size_t>(pixel.y) * job.image->width + pixel.x;
  return {pixel, kernel, index / pixelsPerThread(kernel), static_cast<std::size_t>(job.settings.blockSize),
          kAccesses.at(static_cast<std::size_t>(kernel))(index, job)};
}

std::size_t blocksLaunched(ImageKernel kernel, const ImageJob& job) {
  return (threadsOf(kernel, job) + job.settings.blockSize - 1) / job.settings.blockSize;
}

}  // namespace voxelscope
