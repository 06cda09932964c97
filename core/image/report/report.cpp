#include "core/image/report/report.hpp"

#include "core/base/text.hpp"
#include "core/report/common_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {

std::string settingsText(const ImageSettings& settings, bool onGpu) {
  std::string text = fmt::format("{}, {}", keyOf(settings.op), formatCount(settings.frames, "frame"));
  if (settings.rowPadding > 0)
    text += fmt::format(", rows padded by {}", formatCount(settings.rowPadding, "byte"));
  if (!onGpu) return text;
  return text + fmt::format("; on the GPU {}, blocks of {}, {} memory",
                            formatCount(std::min(settings.streams, settings.frames), "stream"),
                            settings.blockSize, settings.pinned ? "pinned" : "pageable");
}

namespace {

std::string runText(const ImageReport& report, std::size_t side) {
  const ImageRun& run = report.runs[side];
  if (!run.timed()) return {};
  const std::vector<Bandwidth> rows = report.bandwidths(side);
  const bool cached =
      run.threads > 0 && !rows.empty() && rows[0].ceiling > 0 && rows[0].achieved() > rows[0].ceiling;
  return fmt::format(
      "\n{}{} ({})\n{}{}", report.runs.size() > 1 ? sideLetter(side) + ", " : "", run.backend,
      processorText(run.threads), timingDetails(run.timings, run.firstCallMs, furtherFigures(run)),
      plainText(bandwidthTable(rows)) +
          (cached ? "  Frames that stay in a cache can beat that copy, which does not.\n" : ""));
}

}  // namespace

NamedStatistics furtherFigures(const ImageRun& run) {
  if (!run.uploadsMs) return {};
  return {{"uploads alone", *run.uploadsMs}};
}

std::string differenceText(const ImageDifference& d) {
  if (d.differingPixels == 0) return "A and B are equal in all " + formatCount(d.pixels, "pixel") + ".";
  return fmt::format("A and B differ in {} of {}, by at most {}. A less B is {:.3g} on average.",
                     formatCount(d.differingPixels), formatCount(d.pixels, "pixel"), d.largest, d.mean);
}

std::string imageSummary(const ImageReport& report) {
  constexpr std::array kResults{"RGB to grey", "BGR to RGB", "BGR to grey in one pass"};
  const ImageJob& job = report.job;
  return fmt::format("{} of {} × {}, {}: {} in, {} out", formatCount(job.settings.frames, "frame"),
                     job.image->width, job.image->height,
                     kResults.at(static_cast<std::size_t>(job.settings.op)),
                     formatBytes(static_cast<std::size_t>(report.traffic().inputBytes)),
                     formatBytes(static_cast<std::size_t>(report.traffic().resultBytes)));
}

Traffic ImageReport::traffic() const {
  const auto bytesOf = [&](const PixelLayout& layout) {
    return static_cast<double>(layout.pixels()) * layout.channels * job.settings.frames;
  };
  return {bytesOf(job.input()), bytesOf(job.output())};
}

std::vector<Bandwidth> ImageReport::bandwidths(std::size_t side) const {
  const Timings& timings = runs.at(side).timings;
  std::vector<Bandwidth> rows =
      bandwidthsOf(timings, traffic(), gpuCeilings, timings.gpu ? 0 : hostCeilings.at(side));
  if (!timings.gpu && !rows.empty()) rows[0].what = "convert";
  return rows;
}

std::vector<std::string> ImageReport::verdict() const {
  std::vector<NamedTimings> all;
  for (const auto* list : {&runs, &others}) {
    for (const ImageRun& run : *list) {
      if (run.timed()) all.push_back({run.backend, run.timings});
    }
  }
  return verdictOf(all);
}

std::vector<std::string> ImageReport::warnings() const {
  std::vector<std::string> all;
  if (job.image && !job.image->note.empty()) all.push_back(job.image->note);
  for (const std::string& refusal : refusals) all.push_back(refusal + ".");
  return all;
}

std::string ImageReport::refusalFor(const std::string& backend) const {
  const std::string opening = backend + " did not run: ";
  for (const std::string& refusal : refusals) {
    if (refusal.starts_with(opening)) return refusal.substr(opening.size());
  }
  return {};
}

std::vector<Speedup> ImageReport::speedups() const {
  if (runs.size() < 2) return {};
  return speedupsBetween({runs[0].backend, runs[0].timings}, {runs[1].backend, runs[1].timings});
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
