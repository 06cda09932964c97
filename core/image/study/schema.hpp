#pragma once

#include "core/image/parameters.hpp"
#include "core/image/study/study.hpp"
#include "core/study/common_schema.hpp"
#include "core/study/sequence_schema.hpp"

// What a study of an image holds. See common_schema.hpp.
namespace voxelscope {

constexpr ImageOp lastOf(ImageOp) {
  return ImageOp::Histogram;
}
constexpr ImageKernel lastOf(ImageKernel) {
  return ImageKernel::Shared;
}
constexpr ImagePane lastOf(ImagePane) {
  return ImagePane::Difference;
}

// Pixels are kept as PNG, in which a test chart takes little room.

template <class Io>
void describe(Io& io, Converted& converted) {
  PixelLayout& layout = converted.layout;
  io("channels", layout.channels);
  if (converted.isHistogram()) {
    io("counts", converted.bytes);
    if constexpr (Io::kReads) {
      layout = kHistogramLayout;
      io.require(converted.bytes.size() == layout.bytes(), "a histogram");
    }
  } else if constexpr (Io::kReads) {
    Image image = decodePng(io.blob("png"));
    io.require(layout.channels == 1 || layout.channels == 3, "a result's channels");
    layout = {image.width, image.height, layout.channels, std::size_t{1} * image.width * layout.channels};
    converted.bytes.resize(layout.bytes());
    for (std::size_t i = 0; i < layout.bytes(); ++i)
      converted.bytes[i] = image.pixels[3 / layout.channels * i];
  } else {
    io.blob("png", encodePng(layout.width, layout.height, converted.bytes));
  }
}

template <class Io>
void describe(Io& io, ImageRequest& request) {
  describeParameters(io, kImageParameters, request.settings);
  io("sides", request.sides);
  if constexpr (Io::kReads) validate(request.settings);
}

template <class Io>
void describe(Io& io, GpuCeilings& ceilings) {
  io("upload", ceilings.upload);
  io("download", ceilings.download);
  io("device", ceilings.device);
}

template <class Io>
void describe(Io& io, ImageRun& run) {
  describeRun(io, run);
  io.nullable("result", run.result);
  // A run that was not timed is stored with a count of 0.
  Timings timings = run.timings.value_or(Timings());
  io("timings", timings);
  if (Io::kReads && timings.total.count > 0) run.timings = timings;
  io("uploads", run.uploadsMs);
  io("gpu_ceilings", run.gpuCeilings);
}

/// An image study lists runs and refusals apart.
struct StoredImageSides {
  /// Those of A and B that have a result, from `firstSide` on.
  std::vector<ImageRun> runs;
  std::size_t firstSide = 0;
  /// Those that were only timed.
  std::vector<ImageRun> others;
  /// Each is "NAME did not run: REASON".
  std::vector<std::string> refusals;
  /// These two repeat what the runs hold.
  GpuCeilings gpuCeilings;
  std::vector<double> hostCeilings;
};

StoredImageSides storedSides(const ImageReport& report);
/// The report must have its request.
void restoreSides(const StoredImageSides& stored, ImageReport& report);

/// The difference follows from the rest, and is worked out on loading.
template <class Io>
void describe(Io& io, ImageReport& report) {
  io("machine", report.machine);
  io("name", report.name);
  io.added("import", report.import);
  io("load_ms", report.loadMs);
  io("request", report.request);
  StoredImageSides stored = Io::kReads ? StoredImageSides() : storedSides(report);
  io("runs", stored.runs);
  io("others", stored.others);
  io("refusals", stored.refusals);
  io("gpu_ceilings", stored.gpuCeilings);
  io("host_ceilings", stored.hostCeilings);
  io.added("first_side", stored.firstSide);
  if constexpr (Io::kReads) {
    Image image = decodePng(io.blob("png"));
    io.added("note", image.note);
    report.job = {std::make_shared<const Image>(std::move(image)), report.request.settings};
    const PixelLayout wanted = report.job.output();
    io.require(stored.firstSide <= 1 && stored.firstSide + stored.runs.size() <= 2, "the sides");
    restoreSides(stored, report);
    for (const ImageRun& run : stored.runs)
      io.require(run.result && run.result->layout.width == wanted.width &&
                     run.result->layout.height == wanted.height &&
                     run.result->layout.channels == wanted.channels,
                 "a result's size");
  } else {
    io("note", report.job.image->note);
    io.blob("png", encodePng(report.job.image->width, report.job.image->height, report.job.image->pixels));
  }
}

template <class Io>
void describe(Io& io, Pixel& pixel) {
  io("x", pixel.x);
  io("y", pixel.y);
}

template <class Io>
void describe(Io& io, ImageChoices& choices) {
  io("scale", choices.viewport.scale);
  io("x", choices.viewport.x);
  io("y", choices.viewport.y);
  io("overlay", choices.overlay);
  io("pinned", choices.pinned);
  io("shows_b", choices.showsB);
  io("full_difference", choices.fullDifference);
  io("maximised", choices.maximised);
  if constexpr (Io::kReads)
    io.require(std::isfinite(choices.viewport.scale + choices.viewport.x + choices.viewport.y), "the view");
}

template <class Io>
void describe(Io& io, ImageStudy& study) {
  io("report", study.report);
  io("choices", study.choices);
  io.added("results_tab", study.resultsTab);
  io.added("history", study.history);
  io.added("sequence", study.sequence);
}

}  // namespace voxelscope
