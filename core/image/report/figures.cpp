#include "core/image/report/figures.hpp"

#include "core/base/text.hpp"
#include "core/image/parameters.hpp"
#include "core/lessons/run_figures.hpp"

namespace voxelscope {

Figures figuresOf(const ImageReport& report, const PixelOwner* owner) {
  const ImageJob& job = report.job;
  Figures figures{{{"width", formatCount(job.image->width)},
                   {"height", formatCount(job.image->height)},
                   {"pixels", formatCount(job.input().pixels())},
                   {"frames", formatCount(job.settings.frames)},
                   {"block_size", formatCount(job.settings.blockSize)},
                   {"bytes.in", formatBytes(static_cast<std::size_t>(trafficOf(report.job).inputBytes))},
                   {"bytes.out", formatBytes(static_cast<std::size_t>(trafficOf(report.job).resultBytes))}}};
  if (const auto& d = report.difference)
    figures.values.insert({{"differing", formatCount(d->differingPixels)},
                           {"differing_share", formatShare(shareOf(d->differingPixels, d->pixels))},
                           {"difference.max", formatCount(d->largest)},
                           {"difference.mean", formatNumber(d->mean)}});
  if (const ImageRun* a = report.run(0); a != nullptr && a->uploadsMs)
    figures.values.insert({{"a.uploads", formatDuration(a->uploadsMs->median)},
                           {"a.over_uploads", formatRatio(report.totalMs(0) / a->uploadsMs->median)}});
  if (owner != nullptr)
    figures.values.insert({{"pixel.x", formatCount(owner->pixel.x)},
                           {"pixel.y", formatCount(owner->pixel.y)},
                           {"pixel.thread", formatCount(owner->thread)},
                           {"pixel.block", formatCount(owner->block())},
                           {"pixel.thread_in_block", formatCount(owner->threadInBlock())},
                           {"pixel.warp", formatCount(owner->warpInBlock())},
                           {"pixel.lane", formatCount(owner->lane())},

                           {"blocks", formatCount(blocksLaunched(owner->kernel, job))}});
  if (owner != nullptr && !owner->accesses.empty())
    figures.values.insert({{"warp.sectors", formatCount(sectorsOf(owner->accesses))},
                           {"warp.pixels", formatCount(kWarpLanes * pixelsPerThread(owner->kernel))},
                           {"warp.used", formatShare(usedShareOf(owner->accesses))}});
  addParameterFigures(figures, kImageParameters, job.settings);
  addSpeedupFigures(figures, speedups(report));
  return figures;
}

}  // namespace voxelscope
