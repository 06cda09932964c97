#include "core/base/recycler.hpp"
#include "core/normals/in_place.hpp"
#include "kernels/normals/pipeline.hpp"
#include "kernels/runtime/device_runner.hpp"
#include "kernels/runtime/host_input.hpp"

namespace voxelscope::gpu {
namespace {

/// Results in one kind of memory, which the GPU writes itself.
class HostResults {
public:
  explicit HostResults(std::pmr::memory_resource* memory) : m_memory(memory) {}

  NormalsResult& next() {
    m_answer.reset();
    m_usesSpare = m_lent.exhausted();
    const auto make = [this] {
      NormalsResult result;
      result.voxels = Buffer<Voxel>(m_memory);
      return result;
    };
    if (m_usesSpare && !m_spare) m_spare = std::make_unique<NormalsResult>(make());
    return m_usesSpare ? *m_spare : m_lent.next(make);
  }

  /// A caller who keeps every result gets copies in ordinary memory, since pinned memory is scarce.
  std::shared_ptr<NormalsResult> last() {
    if (!m_usesSpare) return m_lent.last();
    if (!m_answer) m_answer = std::make_shared<NormalsResult>(*m_spare);
    return m_answer;
  }

private:
  std::pmr::memory_resource* m_memory;
  Recycler<NormalsResult> m_lent;
  bool m_usesSpare = false;
  std::unique_ptr<NormalsResult> m_spare;
  std::shared_ptr<NormalsResult> m_answer;
};

/// The whole cloud in one piece.
class GpuRunner final : public NormalsRunner, public InPlaceNormals, public DeviceRunner {
public:
  GpuRunner(const CloudPtr& cloud, std::unique_ptr<Pipeline> pipeline) : m_pipeline(std::move(pipeline)) {
    take(cloud);
  }

  bool take(const CloudPtr& cloud) override {
    if (std::exchange(m_cloud, cloud) != cloud) takePoints(cloud->points);
    return true;
  }

  Lap run(const NormalsSettings& settings, const Task& task) override {
    m_settings = settings;
    invalidate();
    const double ms = totalMs(usualTransfer(), task);
    // The passes by copies need this too. If it does not fit, that must show now, while tiles can still take
    // over.
    m_deviceVoxels.reserve(m_voxelRoom);
    return {ms, {}};
  }

  NormalsResultPtr result(const Task&) override { return m_results->last(); }
  GpuPasses* gpuPasses() override { return this; }
  InPlaceNormals* inPlace() override { return this; }
  Orienter* orienter() override {
    if (!m_orienter) m_orienter = makeGpuOrienter();
    return m_orienter.get();
  }

  std::vector<Transfer> transfers() const override {
    if (m_pipeline->usesMappedMemory()) return {Transfer::Mapped, Transfer::PinnedCopies};
    return {Transfer::PinnedCopies};
  }

  Answer compute(const LoosePoints& points, const NormalsSettings& settings) override {
    try {
      const Visit visit(*this, points, settings);
      totalMs(usualTransfer(), {});
      return {m_results->last(), m_outcome.tally.value().farthestCell};
    } catch (const OutOfMemory&) {
      return {};
    }
  }

  DeviceNormals computeOnDevice(const LoosePoints& points, const NormalsSettings& settings) override {
    const Visit visit(*this, points, settings);
    wallMs(kCompute, Transfer::PinnedCopies, {});
    return {m_deviceVoxels.data(), m_outcome.voxels};
  }

  std::span<const Vec3f> copyToHost(const LoosePoints& points) override {
    const Visit visit(*this, points, m_settings);
    resizeScratch(m_packed, points.count);
    copyAsync(m_packed.data(), m_callersPoints, points.count, timelineOf(0).stream());
    waitForAll();
    return m_packed;
  }

private:
  /// Makes a caller's points, and their stream, the runner's for one call.
  class Visit {
  public:
    Visit(GpuRunner& runner, const LoosePoints& points, const NormalsSettings& settings) : m_runner(runner) {
      runner.takeLoose(points);
      runner.m_settings = settings;
      if (points.stream) runner.timelineOf(0).borrow(static_cast<cudaStream_t>(*points.stream));
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { m_runner.timelineOf(0).borrow(std::nullopt); }

  private:
    GpuRunner& m_runner;
  };

  Transfer usualTransfer() const {
    return m_pipeline->usesMappedMemory() ? Transfer::Mapped : Transfer::PinnedCopies;
  }
  const Cloud& cloud() const { return m_cloud ? *m_cloud : m_looseCloud; }

  void takePoints(std::span<const Vec3f> points) {
    m_hostPoints.take(points);
    m_pointCount = points.size();
    m_callersPoints = nullptr;
    invalidate();
  }

