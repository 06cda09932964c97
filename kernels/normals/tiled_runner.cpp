// For a cloud that does not fit the GPU's memory. The host gathers a tile's points while streams upload,
// compute and download the tiles before it.

#include "core/base/text.hpp"
#include "core/normals/tiling/tiled_run.hpp"
#include "kernels/normals/pipeline.hpp"
#include "kernels/runtime/ceilings.hpp"
#include "kernels/runtime/device.hpp"

namespace voxelscope::gpu {
namespace {

/// One each to upload, compute and download.
constexpr std::size_t kMostStreams = 3;
constexpr std::size_t kLeastBytesForStream = 16'000'000;
/// Enough if a voxel has several points. If not, tiles are halved until they fit.
constexpr std::size_t kHopedBytesPerPoint = 64;
/// Larger tiles save nothing, and are slower to cancel.
constexpr std::size_t kLargestTile = 12'000'000;
constexpr std::size_t kSmallestTile = 20'000;

struct OnDevice {
  std::unique_ptr<Pipeline> pipeline;
  Array<Vec3f> points = {};
  Array<Voxel> voxels = {};
};

class StreamWorker final : public TileWorker {
public:
  StreamWorker(std::pmr::memory_resource* memory, std::size_t tilePoints, std::size_t bitmapBytes)
      : m_bitmapBytes(bitmapBytes), m_voxels(memory) {
    points = Buffer<Vec3f>(memory);
    points.reserve(tilePoints + tilePoints / 8);
  }

  Outcome compute(const NormalsSettings& settings, const NormalsRules& rules, const Task& task) override {
    if (points.empty()) return {};
    if (!m_device) m_device = OnDevice{makeTunedPipeline(m_bitmapBytes)};
    OnDevice& device = *m_device;
    Vec3f* onDevice = device.points.reserve(points.size());
    m_timeline.begin(Timeline::Detail::Stages);
    m_timeline.beginStage("upload");
    copyAsync(onDevice, points.data(), points.size(), m_timeline.stream());
    m_timeline.endStage();
    const PipelineOutcome outcome = device.pipeline->run(
        {settings, rules, onDevice, static_cast<std::uint32_t>(points.size()), nullptr,
         [&device](std::size_t count) { return device.voxels.reserve(count); }, m_timeline, task});
    resizeScratch(m_voxels, outcome.voxels);
    m_timeline.beginStage("download");
    copyAsync(m_voxels.data(), device.voxels.data(), outcome.voxels, m_timeline.stream());
    m_timeline.endStage();
    m_timeline.wait();
    m_route = outcome.route;
    return {m_timeline.lap(), m_voxels};
  }

  /// Memory is short, so others get it back between runs.
  void leaveDevice() { m_device.reset(); }
  const char* route() const { return m_route; }

private:
  std::size_t m_bitmapBytes;
  Timeline m_timeline;
  std::optional<OnDevice> m_device;
  Buffer<Voxel> m_voxels;
  const char* m_route = "";
};

class TiledGpuRunner final : public NormalsRunner, public GpuPasses {
public:
  explicit TiledGpuRunner(CloudPtr cloud) : m_points(cloud->points.size()), m_run(std::move(cloud)) {
    const std::size_t free = freeDeviceBytes();
    m_streams = std::clamp<std::size_t>(free / kLeastBytesForStream, 1, kMostStreams);
    m_bitmapBytes = std::min(kUsualBitmapBytes, free / m_streams / 4);
    const std::size_t forPoints = free / m_streams - m_bitmapBytes;
    m_tilePoints = std::clamp(std::min(forPoints / kHopedBytesPerPoint, m_points / m_streams), kSmallestTile,
                              kLargestTile);
  }

  bool take(const CloudPtr& cloud) override { return cloud == m_run.cloud(); }

  Lap run(const NormalsSettings& settings, const Task& task) override {
    m_settings = settings;
    return pass(m_settings, pinnedMemory(), kMostStreams, task);
  }
  NormalsResultPtr result(const Task&) override { return m_run.result(); }
  GpuPasses* gpuPasses() override { return this; }

