#pragma once

#include "core/bev/backend.hpp"
#include "kernels/runtime/timeline.hpp"

namespace voxelscope::gpu {

/// On the device, in the layouts of BevJob and BevMap.
struct DeviceFrame {
  const float* input;
  const float* weights;
  float* map;
  std::uint32_t* counts;
  /// The frame itself, on the host.
  const BevJob& job;
};

/// The device work of one backend for one calibration. Transfers and timing passes are the runner's, and the
/// same for all.
class BevPipeline {
public:
  virtual ~BevPipeline() = default;

  /// See BevRunner. A pipeline that has a table writes the counts here, and not for each frame.
  virtual bool buildTable(const DeviceFrame&, Timeline&, const Task&) { return false; }
  /// Queues the work, and does not wait.
  virtual void run(const DeviceFrame& frame, Timeline& timeline) = 0;
  /// Queues the pooling of the last run again, without the changes of layout. False if there is no such step.
  virtual bool poolAgain(const DeviceFrame&, Timeline&) { return false; }
  virtual std::size_t memoryBytes() const = 0;
  virtual const char* route() const = 0;
};

std::unique_ptr<BevPipeline> makeGatherPipeline(const BevJob& job);
std::unique_ptr<BevPipeline> makePillarPipeline(const BevJob& job);
std::unique_ptr<BevPipeline> makeScatterPipeline(const BevJob& job);

std::unique_ptr<BevRunner> prepareTunedBev(const BevJob& job, int threads);
std::unique_ptr<BevRunner> prepareBasicBev(const BevJob& job, int threads);

}  // namespace voxelscope::gpu
