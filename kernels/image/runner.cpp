#include "kernels/image/converter.hpp"
#include "kernels/runtime/device_runner.hpp"
#include "kernels/runtime/host_input.hpp"

#include <algorithm>
#include <deque>

namespace voxelscope::gpu {
namespace {

/// The buffers of the frame that a stream is working on.
struct Lane {
  Array<std::uint8_t> in;
  Array<std::uint8_t> out;
  Array<std::uint8_t> scratch;
  DeviceImage image{};
};

void copyRows(std::uint8_t* to, const PixelLayout& toLayout, const std::uint8_t* from,
              const PixelLayout& fromLayout, cudaStream_t stream) {
  if (toLayout.step == fromLayout.step) return copyAsync(to, from, toLayout.bytes(), stream);
  CUDA_CALL(cudaMemcpy2DAsync(to, toLayout.step, from, fromLayout.step, toLayout.rowBytes(), toLayout.height,
                              cudaMemcpyDefault, stream));
}

class GpuRunner final : public ImageRunner, public DeviceRunner {
public:
  GpuRunner(const ImageJob& job, Converter converter)
      : DeviceRunner(job.settings.frames, job.settings.streams),
        m_job(job),
        m_converter(std::move(converter)),
        m_lanes(std::min(job.settings.streams, job.settings.frames)) {
    if (job.input().pixels() > 2'000'000'000) throw Declined("its kernels number pixels in 32 bits");
    const auto onDevice = [alignment = m_converter.rowAlignment](PixelLayout layout) {
      if (alignment) layout.step = (layout.rowBytes() + *alignment - 1) / *alignment * *alignment;
      return layout;
    };
    const PixelLayout input = onDevice(job.input());
    const PixelLayout output = onDevice(job.output());
    for (Lane& lane : m_lanes) {
      const auto cleared = [this](Array<std::uint8_t>& array, const PixelLayout& layout) {
        CUDA_CALL(cudaMemsetAsync(array.reserve(layout.bytes() + kImageSlack), 0,
                                  layout.bytes() + kImageSlack, timelineOf(0).stream()));
        return array.data();
      };
      lane.image = {job.settings.op,
                    cleared(lane.in, input),
                    input,
                    cleared(lane.out, output),
                    output,
                    m_converter.needsScratch ? cleared(lane.scratch, input) : nullptr,
                    tapsOf(job.settings.op, job.settings.kernel)};
    }
    waitForAll();
  }

  bool take(const ImageJob& job) override {
    if (!m_job.sameShapeAs(job)) return false;
    m_job = job;
    for (const auto& frames : m_frames) {
      if (frames) frames->fill(*job.image);
    }
    invalidate();
    return true;
  }

  Lap run(const Task& task) override { return {totalMs(usualTransfer(), task), {}}; }

  Trace trace(const Task& task) override {
    task.throwIfCancelled();
    stageInput(usualTransfer());
    const std::deque<Event> events(2 * (m_converter.kernels.size() + 2) * m_job.settings.frames);
    auto next = events.begin();
    Trace spans;
    for (int frame = 0; frame < m_job.settings.frames; ++frame) {
      const Turn turn{usualTransfer(), frame, timelineOf(frame), task};
      const auto step = [&](const char* name, SpanKind kind, const auto& queue) {
        const ProfilerRange range(name);
        next++->record(turn.timeline.stream());
        queue();
        next++->record(turn.timeline.stream());
        spans.push_back({"stream " + std::to_string(frame % m_lanes.size() + 1), name, kind, frame});
      };
      step("upload", SpanKind::Upload, [&] { upload(turn); });
      for (const Converter::Kernel& kernel : m_converter.kernels)
        step(kernel.name, SpanKind::Compute, [&] { launch(kernel, turn); });
      step("download", SpanKind::Download, [&] { download(turn); });
    }
    waitForAll();
    for (std::size_t i = 0; i < spans.size(); ++i) {
      spans[i].startMs = events[2 * i].msSince(events[0]);
      spans[i].endMs = events[2 * i + 1].msSince(events[0]);
    }
    // The first event to be queued need not be the first to be reached.
    const double earliest = std::ranges::min(spans, {}, &Span::startMs).startMs;
    for (Span& span : spans)
      std::tie(span.startMs, span.endMs) = std::pair(span.startMs - earliest, span.endMs - earliest);
    return spans;
  }

  Converted result() override { return frames(usualTransfer()).result(); }

  std::optional<double> uploadsMs() override {
    stageInput(usualTransfer());
    return wallMs(kUpload, usualTransfer(), {});
  }

  GpuPasses* gpuPasses() override { return this; }
  std::vector<Transfer> transfers() const override { return {usualTransfer()}; }

private:
  Transfer usualTransfer() const {
    return m_job.settings.pinned ? Transfer::PinnedCopies : Transfer::PageableCopies;
  }

  HostFrames& frames(Transfer transfer) {
    std::unique_ptr<HostFrames>& kept = m_frames.at(transfer == Transfer::PageableCopies ? 1 : 0);
    if (!kept) kept = std::make_unique<HostFrames>(m_job, memoryFor(transfer));
    return *kept;
  }

  Lane& laneOf(const Turn& turn) { return m_lanes[turn.frame % m_lanes.size()]; }

  void launch(const Converter::Kernel& kernel, const Turn& turn) {
    kernel.launch(laneOf(turn).image, m_job.settings.blockSize, turn.timeline.stream());
  }

  void stageInput(Transfer transfer) override { frames(transfer); }

  void upload(const Turn& turn) override {
    const Lane& lane = laneOf(turn);
    copyRows(lane.in.data(), lane.image.input, frames(turn.transfer).input(turn.frame), m_job.input(),
             turn.timeline.stream());
  }

  void compute(const Turn& turn) override {
    for (const Converter::Kernel& kernel : m_converter.kernels) {
      turn.timeline.beginStage(kernel.name);
      launch(kernel, turn);
      turn.timeline.endStage();
    }
  }

  void download(const Turn& turn) override {
    const Lane& lane = laneOf(turn);
    copyRows(frames(turn.transfer).output(turn.frame), m_job.output(), lane.out.data(), lane.image.output,
             turn.timeline.stream());
  }

  std::string method() const override { return m_converter.route; }

  ImageJob m_job;
  Converter m_converter;
  /// In pinned memory, and in ordinary memory.
  std::array<std::unique_ptr<HostFrames>, 2> m_frames;
  std::vector<Lane> m_lanes;
};

}  // namespace

Converter textbookConverter(const ImageSettings& settings) {
  if (isConversion(settings.op)) return basicConverter();
  return isFilter(settings.op) ? basicFilter() : basicHistogram();
}

Converter sharedConverter(const ImageSettings& settings) {
  return isFilter(settings.op) ? sharedFilter() : sharedHistogram();
}

Converter tunedConverter(const ImageSettings& settings) {
  if (isConversion(settings.op)) return wideConverter();
  if (!isFilter(settings.op)) return tunedHistogram();
  return hasTunedFilter(settings.op, settings.kernel) ? tunedFilter() : sharedFilter();
}

std::unique_ptr<ImageRunner> makeImageRunner(const ImageJob& job, Converter converter) {
  return std::make_unique<GpuRunner>(job, std::move(converter));
}

}  // namespace voxelscope::gpu
