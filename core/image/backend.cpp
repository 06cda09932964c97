#include "core/image/backend.hpp"

#include "core/base/parallel.hpp"
#include "core/image/host_converters.hpp"

#include <cstring>

namespace voxelscope {
namespace {

using Convert = void (*)(const FrameView&);

class HostRunner final : public ImageRunner {
public:
  HostRunner(const ImageJob& job, int threads, Convert convert)
      : m_job(job), m_threads(threads), m_frames(job), m_convert(convert) {}

  bool take(const ImageJob& job) override {
    if (!m_job.sameShapeAs(job)) return false;
    m_job = job;
    m_frames.fill(*job.image);
    return true;
  }

  Lap run(const Task& task) override {
    Trace spans = trace(task);
    const double ms = spans.back().endMs;
    return {ms, {{stageOf(m_job.settings.op), ms}}, std::move(spans)};
  }

  Trace trace(const Task& task) override {
    Trace spans;
    spans.reserve(m_job.settings.frames);
    m_threads.run([&] {
      const Stopwatch watch;
      for (int frame = 0; frame < m_job.settings.frames; ++frame) {
        task.throwIfCancelled();
        const double start = watch.ms();
        m_convert({m_job.settings.op, m_frames.input(frame), m_job.input(), m_frames.output(frame),
                   m_job.output(), m_taps});
        spans.push_back({"host", stageOf(m_job.settings.op), SpanKind::Compute, frame, start, watch.ms()});
      }
    });
    return spans;
  }

  Converted result() override { return m_frames.result(); }

private:
  ImageJob m_job;
  ThreadLimit m_threads;
  HostFrames m_frames;
  Convert m_convert;
  Taps m_taps = tapsOf(m_job.settings.op, m_job.settings.kernel);
};

template <Convert kConvert>
std::unique_ptr<ImageRunner> prepareOnHost(const ImageJob& job, int threads) {
  return std::make_unique<HostRunner>(job, threads, kConvert);
}

/// The formula of most tutorials. The cast drops the fraction, so about half of all colours come out 1 too
/// dark.
std::uint8_t truncatedGrey(unsigned red, unsigned green, unsigned blue) {
  return static_cast<std::uint8_t>(0.299F * static_cast<float>(red) + 0.587F * static_cast<float>(green) +
                                   0.114F * static_cast<float>(blue));
}

template <auto kGrey>
void convertPlainly(const FrameView& frame) {
  for (int y = 0; y < frame.input.height; ++y) {
    for (int x = 0; x < frame.input.width; ++x)
      convertPixel<kGrey>(frame.op, frame.rowIn(y) + 3 * x, frame.rowOut(y) + frame.output.channels * x);
  }
}

void followDefinition(const FrameView& frame) {
  if (isConversion(frame.op)) return convertPlainly<greyOf>(frame);
  std::array<std::uint32_t, kGreyLevels> counts{};
  for (int y = 0; y < frame.input.height; ++y) {
    for (int x = 0; x < frame.input.width; ++x) {
      const std::uint8_t* pixel = frame.rowIn(y) + 3 * x;
      if (frame.op == ImageOp::Histogram) {
        ++counts[greyOf(pixel[0], pixel[1], pixel[2])];
      } else {
        filterPixel(frame.op, frame.taps, frame.in, frame.input, x, y,
                    frame.rowOut(y) + frame.output.channels * x);
      }
    }
  }
  if (frame.op == ImageOp::Histogram) std::memcpy(frame.out, counts.data(), sizeof(counts));
}

void runWithSimd(const FrameView& frame) {
  if (isConversion(frame.op)) return convertWithSimd(frame);
  (isFilter(frame.op) ? filterWithSimd : countWithSimd)(frame);
}

}  // namespace

std::vector<ImageBackend> hostImageBackends() {
  using enum Processor;
  using enum Purpose;
  return {{{"cpu", "SIMD in 16-bit lanes, on all threads.", Threads, prepareOnHost<runWithSimd>}},
          {{"opencv", "OpenCV's cvtColor, GaussianBlur, Sobel and calcHist.", Threads,
            prepareOnHost<convertWithOpenCv>, Library}},
          {{"reference", "The definition as plain loops on one thread.", OneThread,
            prepareOnHost<followDefinition>, Definition}},
          {{"float-truncated", "0.299 R + 0.587 G + 0.114 B in float32, cast to a byte. It is not exact.",
            OneThread, prepareOnHost<convertPlainly<truncatedGrey>>, Teaching},
           false,
           ImageBackend::Scope::Conversions}};
}

}  // namespace voxelscope
