#include "kernels/normals/pipeline.hpp"
#include "kernels/runtime/ceilings.hpp"
#include "kernels/runtime/device.hpp"

namespace voxelscope::gpu {
namespace {

class GpuRunner final : public NormalsRunner, public GpuPasses {
public:
  GpuRunner(CloudPtr cloud, std::unique_ptr<Pipeline> pipeline)
      : m_cloud(std::move(cloud)), m_pipeline(std::move(pipeline)) {
    m_devicePoints.reserve(pointCount());
  }

  Lap run(const NormalsSettings& settings, const Task& task) override {
    const double ms = totalMs(settings, pinnedTransfers().front(), task);
    // What the timing passes need too, so that too little memory shows now, when tiles can still take over.
    if (!m_voxelsOnDevice) m_deviceVoxels.reserve(m_pinnedVoxels.capacity());
    m_timeline.prepareFlush();
    return {ms, {}};
  }

  NormalsResultPtr result(const Task&) override {
    if (m_hostVoxels == nullptr) download(Transfer::PinnedCopies);
    return makeResult(*m_cloud, m_settings, {m_hostVoxels, m_outcome.voxels});
  }

  GpuPasses* gpuPasses() override { return this; }

  std::vector<Transfer> pinnedTransfers() const override {
    if (m_pipeline->usesMappedMemory()) return {Transfer::Mapped, Transfer::PinnedCopies};
    return {Transfer::PinnedCopies};
  }

  double totalMs(const NormalsSettings& settings, Transfer transfer, const Task& task) override {
    const Vec3f* points = hostPoints(transfer);
    const Stopwatch watch;
    m_timeline.begin(Timeline::Detail::Nothing);
    if (transfer == Transfer::Mapped) {
      compute(settings, points, task);
    } else {
      upload(transfer);
      compute(settings, nullptr, task);
      download(transfer);
    }
    return watch.ms();
  }

  double deviceMs(const NormalsSettings& settings, const Task& task) override {
    if (!m_resident) upload(Transfer::PinnedCopies);
    m_timeline.flushCache();
    m_timeline.begin(Timeline::Detail::Whole);
    compute(settings, nullptr, task);
    return m_timeline.lap().ms;
  }

  Lap stages(const NormalsSettings& settings, const Task& task) override {
    hostPoints(Transfer::PinnedCopies);
    m_timeline.flushCache();
    m_timeline.begin(Timeline::Detail::Stages);
    upload(Transfer::PinnedCopies);
    compute(settings, nullptr, task);
    download(Transfer::PinnedCopies);
    return m_timeline.lap();
  }

  double copiesMs() override {
    hostPoints(Transfer::PinnedCopies);
    // After a mapped run the voxels are on the host alone, and the timed copy must not replace them with
    // others.
    if (!m_voxelsOnDevice)
      copyAsync(m_deviceVoxels.reserve(m_outcome.voxels), m_hostVoxels, m_outcome.voxels,
                m_timeline.stream());
    m_voxelsOnDevice = true;
    m_timeline.begin(Timeline::Detail::Nothing);
    m_timeline.wait();
    const Stopwatch watch;
    upload(Transfer::PinnedCopies);
    download(Transfer::PinnedCopies);
    return watch.ms();
  }

  std::string route() const override { return m_outcome.route; }
  GpuCeilings ceilings() const override { return knownCeilings(); }

private:
  std::size_t pointCount() const { return m_cloud->points.size(); }

  /// The cloud itself if it is in the right kind of memory; otherwise a copy, made once and outside any
  /// timing.
  const Vec3f* hostPoints(Transfer transfer) {
    const bool pinned = transfer != Transfer::PageableCopies;
    if (pinned == m_cloudIsPinned) return m_cloud->points.data();
    if (m_otherPoints.empty()) {
      m_otherPoints =
          Buffer<Vec3f>(m_cloud->points, pinned ? pinnedMemory() : std::pmr::new_delete_resource());
    }
    return m_otherPoints.data();
  }

  void upload(Transfer transfer) {
    m_timeline.beginStage("upload");
    copyAsync(m_devicePoints.data(), hostPoints(transfer), pointCount(), m_timeline.stream());
    m_timeline.endStage();
    m_resident = true;
  }

  void compute(const NormalsSettings& settings, const Vec3f* mappedPoints, const Task& task) {
    task.throwIfCancelled();
    m_settings = settings;
    m_outcome = {};
    m_voxelsOnDevice = mappedPoints == nullptr;
    const auto reserveVoxels = [this](std::size_t count) {
      return m_voxelsOnDevice ? m_deviceVoxels.reserve(count) : m_pinnedVoxels.reserve(count);
    };
    if (pointCount() == 0) {
      m_timeline.wait();
    } else {
      m_outcome = m_pipeline->run({settings, NormalsRules(settings, *m_cloud), m_devicePoints.data(),
                                   static_cast<std::uint32_t>(pointCount()), mappedPoints, reserveVoxels,
                                   m_timeline, task});
    }
    m_hostVoxels = m_voxelsOnDevice ? nullptr : m_pinnedVoxels.data();
  }

  void download(Transfer transfer) {
    if (transfer == Transfer::PageableCopies) resizeScratch(m_pageableVoxels, m_outcome.voxels);
    m_hostVoxels = transfer == Transfer::PageableCopies ? m_pageableVoxels.data()
                                                        : m_pinnedVoxels.reserve(m_outcome.voxels);
    m_timeline.beginStage("download");
    copyAsync(m_hostVoxels, m_deviceVoxels.data(), m_outcome.voxels, m_timeline.stream());
    m_timeline.endStage();
    m_timeline.wait();
  }

  CloudPtr m_cloud;
  bool m_cloudIsPinned = pointCount() > 0 && isPinned(m_cloud->points.data());
  Timeline m_timeline;
  std::unique_ptr<Pipeline> m_pipeline;

  Buffer<Vec3f> m_otherPoints;
  Array<Vec3f> m_devicePoints;
  bool m_resident = false;

  Array<Voxel> m_deviceVoxels;
  PinnedArray<Voxel> m_pinnedVoxels;
  Buffer<Voxel> m_pageableVoxels;

  NormalsSettings m_settings;
  PipelineOutcome m_outcome;
  bool m_voxelsOnDevice = true;
  /// Null while the last result is on the device alone.
  Voxel* m_hostVoxels = nullptr;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareRunner(CloudPtr cloud, std::unique_ptr<Pipeline> pipeline) {
  return std::make_unique<GpuRunner>(std::move(cloud), std::move(pipeline));
}

}  // namespace voxelscope::gpu
