#include "kernels/image/converter.hpp"
#include "kernels/runtime/ceilings.hpp"
#include "kernels/runtime/device.hpp"
#include "kernels/runtime/timeline.hpp"

#include <algorithm>
#include <deque>

namespace voxelscope::gpu {
namespace {

/// A stream and the buffers of the frame that it is working on.
struct Lane {
  Stream stream;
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

class GpuRunner final : public ImageRunner, public ImageGpuPasses {
public:
  GpuRunner(const ImageJob& job, Converter converter)
      : m_job(job),
        m_converter(std::move(converter)),
        m_lanes(std::min(job.settings.streams, job.settings.frames)) {
    if (job.input().pixels() > 2'000'000'000) throw Declined("its kernels number pixels in 32 bits");
    ImageJob onDevice = job;
    if (m_converter.needsPackedRows) onDevice.settings.rowPadding = 0;
    for (Lane& lane : m_lanes) {
      const auto cleared = [&lane](Array<std::uint8_t>& array, const PixelLayout& layout) {
        CUDA_CALL(cudaMemsetAsync(array.reserve(layout.bytes() + kImageSlack), 0,
                                  layout.bytes() + kImageSlack, lane.stream.get()));
        return array.data();
      };
      lane.image = {
          job.settings.op,   cleared(lane.in, onDevice.input()),
          onDevice.input(),  cleared(lane.out, onDevice.output()),
          onDevice.output(), m_converter.needsScratch ? cleared(lane.scratch, onDevice.input()) : nullptr};
    }
  }

  Lap run(const Task& task) override {
    task.throwIfCancelled();
    return {wallMs(frames(m_job.settings.pinned), {SpanKind::Upload, SpanKind::Compute, SpanKind::Download}),
            {}};
  }

  Trace trace(const Task& task) override {
    task.throwIfCancelled();
    HostFrames& host = frames(m_job.settings.pinned);
    const std::deque<Event> events(2 * (m_converter.kernels.size() + 2) * m_job.settings.frames);
    auto next = events.begin();
    Trace spans;
    for (int frame = 0; frame < m_job.settings.frames; ++frame) {
      const std::size_t index = frame % m_lanes.size();
      const cudaStream_t stream = m_lanes[index].stream.get();
      forEachStep(host, frame, m_lanes[index], stream,
                  [&](const char* name, SpanKind kind, const auto& queue) {
                    next++->record(stream);
                    queue();
                    next++->record(stream);
                    spans.push_back({"stream " + std::to_string(index + 1), name, kind, frame});
                  });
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

  Converted result() override { return frames(m_job.settings.pinned).result(); }

  ImageGpuPasses* gpuPasses() override { return this; }
  std::string route() const override { return m_converter.route; }
  GpuCeilings ceilings() const override { return knownCeilings(); }
  double uploadsMs() override { return wallMs(frames(m_job.settings.pinned), {SpanKind::Upload}); }
  double copiesMs() override { return wallMs(frames(true), {SpanKind::Upload, SpanKind::Download}); }
  double pageableTotalMs() override {
    return wallMs(frames(false), {SpanKind::Upload, SpanKind::Compute, SpanKind::Download});
  }

  double deviceMs() override {
    double ms = 0;
    for (int frame = 0; frame < m_job.settings.frames; ++frame)
      ms += timeAlone(frame, Timeline::Detail::Whole).ms;
    return ms;
  }

  Lap stages() override {
    Lap sum = timeAlone(0, Timeline::Detail::Stages);
    for (int frame = 1; frame < m_job.settings.frames; ++frame) {
      const Lap lap = timeAlone(frame, Timeline::Detail::Stages);
      sum.ms += lap.ms;
      for (std::size_t i = 0; i < lap.stages.size(); ++i) sum.stages[i].ms += lap.stages[i].ms;
    }
    return sum;
  }

private:
  HostFrames& frames(bool pinned) {
    std::unique_ptr<HostFrames>& kept = pinned ? m_pinned : m_pageable;
    if (!kept)
      kept = std::make_unique<HostFrames>(m_job, pinned ? pinnedMemory() : std::pmr::new_delete_resource());
    return *kept;
  }

  /// Calls `take(name, kind, queue)` for each step of a frame, in order.
  template <class Take>
  void forEachStep(HostFrames& host, int frame, Lane& lane, cudaStream_t stream, const Take& take) const {
    const auto step = [&](const char* name, SpanKind kind, const auto& queue) {
      take(name, kind, [&] {
        const ProfilerRange range(name);
        queue();
      });
    };
    step("upload", SpanKind::Upload,
         [&] { copyRows(lane.in.data(), lane.image.input, host.input(frame), m_job.input(), stream); });
    for (const Converter::Kernel& kernel : m_converter.kernels)
      step(kernel.name, SpanKind::Compute,
           [&] { kernel.launch(lane.image, m_job.settings.blockSize, stream); });
    step("download", SpanKind::Download,
         [&] { copyRows(host.output(frame), m_job.output(), lane.out.data(), lane.image.output, stream); });
  }

  double wallMs(HostFrames& host, std::initializer_list<SpanKind> kinds) {
    const Stopwatch watch;
    for (int frame = 0; frame < m_job.settings.frames; ++frame) {
      Lane& lane = m_lanes[frame % m_lanes.size()];
      forEachStep(host, frame, lane, lane.stream.get(), [&](const char*, SpanKind kind, const auto& queue) {
        if (std::ranges::count(kinds, kind) > 0) queue();
      });
    }
    waitForAll();
    return watch.ms();
  }

  /// One frame with nothing beside it and the L2 cache flushed: its stages, or as a whole its kernels alone.
  Lap timeAlone(int frame, Timeline::Detail detail) {
    HostFrames& host = frames(m_job.settings.pinned);
    m_timeline.flushCache();
    m_timeline.begin(detail);
    forEachStep(host, frame, m_lanes[0], m_timeline.stream(),
                [&](const char* name, SpanKind kind, const auto& queue) {
                  if (kind == SpanKind::Compute || m_timeline.timesStages()) queue();
                  m_timeline.endStage(name);
                });
    m_timeline.wait();
    return m_timeline.lap();
  }

  void waitForAll() const {
    for (const Lane& lane : m_lanes) lane.stream.wait();
  }

  ImageJob m_job;
  Converter m_converter;
  std::unique_ptr<HostFrames> m_pinned;
  std::unique_ptr<HostFrames> m_pageable;
  std::vector<Lane> m_lanes;
  Timeline m_timeline;
};

}  // namespace

std::unique_ptr<ImageRunner> makeImageRunner(const ImageJob& job, Converter converter) {
  return std::make_unique<GpuRunner>(job, std::move(converter));
}

}  // namespace voxelscope::gpu