  void takeLoose(const LoosePoints& points) {
    m_cloud.reset();
    m_looseCloud.viewpoint = points.viewpoint;
    takePoints({});
    if (points.count == 0) return;
    const Residence residence = residenceOf(points.xyz);
    if (points.stream && residence == Residence::Ordinary)
      throw UsageError("these points are not in the GPU's memory");
    if (!points.stream && residence == Residence::Device)
      throw UsageError("these points are in the GPU's memory; pass them as DevicePoints");
    const bool packed = points.strideBytes == sizeof(Vec3f);
    const auto* given = reinterpret_cast<const Vec3f*>(points.xyz);
    if (!points.stream) return takePoints(packed ? std::span(given, points.count) : packOnHost(points));
    m_pointCount = points.count;
    m_callersPoints = packed ? given : m_devicePoints.reserve(points.count);
    if (!packed)
      packPoints(points.xyz, points.count, points.strideBytes, m_devicePoints.data(),
                 static_cast<cudaStream_t>(*points.stream));
  }

  std::span<const Vec3f> packOnHost(const StridedPoints& points) {
    resizeScratch(m_packed, points.count);
    parallelForItems(points.count, [&](std::size_t i) { m_packed[i] = points[i]; });
    return m_packed;
  }

  void stageInput(Transfer transfer) override { m_hostPoints.in(transfer); }

  void upload(const Turn& turn) override {
    copyAsync(m_devicePoints.reserve(m_pointCount), m_hostPoints.in(turn.transfer), m_hostPoints.size(),
              turn.timeline.stream());
  }

  Buffer<Voxel>& nextVoxels(Transfer transfer) {
    m_results = transfer == Transfer::PageableCopies ? &m_ordinaryResults : &m_pinnedResults;
    m_arriving = &m_results->next();
    return m_arriving->voxels;
  }

  void compute(const Turn& turn) override {
    const bool mapped = turn.transfer == Transfer::Mapped;
    Buffer<Voxel>* onHost = mapped ? &nextVoxels(turn.transfer) : nullptr;
    const auto reserveVoxels = [this, onHost](std::size_t count) {
      m_voxelRoom = count;
      if (onHost == nullptr) return m_deviceVoxels.reserve(count);
      resizeScratch(*onHost, count);
      return onHost->data();
    };
    m_outcome = {};
    if (m_pointCount == 0) return;
    // A pipeline writes to its points only to bring mapped ones there.
    Vec3f* points = m_callersPoints != nullptr ? const_cast<Vec3f*>(m_callersPoints)
                                               : m_devicePoints.reserve(m_pointCount);
    m_outcome =
        m_pipeline->run({m_settings, NormalsRules(m_settings, cloud(), m_pointCount), points,
                         static_cast<std::uint32_t>(m_pointCount),
                         mapped && m_callersPoints == nullptr ? m_hostPoints.in(turn.transfer) : nullptr,
                         reserveVoxels, turn.timeline, turn.task, turn.forHost});
    turn.timeline.endSpan();
  }

  void download(const Turn& turn) override {
    Buffer<Voxel>& voxels = nextVoxels(turn.transfer);
    resizeScratch(voxels, m_outcome.voxels);
    copyAsync(voxels.data(), m_deviceVoxels.data(), voxels.size(), turn.timeline.stream());
  }

  void finish() override {
    m_arriving->voxels.resize(m_outcome.voxels);
    if (!m_outcome.tally) m_outcome.tally = tallyVoxels(m_arriving->voxels);
    completeResult(*m_arriving, cloud(), m_settings, *m_outcome.tally);
  }

  std::string method() const override { return m_outcome.route; }

  std::unique_ptr<Pipeline> m_pipeline;
  std::unique_ptr<Orienter> m_orienter;
  /// Null for loose points, which m_looseCloud describes.
  CloudPtr m_cloud;
  Cloud m_looseCloud;
  NormalsSettings m_settings;

  std::size_t m_pointCount = 0;
  HostInput<Vec3f> m_hostPoints;
  Buffer<Vec3f> m_packed{pinnedMemory()};
  Array<Vec3f> m_devicePoints;
  /// Set if the points came on the device.
  const Vec3f* m_callersPoints = nullptr;

  PipelineOutcome m_outcome;
  /// The voxels that the pipeline last asked room for.
  std::size_t m_voxelRoom = 0;
  Array<Voxel> m_deviceVoxels;
  HostResults m_pinnedResults{pinnedMemory()};
  HostResults m_ordinaryResults{std::pmr::new_delete_resource()};
  /// The one of those two that has the last result, and that result while it is being written.
  HostResults* m_results = &m_pinnedResults;
  NormalsResult* m_arriving = nullptr;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareRunner(const CloudPtr& cloud, std::unique_ptr<Pipeline> pipeline) {
  return std::make_unique<GpuRunner>(cloud, std::move(pipeline));
}

}  // namespace voxelscope::gpu
