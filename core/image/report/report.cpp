#include "core/image/report/report.hpp"

#include "core/base/text.hpp"
#include "core/image/test_images.hpp"
#include "core/io/drive/drive.hpp"
#include "core/io/read_input.hpp"
#include "core/io/recording/topics.hpp"
#include "core/report/common_text.hpp"
#include "core/timing/bandwidth.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {

std::string settingsText(const ImageSettings& settings, bool onGpu) {
  std::string text(keyOf(settings.op));
  if (isFilter(settings.op)) text += fmt::format(" {0} x {0}", settings.kernel);
  text += ", " + formatCount(settings.frames, "frame");
  if (settings.rowPadding > 0)
    text += fmt::format(", rows padded by {}", formatCount(settings.rowPadding, "byte"));
  if (!onGpu) return text;
  return text + fmt::format("; on the GPU {}, blocks of {}, {} memory",
                            formatCount(std::min(settings.streams, settings.frames), "stream"),
                            settings.blockSize, settings.pinned ? "pinned" : "pageable");
}

namespace {

std::string bandwidthText(const Timings& timings) {
  const std::vector<Bandwidth>& rows = timings.bandwidths;
  const bool cached =
      !timings.gpu && !rows.empty() && rows[0].ceiling > 0 && rows[0].achieved() > rows[0].ceiling;
  return plainText(bandwidthTable(rows)) +
         (cached ? "  Frames that stay in a cache can beat that copy, which does not.\n" : "");
}

}  // namespace

ImageInput openImageInput(const std::string& name, const ImportChoices& import) {
  if (hasFrames(name) || import.frame)
    return openImageFrame(Drive({name}, import, FrameKind::Pictures), import.frame.value_or(0));
  const Stopwatch loading;
  auto image = std::make_shared<const Image>(openImage(name));
  return {name, std::move(image), loading.ms()};
}

ImageInput openImageFrame(const Drive& drive, std::size_t frame) {
  const Drive::Part& part = drive.partOf(frame);
  if (!part.recording) return openImageInput(drive.pathOf(frame));
  const Stopwatch loading;
  Image image;
  namingInput(drive.nameOf(frame),
              [&] { image = readRecordedPicture(*part.recording, drive.importOf(frame)); });
  if (!image.note.empty()) image.note = part.input + ": " + image.note + ".";
  return {part.input, std::make_shared<const Image>(std::move(image)), loading.ms(), drive.importOf(frame)};
}

std::string ImageReport::inputName() const {
  return CloudSource{.name = name, .format = {}, .import = import}.frameName();
}

FrameValues frameValuesOf(const ImageReport& report) {
  if (!report.difference) return {};
  return {
      {{"differing_pixels", "pixels off from B"}, static_cast<double>(report.difference->differingPixels)}};
}

NamedStatistics ImageRun::furtherFigures() const {
  if (!uploadsMs) return {};
  return {{"uploads alone", *uploadsMs}};
}

std::string differenceText(const ImageDifference& d, ImageOp op) {
  const char* noun = op == ImageOp::Histogram ? "bin" : "pixel";
  if (d.differingPixels == 0) return "A and B are equal in all " + formatCount(d.pixels, noun) + ".";
  return fmt::format("A and B differ in {} of {}, by at most {}. A − B is {:.3g} on average.",
                     formatCount(d.differingPixels), formatCount(d.pixels, noun), d.largest, d.mean);
}

std::string imageSummary(const ImageReport& report) {
  constexpr std::array kResults{"RGB to grey",   "BGR to RGB",  "BGR to grey in one pass",
                                "Gaussian blur", "Sobel edges", "histogram"};
  const ImageJob& job = report.job;
  return fmt::format("{} of {} × {}, {}: {} in, {} out", formatCount(job.settings.frames, "frame"),
                     job.image->width, job.image->height,
                     kResults.at(static_cast<std::size_t>(job.settings.op)),
                     formatBytes(static_cast<std::size_t>(trafficOf(report.job).inputBytes)),
                     formatBytes(static_cast<std::size_t>(trafficOf(report.job).resultBytes)));
}

Traffic trafficOf(const ImageJob& job) {
  const auto bytesOf = [&](const PixelLayout& layout) {
    return static_cast<double>(layout.pixels()) * layout.channels * job.settings.frames;
  };
  return {bytesOf(job.input()), bytesOf(job.output()), stageOf(job.settings.op)};
}

ImageReport ImageReport::blank(Machine machine, const ImageInput& input, const ImageRequest& request) {
  ImageReport report{
      {std::move(machine)}, input.name, {input.image, request.settings}, input.loadMs, request};
  report.import = input.import;
  for (const std::string& name : request.sides) report.add({Side::Kind::Backend, name});
  return report;
}

bool ImageReport::ranOnGpu() const {
  return (run(0) != nullptr && run(0)->threads == 0) || (run(1) != nullptr && run(1)->threads == 0);
}

void ImageReport::compare() {
  if (run(0) == nullptr || run(1) == nullptr) return;
  difference = compareImages(*run(0)->result, *run(1)->result);
  // Equal results are held, and saved, once.
  if (difference->differingPixels == 0) sides[1].run.value().result = run(0)->result;
}

std::vector<std::string> ImageReport::warnings() const {
  std::vector<std::string> all = refusals();
  if (job.image && !job.image->note.empty()) all.insert(all.begin(), job.image->note);
  return all;
}

std::string imageText(const ImageReport& report) {
  const Image& image = *report.job.image;
  std::string text =
      labelledLine("Input", fmt::format("{}: {} x {}; loaded in {}", printable(report.inputName()),
                                        image.width, image.height, formatDuration(report.loadMs)));
  text += labelledLine("Work", settingsText(report.job.settings, report.ranOnGpu()));
  text += machineLines(report.machine);
  for (std::size_t side = 0; side < report.sides.size(); ++side) {
    if (const Timings* timings = report.timings(side))
      text += sideBlock(report, side) + bandwidthText(*timings);
  }
  text += "\n";
  if (report.difference) text += differenceText(*report.difference, report.job.settings.op) + "\n";
  return text + linesOf(speedupSentences(report)) + linesOf(verdictOf(report.timedRuns()));
}

}  // namespace voxelscope
