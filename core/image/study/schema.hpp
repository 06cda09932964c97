#pragma once

#include "core/image/study/study.hpp"
#include "core/study/common_schema.hpp"

// What a study of an image holds. See common_schema.hpp.
namespace voxelscope {

constexpr ImageOp lastOf(ImageOp) {
  return ImageOp::Fused;
}
constexpr ImageKernel lastOf(ImageKernel) {
  return ImageKernel::Wide;
}
constexpr ImagePane lastOf(ImagePane) {
  return ImagePane::Difference;
}

// Pixels are kept as PNG, in which a test chart takes little room.

template <class Io>
void describe(Io& io, Converted& converted) {
  PixelLayout& layout = converted.layout;
  io("channels", layout.channels);
  if constexpr (Io::kReads) {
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
  io("op", request.settings.op);
  io("pinned", request.settings.pinned);
  io("frames", request.settings.frames);
  io("row_padding", request.settings.rowPadding);
  io("streams", request.settings.streams);
  io("block_size", request.settings.blockSize);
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
  io("backend", run.backend);
  io("threads", run.threads);
  io.nullable("result", run.result);
  io("first_call_ms", run.firstCallMs);
  io("timings", run.timings);
  io("uploads", run.uploadsMs);
  io("gpu_ceilings", run.gpuCeilings);
  if constexpr (Io::kReads) run.trace = run.timings.trace;
}

/// The difference follows from the rest, and is worked out on loading.
template <class Io>
void describe(Io& io, ImageReport& report) {
  io("machine", report.machine);
  io("name", report.name);
  io("load_ms", report.loadMs);
  io("request", report.request);
  io("runs", report.runs);
  io("others", report.others);
  io("refusals", report.refusals);
  io("gpu_ceilings", report.gpuCeilings);
  io("host_ceilings", report.hostCeilings);
  if constexpr (Io::kReads) {
    Image image = decodePng(io.blob("png"));
    io.added("note", image.note);
    report.job = {std::make_shared<const Image>(std::move(image)), report.request.settings};
    const PixelLayout wanted = report.job.output();
    io.require(report.runs.size() <= 2 && report.hostCeilings.size() == report.runs.size(), "the sides");
    for (const ImageRun& run : report.runs)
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
}

}  // namespace voxelscope
