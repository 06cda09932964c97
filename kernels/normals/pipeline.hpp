#pragma once

#include "core/normals/backend.hpp"
#include "core/normals/neighbourhood.hpp"
#include "core/normals/orient/orienter.hpp"
#include "kernels/runtime/timeline.hpp"

namespace voxelscope::gpu {

struct PipelineJob {
  const NormalsSettings& settings;
  NormalsRules rules;
  /// On the device.
  Vec3f* points;
  std::uint32_t pointCount;
  /// If set, the points are still in this pinned memory, and the pipeline must bring them to `points`.
  const Vec3f* mappedPoints;
  /// Gives memory for at least so many voxels, which kernels can write.
  std::function<Voxel*(std::size_t)> reserveVoxels;
  Timeline& timeline;
  const Task& task;
  /// The host will read the result, so a pipeline that can tally the voxels as it goes should.
  bool tallies = false;
};

struct PipelineOutcome {
  std::uint32_t voxels = 0;
  const char* route = "";
  std::optional<VoxelTally> tally = {};
};

/// The device work of one backend. Transfers and timing passes are the runner's job, and the same for all.
class Pipeline {
public:
  virtual ~Pipeline() = default;
  /// Whether it takes mapped points and writes efficiently to mapped memory.
  virtual bool usesMappedMemory() const = 0;
  /// For at least one point. Ends with `job.timeline.wait()`.
  virtual PipelineOutcome run(const PipelineJob& job) = 0;
};

std::unique_ptr<Pipeline> makeBasicPipeline();
/// Its bitmap may take so many bytes, or 8 for each point if that is more.
inline constexpr std::size_t kUsualBitmapBytes = std::size_t{32} << 20U;
/// Its one kernel has so many blocks, or with 0 one for each multiprocessor.
std::unique_ptr<Pipeline> makeTunedPipeline(std::size_t bitmapBytes = kUsualBitmapBytes, unsigned blocks = 0);

/// Queues a copy of points on the device that leaves out what lies between them.
void packPoints(const float* xyz, std::size_t count, std::size_t strideBytes, Vec3f* packed,
                cudaStream_t stream);

std::unique_ptr<Orienter> makeGpuOrienter();

std::unique_ptr<NormalsRunner> prepareRunner(const CloudPtr& cloud, std::unique_ptr<Pipeline> pipeline);
/// The tuned pipeline on tiles that fit the memory there is, on several streams.
std::unique_ptr<NormalsRunner> prepareTiledRunner(CloudPtr cloud);
/// The tuned pipeline: in one piece if that fits, and in tiles if not.
std::unique_ptr<NormalsRunner> prepareFittingRunner(CloudPtr cloud);

}  // namespace voxelscope::gpu
