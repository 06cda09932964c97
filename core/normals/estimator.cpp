#include "core/normals/estimator.hpp"

#include "core/base/parallel.hpp"
#include "core/cloud/raw_cloud.hpp"
#include "core/cloud/survey.hpp"
#include "core/normals/in_place.hpp"
#include "core/normals/orient/orient.hpp"
#include "core/normals/workload.hpp"

#include <atomic>

namespace voxelscope {
namespace {

/// What a runner holds between frames, so that it keeps no caller's cloud alive.
const CloudPtr& noCloud() {
  static const CloudPtr cloud = std::make_shared<const Cloud>();
  return cloud;
}

void check(const StridedPoints& points, const NormalsSettings& settings) {
  validate(settings);
  if (points.strideBytes < sizeof(Vec3f) || points.strideBytes % sizeof(float) != 0)
    throw UsageError("the points' stride must be a multiple of 4 bytes, from 12 up, and not " +
                     std::to_string(points.strideBytes));
  if (points.xyz == nullptr && points.count > 0) throw UsageError("the pointer to the points is null");
  if (points.count > kMostPoints) requireRoomForPoints(points.count, sizeof(Vec3f));
}

/// Whether the fit alone can give it, with no look at the cloud as a whole.
bool needsNoPlan(const Orientation& orientation) {
  using enum Orientation::Kind;
  return orientation.kind == Viewpoint || orientation.kind == Point || orientation.isDirection();
}

std::size_t countNonFinite(const StridedPoints& points) {
  std::atomic<std::size_t> all = 0;
  Chunks::perThread(points.count, 1U << 14U).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    std::size_t found = 0;
    for (std::size_t i = begin; i < end; ++i) found += isFinite(points[i]) ? 0 : 1;
    all += found;
  });
  return all;
}

LoosePoints loosen(const DevicePoints& points) {
  return {{points.xyz, points.count, points.strideBytes, points.viewpoint}, points.stream};
}

}  // namespace

class NormalsEstimator::Engine {
public:
  Engine(NormalsBackend chosen, int threads)
      : backend(std::move(chosen)),
        m_threads(threads > 0 ? threads : availableThreads()),
        m_limit(m_threads) {
    backend.requireAvailable();
  }

  /// The GPU and the CPU give the same bits, so the CPU can carry on.
  template <class Work>
  NormalsResultPtr onAnyProcessor(const Work& work) {
    try {
      return work();
    } catch (const GpuLost& fault) {
      m_runner.reset();
      m_loss = fault.what();
      backend = hostNormalsBackends().front();
      const std::shared_ptr<NormalsResult> result = work();
      result->notes.emplace_back(fault.what());
      return result;
    }
  }

  std::shared_ptr<NormalsResult> ofCloud(const CloudPtr& cloud, const NormalsSettings& asked,
                                         const Task& task = {}) {
    const NormalsSettings settings =
        asked.voxel > 0 ? asked : settingsToRun(asked, surveyCloud(*cloud).spacing);
    requireTimely(backend, threadsUsed(backend.processor, m_threads), *cloud, settings);
    // It is taken out meanwhile, so that a runner which fails is not used again.
    std::unique_ptr<NormalsRunner> runner = std::move(m_runner);
    if (runner && !runner->take(cloud)) runner.reset();
    if (!runner) runner = backend.prepare(cloud, m_threads);
    runner->run(settings, task);
    // Nobody else has seen this result yet.
    auto result = std::const_pointer_cast<NormalsResult>(runner->result(task));

    const Stopwatch orienting;
    m_limit.run([&] {
      if (const auto plan = planOrientation(*cloud, settings.orientation, task))
        orientNormals(*result, *cloud, *plan, task, runner->orienter());
    });
    orientMs = result->oriented ? orienting.ms() : 0;
    if (runner->take(noCloud())) m_runner = std::move(runner);
    return result;
  }

  std::shared_ptr<NormalsResult> ofPoints(const LoosePoints& points, const NormalsSettings& settings) {
    check(points, settings);
    const bool mayGoInPlace = backend.onGpu() && settings.voxel > 0 && !m_lastWasFar &&
                              needsNoPlan(settings.orientation) &&
                              isSurelyTimely(backend, 1, points.count, settings);
    if (mayGoInPlace) {
      if (auto result = inPlace(points, settings)) return result;
    }
    const CloudPtr cloud = cloudOf(points);
    m_lastWasFar = !cloud->bounds.empty() && !isNearZero(cloud->bounds);
    return ofCloud(cloud, settings);
  }

