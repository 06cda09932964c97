#include "kernels/bev_pooler.hpp"

#include "core/base/text.hpp"
#include "core/bev/frame.hpp"
#include "core/bev/placing.hpp"
#include "core/bev/rig_check.hpp"
#include "kernels/gpu.hpp"

#ifdef VOXELSCOPE_WITH_CUDA
#include "kernels/bev/pipeline.hpp"
#endif

namespace voxelscope {
namespace {

/// With x and y swapped in the rig and the grid, the kernels' [C, y, x] is the caller's [C, x, y].
void swapAxes(BevSettings& settings) {
  if (!settings.extent.empty())
    std::rotate(settings.extent.begin(), settings.extent.begin() + 2, settings.extent.end());
  std::swap(settings.slope.x, settings.slope.y);
}

RigPtr inAxes(Rig rig, MapAxes axes) {
  for (Camera& camera : rig.cameras) {
    if (axes == MapAxes::XY) camera.optics.toLidar = Pose{{0, 1, 0}, {1, 0, 0}}.after(camera.optics.toLidar);
  }
  return std::make_shared<const Rig>(std::move(rig));
}

BevJob jobFor(const Rig& rig, const BevSettings& settings, const std::array<std::size_t, 4>& shape) {
  if (settings.method == BevMethod::Lidar) throw UsageError("a BevPooler is for the camera methods");
  if (!gpuInfo().usable()) throw Error(gpuInfo().unavailable);
  const auto zeros = [](std::vector<std::size_t> extents) {
    Tensor tensor = Tensor::ofShape(std::move(extents));
    std::ranges::fill(tensor.values, 0);
    return tensor;
  };
  TensorFiles files;
  files.inMemory["the features"] = [&] { return zeros({shape.begin(), shape.end()}); };
  files.inMemory["the weights"] = [&] {
    return zeros({shape[0], settings.depthSamples().size(), shape[2], shape[3]});
  };
  BevJob job = prepareFrame(std::make_shared<const Rig>(rig), settings,
                            {.features = "the features", .weights = "the weights"}, {}, nullptr, &files)
                   .job;
  if (settings.axes == MapAxes::XY) swapAxes(job.settings);
  job.rig = inAxes(*job.rig, settings.axes);
  return job;
}

}  // namespace

struct BevPooler::Parts {
  explicit Parts(BevJob given) : job(std::move(given)) {}

  BevJob job;
  bool hasTable = false;
#ifdef VOXELSCOPE_WITH_CUDA
  gpu::Timeline timeline;
  gpu::Array<std::uint32_t> counts;
  std::unique_ptr<gpu::BevPipeline> pipeline = gpu::makeGatherPipeline(job);
#endif
};

BevPooler::BevPooler(const Rig& rig, const BevSettings& settings, const std::array<std::size_t, 4>& shape)
    : m_parts(std::make_unique<Parts>(jobFor(rig, settings, shape))) {
  recalibrate(rig, nullptr);
}

void BevPooler::recalibrate(const Rig& rig, [[maybe_unused]] void* stream) {
  BevJob& job = m_parts->job;
  if (rig.cameras.size() != job.shape().cameras)
    throw UsageError(rig.name + ": it has " + formatCount(rig.cameras.size(), "camera") +
                     ", and the features are of " + formatCount(job.shape().cameras));
  if (const std::string refusal = refusalFor(rig); !refusal.empty()) throw Error(refusal);
  requireViews(rig, job.settings);
  job.rig = inAxes(*placedRig(std::make_shared<const Rig>(rig), job.settings), job.settings.axes);
#ifdef VOXELSCOPE_WITH_CUDA
  gpu::Timeline& timeline = m_parts->timeline;
  timeline.borrow(static_cast<cudaStream_t>(stream));
  timeline.begin(gpu::Timeline::Detail::Nothing);
  m_parts->hasTable = false;
  m_parts->pipeline->buildTable(
      {nullptr, nullptr, nullptr, m_parts->counts.reserve(job.settings.grid().cells()), job}, timeline, {});
  m_parts->hasTable = true;
#endif
}

BevPooler::BevPooler(BevPooler&& other) noexcept = default;
BevPooler& BevPooler::operator=(BevPooler&& other) noexcept = default;
BevPooler::~BevPooler() = default;

std::array<std::size_t, 3> BevPooler::mapShape() const {
  const BevJob& job = m_parts->job;
  const BevGrid grid = job.settings.grid();
  return {std::size_t{job.levels()} * job.shape().channels, static_cast<std::size_t>(grid.rows),
          static_cast<std::size_t>(grid.columns)};
}

void BevPooler::pool(const float* features, const float* weights, float* map, [[maybe_unused]] void* stream) {
  if (features == nullptr || map == nullptr || (weights == nullptr && m_parts->job.weights))
    throw UsageError("a pointer to the features, the weights or the map is null");
#ifdef VOXELSCOPE_WITH_CUDA
  auto& [job, hasTable, timeline, counts, pipeline] = *m_parts;
  if (!hasTable) throw Error("there is no table to pool with, since recalibrate() failed on the GPU");
  timeline.borrow(static_cast<cudaStream_t>(stream));
  timeline.begin(gpu::Timeline::Detail::Nothing);
  pipeline->run({features, weights, map, counts.data(), job}, timeline);
#endif
}

}  // namespace voxelscope
