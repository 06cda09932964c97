#pragma once

#include "core/normals/backend.hpp"
#include "core/normals/neighbourhood.hpp"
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
};

struct PipelineOutcome {
  std::uint32_t voxels = 0;
  const char* route = "";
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
std::unique_ptr<Pipeline> makeTunedPipeline(std::size_t bitmapBytes = kUsualBitmapBytes);

std::unique_ptr<NormalsRunner> prepareRunner(CloudPtr cloud, std::unique_ptr<Pipeline> pipeline);
/// The tuned pipeline on tiles that fit the memory there is, on several streams.
std::unique_ptr<NormalsRunner> prepareTiledRunner(CloudPtr cloud);
/// The tuned pipeline: in one piece if that fits, and in tiles if not.
std::unique_ptr<NormalsRunner> prepareFittingRunner(CloudPtr cloud);

}  // namespace voxelscope::gpu
