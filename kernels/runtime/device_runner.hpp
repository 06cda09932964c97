#pragma once

#include "core/timing/passes.hpp"
#include "kernels/runtime/timeline.hpp"

namespace voxelscope::gpu {

/// The part of every pipeline's GPU runner that is the same for all: streams, the order of transfers and
/// kernels, and the timing passes. A pipeline says how to upload, compute and download one frame.
class DeviceRunner : public GpuPasses {
public:
  double totalMs(Transfer transfer, const Task& task) final;
  double deviceMs(const Task& task) final;
  Lap stages(const Task& task) final;
  double copiesMs() final;
  std::string route() const final;
  GpuCeilings ceilings() const final;
  void endPasses() noexcept final { m_flusher.reset(); }

protected:
  /// One frame's turn on a stream.
  struct Turn {
    Transfer transfer;
    int frame;
    Timeline& timeline;
    const Task& task;
    /// Otherwise the result stays on the device.
    bool forHost = true;
  };

  /// The frames of a batch take turns on so many streams.
  explicit DeviceRunner(int frames = 1, int streams = 1);

  /// Puts the input in the memory that the transfer starts from. It is in no time, as if it had been made
  /// there.
  virtual void stageInput(Transfer transfer) = 0;
  /// These three queue their work, and wait only where the host must learn a count. A mapped transfer has no
  /// upload and no download.
  virtual void upload(const Turn& turn) = 0;
  virtual void compute(const Turn& turn) = 0;
  virtual void download(const Turn& turn) = 0;
  /// Makes the result of what has arrived on the host.
  virtual void finish() {}
  /// What the last run did, in words.
  virtual std::string method() const = 0;

  /// The frame or the settings have changed, so what is on the device is stale.
  void invalidate() { m_resultOnDevice = false; }
  Timeline& timelineOf(int frame) {
    return m_timelines[static_cast<std::size_t>(frame) % m_timelines.size()];
  }
  void waitForAll();

  enum Steps : unsigned { kUpload = 1, kCompute = 2, kDownload = 4, kAllSteps = 7 };
  /// Runs those steps of every frame, and gives the wall clock until all are done. The input must have been
  /// staged.
  double wallMs(unsigned steps, Transfer transfer, const Task& task);
  /// By events, with the L2 cache flushed first.
  Lap timeCold(Timeline::Detail detail, const std::function<void(Timeline&)>& work);

private:
  void queueSteps(unsigned steps, const Turn& turn);
  /// The transfer that a run by copies goes by.
  Transfer copyingTransfer() const;

  int m_frames;
  std::vector<Timeline> m_timelines;
  bool m_resultOnDevice = false;
  std::optional<CacheFlusher> m_flusher;
  bool m_flushed = true;
};

}  // namespace voxelscope::gpu