  DeviceNormals leftOnDevice(const LoosePoints& points, const NormalsSettings& settings) {
    check(points, settings);
    if (!needsNoPlan(settings.orientation))
      throw UsageError("normals that stay on the device can face a point or an axis, and cannot be " +
                       orientationText(settings.orientation));
    if (settings.voxel == 0) throw UsageError("normals that stay on the device need a voxel size above 0");
    if (!isSurelyTimely(backend, 1, points.count, settings))
      requireTimely(backend, 1, *cloudOf(points), settings);
    orientMs = 0;
    try {
      return gpu().computeOnDevice(points, settings);
    } catch (const Error&) {
      m_runner.reset();  // It may have grown for this frame beyond what fits.
      throw;
    }
  }

  NormalsBackend backend;
  double orientMs = 0;

private:
  InPlaceNormals& gpu() {
    if (!m_loss.empty()) throw GpuLost(m_loss);
    if (!m_runner && backend.onGpu()) m_runner = backend.prepare(noCloud(), m_threads);
    InPlaceNormals* runner = m_runner ? m_runner->inPlace() : nullptr;
    if (runner == nullptr) throw UsageError("the " + backend.name + " backend cannot read the GPU's memory");
    return *runner;
  }

  StridedPoints onHost(const LoosePoints& points) {
    if (!points.stream) return points;
    return {reinterpret_cast<const float*>(gpu().copyToHost(points).data()), points.count};
  }

  /// Null if a cloud of these points might have an origin of its own, or needs tiles.
  std::shared_ptr<NormalsResult> inPlace(const LoosePoints& points, const NormalsSettings& settings) {
    auto [result, farthestCell] = gpu().compute(points, settings);
    const double reach = (farthestCell + 2.0) * settings.voxel;
    if (!result || !isNearZero({{}, {reach, reach, reach}})) return nullptr;
    PointCounts& counts = result->points;
    if (counts.used < points.count) m_limit.run([&] { counts.nonFinite = countNonFinite(onHost(points)); });
    orientMs = 0;
    return counts.used + counts.nonFinite == points.count ? result : nullptr;
  }

  /// In the buffer of the last one.
  CloudPtr cloudOf(const LoosePoints& loose) {
    const StridedPoints points = onHost(loose);
    if (m_cloud.use_count() != 1) m_cloud = std::make_shared<Cloud>();
    Buffer<Vec3f> positions = std::move(m_cloud->points);
    resizeScratch(positions, points.count);
    m_limit.run([&] {
      parallelForItems(points.count, [&](std::size_t i) { positions[i] = points[i]; });
      RawCloud raw;
      raw.positions = std::move(positions);
      raw.viewpoint = loose.viewpoint;
      *m_cloud = localise(std::move(raw));
    });
    return m_cloud;
  }

  int m_threads;
  ThreadLimit m_limit;
  std::unique_ptr<NormalsRunner> m_runner;
  /// What was said when the GPU was lost.
  std::string m_loss;
  std::shared_ptr<Cloud> m_cloud;
  /// The next frame will probably be too, and trying it in place would then be wasted.
  bool m_lastWasFar = false;
};

NormalsEstimator::NormalsEstimator(NormalsBackend backend, int threads)
    : m_engine(std::make_unique<Engine>(std::move(backend), threads)) {}
NormalsEstimator::NormalsEstimator(NormalsEstimator&& other) noexcept = default;
NormalsEstimator& NormalsEstimator::operator=(NormalsEstimator&& other) noexcept = default;
NormalsEstimator::~NormalsEstimator() = default;

const NormalsBackend& NormalsEstimator::backend() const {
  return m_engine->backend;
}

double NormalsEstimator::orientMs() const {
  return m_engine->orientMs;
}

NormalsResultPtr NormalsEstimator::compute(const StridedPoints& points, const NormalsSettings& settings) {
  return m_engine->onAnyProcessor([&] { return m_engine->ofPoints({points}, settings); });
}

NormalsResultPtr NormalsEstimator::compute(const CloudPtr& cloud, const NormalsSettings& settings,
                                           const Task& task) {
  validate(settings);
  if (!cloud) throw UsageError("the pointer to the cloud is null");
  return m_engine->onAnyProcessor([&] { return m_engine->ofCloud(cloud, settings, task); });
}

NormalsResultPtr NormalsEstimator::compute(const DevicePoints& points, const NormalsSettings& settings) {
  return m_engine->ofPoints(loosen(points), settings);
}

DeviceNormals NormalsEstimator::computeOnDevice(const DevicePoints& points, const NormalsSettings& settings) {
  return m_engine->leftOnDevice(loosen(points), settings);
}

}  // namespace voxelscope
