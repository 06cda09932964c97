#include "kernels/runtime/device_runner.hpp"

#include "kernels/runtime/ceilings.hpp"

namespace voxelscope::gpu {

DeviceRunner::DeviceRunner(int frames, int streams)
    : m_frames(frames), m_timelines(std::min(frames, streams)) {}

void DeviceRunner::queueSteps(unsigned steps, const Turn& turn) {
  const bool copies = turn.transfer != Transfer::Mapped;
  try {
    if (copies && (steps & kUpload) != 0) {
      turn.timeline.beginStage("upload");
      upload(turn);
      turn.timeline.endStage();
    }
    if ((steps & kCompute) != 0) {
      turn.task.throwIfCancelled();
      m_resultOnDevice = false;
      compute(turn);
      m_resultOnDevice = copies;
    }
    if (copies && (steps & kDownload) != 0) {
      turn.timeline.beginStage("download");
      download(turn);
      turn.timeline.endStage();
    }
  } catch (...) {
    // Work that is still queued uses memory that the caller may free next.
    for (const Timeline& timeline : m_timelines) checkRelease(cudaStreamSynchronize(timeline.stream()));
    throw;
  }
}

void DeviceRunner::waitForAll() {
  for (Timeline& timeline : m_timelines) timeline.wait();
}

double DeviceRunner::wallMs(unsigned steps, Transfer transfer, const Task& task) {
  const Stopwatch watch;
  for (Timeline& timeline : m_timelines) timeline.begin(Timeline::Detail::Nothing);
  // Frames take turns on the streams. Nothing here waits, so one's copies can overlap another's kernels.
  for (int frame = 0; frame < m_frames; ++frame)
    queueSteps(steps, {transfer, frame, timelineOf(frame), task, (steps & kDownload) != 0});
  waitForAll();
  return watch.ms();
}

Lap DeviceRunner::timeCold(Timeline::Detail detail, const std::function<void(Timeline&)>& work) {
  Timeline& timeline = m_timelines[0];
  try {
    if (!m_flusher) m_flusher.emplace();
    m_flusher->queueFlush(timeline.stream());
    m_flushed = true;
  } catch (const OutOfMemory&) {
    m_flushed = false;
  }
  timeline.begin(detail);
  work(timeline);
  timeline.wait();
  return timeline.lap();
}

Transfer DeviceRunner::copyingTransfer() const {
  return transfers().front() == Transfer::PageableCopies ? Transfer::PageableCopies : Transfer::PinnedCopies;
}

double DeviceRunner::totalMs(Transfer transfer, const Task& task) {
  stageInput(transfer);
  const Stopwatch watch;
  wallMs(kAllSteps, transfer, task);
  finish();
  return watch.ms();
}

double DeviceRunner::deviceMs(const Task& task) {
  const Transfer transfer = copyingTransfer();
  stageInput(transfer);
  double ms = 0;
  for (int frame = 0; frame < m_frames; ++frame) {
    const Turn turn{transfer, frame, m_timelines[0], task, false};
    turn.timeline.begin(Timeline::Detail::Nothing);
    queueSteps(kUpload, turn);
    ms += timeCold(Timeline::Detail::Whole, [&](Timeline&) { queueSteps(kCompute, turn); }).ms;
  }
  return ms;
}

Lap DeviceRunner::stages(const Task& task) {
  const Transfer transfer = copyingTransfer();
  stageInput(transfer);
  const auto alone = [&](int frame) {
    return timeCold(Timeline::Detail::Stages, [&](Timeline& timeline) {
      queueSteps(kAllSteps, {transfer, frame, timeline, task});
    });
  };
  Lap sum = alone(0);
  for (int frame = 1; frame < m_frames; ++frame) {
    const Lap lap = alone(frame);
    sum.ms += lap.ms;
    for (std::size_t i = 0; i < lap.stages.size(); ++i) sum.stages[i].ms += lap.stages[i].ms;
  }
  finish();
  return sum;
}

double DeviceRunner::copiesMs() {
  stageInput(Transfer::PinnedCopies);
  // The download becomes the result, so it must be of the real one.
  if (!m_resultOnDevice) wallMs(kAllSteps, Transfer::PinnedCopies, {});
  const double ms = wallMs(kUpload | kDownload, Transfer::PinnedCopies, {});
  finish();
  return ms;
}

std::string DeviceRunner::route() const {
  return method() + (m_flushed ? "" : ", with too little memory to flush the L2 cache");
}

GpuCeilings DeviceRunner::ceilings() const {
  return knownCeilings();
}

}  // namespace voxelscope::gpu
