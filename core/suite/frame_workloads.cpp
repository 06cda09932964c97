// A stream of sweeps that differ, through the library's calls as a user's program would make them.

#include "core/base/text.hpp"
#include "core/io/folder.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/estimator.hpp"
#include "core/normals/pcl_clouds.hpp"
#include "core/normals/traits.hpp"
#include "core/suite/workload.hpp"

#include <fmt/format.h>

namespace voxelscope {
namespace {

constexpr const char* kSequenceFolder = "kitti_sequence";
const NormalsSettings kSettings{0.2, 0.6};

/// These have the layouts of pcl::PointXYZ, pcl::PointNormal and their cloud. PCL's own headers would add
/// most of a minute to the build.
struct alignas(16) PclPoint {
  float x, y, z, padding = 1;
};

struct alignas(16) PclPointNormal {
  std::array<float, 4> data{0, 0, 0, 1};
  std::array<float, 4> normal{};
  float curvature = 0;
};

template <class Point>
struct PclCloud : std::vector<Point> {
  std::array<float, 4> sensor_origin_{};  // NOLINT(readability-identifier-naming)
  bool is_dense = true;                   // NOLINT(readability-identifier-naming)
};

/// One sweep in each form that a program may have it in.
struct Frame {
  CloudPtr cloud;
  std::vector<Vec3f> ordinary;
  PclCloud<PclPoint> pcl;
  NormalsResultPtr expected = {};
  std::shared_ptr<const void> onDevice = {};
};

class FramesBench {
public:
  FramesBench(const SuiteContext& context, WorkloadResult& result) : m_context(context), m_result(result) {
    for (const std::string& path : listSequence(context.realFile(kSequenceFolder))) {
      const CloudPtr cloud = openCloud({path}, {.memory = context.memory, .task = {}});
      Frame& sweep = m_sweeps.emplace_back(Frame{cloud, {cloud->points.begin(), cloud->points.end()}, {}});
      for (const Vec3f& point : cloud->points) sweep.pcl.push_back({point.x, point.y, point.z});
      sweep.expected = NormalsEstimator(context.normals.require("cpu")).compute(cloud, kSettings);
    }
    result.description = fmt::format(
        "{}, {} of about {} in turn, {}", kSequenceFolder, formatCount(m_sweeps.size(), "sweep"),
        formatCount(m_sweeps[0].ordinary.size(), "point"), joined(settingPhrases(kSettings), ", "));
  }

  void measure(const NormalsBackend& backend) {
    if (backend.onGpu()) measureFromGpuMemory(backend);
    NormalsEstimator estimator(backend, m_context.threads);
    time(backend, "from ordinary memory",
         [&](const Frame& sweep) { return estimator.compute(sweep.ordinary, kSettings); });
    // These two calls use all threads.
    time(backend, "computeNormals", [&](const Frame& sweep) {
      RawCloud raw;
      raw.positions = Buffer<Vec3f>(sweep.ordinary.begin(), sweep.ordinary.end());
      return computeNormals(
          backend, std::make_shared<const Cloud>(localise(std::move(raw), m_context.memory)), kSettings);
    });
    time(backend, "computeNormals, PCL's types", [&](const Frame& sweep) {
      NormalsResultPtr result = computeNormals(backend, cloudFromPcl(sweep.pcl, m_context.memory), kSettings);
      PclCloud<PclPointNormal> normals;
      copyToPcl(*result, normals);
      return normals.size() == result->voxels.size() ? result : nullptr;
    });
    releaseIdleEstimators();
    NormalsHarness harness(backend, m_context.threads);
    harness.compute({m_sweeps[0].cloud, kSettings});
    m_result.add(backend.name, "one sweep repeated", timeTotal(harness, kSettings, m_context.repetition, {}));
  }

private:
  void measureFromGpuMemory(const NormalsBackend& backend) {
    m_context.peakGpuMemory(true);
    NormalsEstimator estimator(backend);
    time(backend, "from pinned memory",
         [&](const Frame& sweep) { return estimator.compute(sweep.cloud->points, kSettings); });
    m_result.add(backend.name, "GPU memory",
                 summarise({static_cast<double>(m_context.peakGpuMemory(false)) / 1e6}), "MB");
    for (Frame& sweep : m_sweeps)
      sweep.onDevice = m_context.copyToGpu(std::as_bytes(std::span(sweep.ordinary)));
    time(backend, "from device memory", [&](const Frame& sweep) {
      const DevicePoints points{static_cast<const float*>(sweep.onDevice.get()), sweep.ordinary.size()};
      // The voxels stay on the device, so only their count is checked here.
      return estimator.computeOnDevice(points, kSettings).count == sweep.expected->voxels.size()
                 ? sweep.expected
                 : nullptr;
    });
  }

  /// Each timed call is of another sweep than the one before. The answers are checked in a round of their
  /// own.
  void time(const NormalsBackend& backend, const std::string& measure,
            const std::function<NormalsResultPtr(const Frame&)>& call) {
    for (const Frame& sweep : m_sweeps) {
      const NormalsResultPtr result = call(sweep);
      if (!result || !sameVoxels(*result, *sweep.expected))
        throw Mismatch(measure + " did not give the bits of a fresh run");
    }
    std::size_t next = 0;
    const auto frame = [&] {
      const Frame& sweep = m_sweeps[next++ % m_sweeps.size()];
      const Stopwatch watch;
      call(sweep);
      return Lap{watch.ms(), {}};
    };
    m_result.add(backend.name, measure, repeat(frame, m_context.repetition, {}, {}).ms);
  }

  const SuiteContext& m_context;
  WorkloadResult& m_result;
  std::vector<Frame> m_sweeps;
};

}  // namespace

std::vector<Workload> frameWorkloads() {
  const auto measure = [](const SuiteContext& context, WorkloadResult& result) {
    FramesBench bench(context, result);
    forEachBackend(
        context.normals, context, result,
        [](const NormalsBackend& backend) { return backend.purpose == Purpose::Tuned; },
        [&](const NormalsBackend& backend) { bench.measure(backend); });
  };
  return {{"normals/new-frames", measure}};
}

}  // namespace voxelscope