  double totalMs(Transfer transfer, const Task& task) override {
    const bool pinned = transfer != Transfer::PageableCopies;
    return pass(m_settings, pinned ? pinnedMemory() : std::pmr::new_delete_resource(), kMostStreams,
                quietly(task))
        .ms;
  }

  /// On one stream, so that no tile's time holds a wait for another's.
  double deviceMs(const Task& task) override {
    double ms = 0;
    for (const Span& span : pass(m_settings, pinnedMemory(), 1, quietly(task)).trace) {
      if (span.lane != "host" && span.kind == SpanKind::Compute) ms += span.endMs - span.startMs;
    }
    return ms;
  }

  Lap stages(const Task& task) override { return run(m_settings, quietly(task)); }

  double copiesMs() override {
    const std::size_t piece = m_tilePoints * sizeof(Vec3f);
    Array<char> device;
    device.reserve(piece);
    m_copied.reserve(piece);
    const Stream stream;
    const auto copy = [&](char* to, const char* from, std::size_t bytes) {
      for (std::size_t done = 0; done < bytes; done += piece)
        copyAsync(to, from, std::min(piece, bytes - done), stream.get());
    };
    const Stopwatch watch;
    copy(device.data(), m_copied.data(), m_points * sizeof(Vec3f));
    copy(m_copied.data(), device.data(), m_run.result()->voxels.size() * sizeof(Voxel));
    stream.wait();
    return watch.ms();
  }

  std::string route() const override {
    return "tiles on " + formatCount(m_streams, "stream") + ", " + m_route;
  }
  GpuCeilings ceilings() const override { return knownCeilings(); }

private:
  /// A timing pass reports its own progress.
  static Task quietly(const Task& task) { return {task.stop, {}}; }

  Lap pass(const NormalsSettings& settings, std::pmr::memory_resource* memory, std::size_t mostStreams,
           const Task& task) {
    while (true) {
      try {
        return passOnce(settings, memory, std::min(m_streams, mostStreams), task);
      } catch (const OutOfMemory&) {
        m_workers.clear();
        if (m_tilePoints == kSmallestTile && m_streams == 1) throw;
        if (m_tilePoints == kSmallestTile) m_streams = 1;
        m_tilePoints = std::max(m_tilePoints / 2, kSmallestTile);
      } catch (...) {
        m_workers.clear();
        throw;
      }
    }
  }

  Lap passOnce(const NormalsSettings& settings, std::pmr::memory_resource* memory, std::size_t streams,
               const Task& task) {
    if (std::exchange(m_memory, memory) != memory) m_workers.clear();
    const Stopwatch watch;
    std::vector<TileWorker*> workers;
    for (std::size_t i = 0; i < streams; ++i) {
      if (i == m_workers.size())
        m_workers.push_back(std::make_unique<StreamWorker>(memory, m_tilePoints, m_bitmapBytes));
      workers.push_back(m_workers[i].get());
    }
    Lap lap = m_run.run(settings, m_tilePoints, workers, task);
    m_route = m_workers[0]->route();
    for (const auto& worker : m_workers) worker->leaveDevice();
    lap.ms = watch.ms();
    return lap;
  }

  std::size_t m_points;
  TiledRun m_run;
  NormalsSettings m_settings;
  std::size_t m_streams;
  std::size_t m_bitmapBytes;
  std::size_t m_tilePoints;
  /// Of the workers' buffers on the host.
  std::pmr::memory_resource* m_memory = nullptr;
  std::vector<std::unique_ptr<StreamWorker>> m_workers;
  PinnedArray<char> m_copied;
  /// Of the first stream's last tile.
  std::string m_route;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareTiledRunner(CloudPtr cloud) {
  return std::make_unique<TiledGpuRunner>(std::move(cloud));
}

}  // namespace voxelscope::gpu
