#include "core/report/image_report.hpp"

#include "core/base/text.hpp"
#include "core/report/tables.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

std::string settingsText(const ImageSettings& settings, bool onGpu) {
  std::string text = fmt::format("{}, {}", keyOf(settings.op), formatCount(settings.frames, "frame"));
  if (settings.rowPadding > 0)
    text += fmt::format(", rows padded by {}", formatCount(settings.rowPadding, "byte"));
  if (!onGpu) return text;
  return text + fmt::format("; on the GPU {}, blocks of {}, {} memory",
                            formatCount(std::min(settings.streams, settings.frames), "stream"),
                            settings.blockSize, settings.pinned ? "pinned" : "pageable");
}

std::string runText(const ImageReport& report, std::size_t side) {
  const ImageRun& run = report.runs[side];
  NamedStatistics more;
  if (run.uploadsMs) more.emplace_back("uploads alone", *run.uploadsMs);
  Table table{{"", "achieved", "large plain copy", "share"}};
  const std::vector<Bandwidth> rows = report.bandwidths(side);
  const bool cached = run.threads > 0 && rows[0].achieved() > rows[0].ceiling;
  for (const Bandwidth& row : rows)
    table.push_back({row.what, formatNumber(row.achieved()) + " GB/s", formatNumber(row.ceiling) + " GB/s",
                     fmt::format("{:.0f}%", 100 * row.achieved() / row.ceiling)});
  return fmt::format(
      "\n{}{} ({})\n{}{}", report.runs.size() > 1 ? sideLetter(side) + ", " : "", run.backend,
      run.threads == 0 ? "GPU" : formatCount(run.threads, "thread"),
      timingDetails(run.timings, run.firstCallMs, more),
      plainText(table) +
          (cached ? "  Frames that stay in a cache can beat that copy, which does not.\n" : ""));
}

std::string differenceText(const ImageDifference& d) {
  if (d.differingPixels == 0) return "A and B are equal in all " + formatCount(d.pixels, "pixel") + ".";
  return fmt::format("A and B differ in {} of {}, by at most {}. A less B is {:.3g} on average.",
                     formatCount(d.differingPixels), formatCount(d.pixels, "pixel"), d.largest, d.mean);
}

}  // namespace

std::vector<Bandwidth> ImageReport::bandwidths(std::size_t side) const {
  const Timings& timings = runs.at(side).timings;
  const auto bytesOf = [&](const PixelLayout& layout) {
    return static_cast<double>(layout.pixels()) * layout.channels * job.settings.frames;
  };
  const double in = bytesOf(job.input());
  const double out = bytesOf(job.output());
  if (!timings.gpu) return {{"convert", in + out, timings.total.median, hostCeilings.at(side)}};
  return {{"upload", in, stageMs(timings, "upload"), gpuCeilings.upload},
          {"kernels", in + out, timings.gpu->device.median, gpuCeilings.device},
          {"download", out, stageMs(timings, "download"), gpuCeilings.download}};
}

std::vector<std::string> ImageReport::verdict() const {
  std::vector<NamedTimings> all;
  all.reserve(runs.size());
  for (const ImageRun& run : runs) all.push_back({run.backend, run.timings});
  const auto onGpu = std::ranges::find(runs, 0, &ImageRun::threads);
  return onGpu != runs.end() ? verdictOf(onGpu->timings, all) : std::vector<std::string>();
}

std::vector<Speedup> ImageReport::speedups() const {
  if (runs.size() < 2) return {};
  return voxelscope::speedups({.backend = runs[0].backend, .timings = runs[0].timings},
                              {.backend = runs[1].backend, .timings = runs[1].timings});
}

std::string imageText(const ImageReport& report) {
  const Image& image = *report.job.image;
  std::string text = labelledLine("Input", fmt::format("{}: {} x {}; loaded in {}", report.name, image.width,
                                                       image.height, formatDuration(report.loadMs)));
  text += labelledLine(
      "Work", settingsText(report.job.settings, std::ranges::count(report.runs, 0, &ImageRun::threads) > 0));
  text += machineLines(report.machine);
  for (std::size_t side = 0; side < report.runs.size(); ++side) text += runText(report, side);
  text += "\n";
  if (report.difference) text += differenceText(*report.difference) + "\n";
  for (const Speedup& speedup : report.speedups()) text += speedup.sentence() + "\n";
  for (const std::string& sentence : report.verdict()) text += sentence + "\n";
  return text;
}

}  // namespace voxelscope
