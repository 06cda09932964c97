#include "core/base/memory.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/traits.hpp"
#include "core/suite/pytorch.hpp"

#include <fmt/core.h>

#include <cstring>

namespace voxelscope {
namespace {

struct NormalsCase {
  /// A sample, or a real file.
  std::string input;
  NormalsSettings settings;
  /// The backends that it times, by what they are for. PyTorch counts as a library.
  std::vector<Purpose> purposes;
  bool shuffled = false;
  /// If set, cuda is timed under this limit too.
  std::size_t gpuMegabytes = 0;
};

/// Without colours and fields, which no backend reads.
CloudPtr load(const NormalsCase& job, const SuiteContext& context) {
  const CloudPtr opened =
      openCloud({job.input.starts_with("sample:") ? job.input : context.realFile(job.input)},
                {.memory = context.memory, .task = {}});
  const auto cloud = std::make_shared<Cloud>();
  cloud->origin = opened->origin;
  cloud->viewpoint = opened->viewpoint;
  cloud->finitePoints = opened->finitePoints;
  cloud->bounds = opened->bounds;
  cloud->points = Buffer<Vec3f>(opened->points, opened->points.get_allocator());
  Random random(1);
  for (std::size_t i = cloud->points.size(); job.shuffled && i > 1; --i)
    std::swap(cloud->points[i - 1], cloud->points[random.below(i)]);
  return cloud;
}

class NormalsBench {
public:
  NormalsBench(const NormalsCase& job, const SuiteContext& context, WorkloadResult& result)
      : m_cloud(load(job, context)), m_settings(job.settings), m_context(context), m_result(result) {
    result.description =
        fmt::format("{}{}, {}, {}", job.input, job.shuffled ? " shuffled" : "",
                    formatCount(m_cloud->points.size(), "point"), joined(settingPhrases(m_settings), ", "));
  }

  void measure(const NormalsBackend& backend) {
    constexpr int kFewThreads = 2;
    time(backend, backend.name, m_context.threads);
    if (backend.processor == Processor::Threads && m_context.threads > kFewThreads)
      time(backend, backend.name + ", 2 threads", kFewThreads);
  }

  /// PyTorch's work is points to centroids. With the least radius no voxel has a neighbour to fit to, so our
  /// whole call does that and little more.
  void measureCentroids(const NormalsBackend& backend) {
    NormalsHarness harness(backend, m_context.threads);
    harness.compute({m_cloud, {m_settings.voxel, kRadiusParameter.min}});
    GpuPasses& gpu = *harness.runner().gpuPasses();
    m_result.add(backend.name, "centroids",
                 harness.timer(m_context.repetition, {}).times([&] { return gpu.deviceMs({}); }));
  }

  void measurePytorch() {
    if (m_settings.method == Method::Radius)
      return timePytorchVoxels(m_cloud, m_settings.voxel, m_context, m_result);
    if (m_exact) timePytorchNearest(*m_exact, m_context, m_result);
  }

  void measureUnder(std::size_t megabytes, const NormalsBackend& backend) {
    const std::string subject = fmt::format("{}, {} MB", backend.name, megabytes);
    const std::size_t before = m_context.limitGpuMemory(megabytes * 1'000'000);
    attempt(m_result, subject, backend.unavailable(), [&] { time(backend, subject, m_context.threads); });
    m_context.limitGpuMemory(before);
  }

private:
  void time(const NormalsBackend& backend, const std::string& subject, int threads) {
    std::size_t before = 0;
    const std::string noPeak = refusalOf([&] { before = peakResidentBytes(true); });
    const bool countsGpu = backend.onGpu() && m_context.peakGpuMemory;
    if (countsGpu) m_context.peakGpuMemory(true);
    NormalsHarness harness(backend, threads);
    NormalsJob job{m_cloud, m_settings};
    if (const auto plan = planOrientation(*m_cloud, m_settings.orientation))
      job.orient = OrientStage{m_cloud, *plan, threads};
    NormalsRun run = harness.compute(job);
    if (countsGpu)
      m_result.add(subject, "GPU memory",
                   summarise({static_cast<double>(m_context.peakGpuMemory(false)) / 1e6}), "MB");
    const std::size_t peak = noPeak.empty() ? peakResidentBytes() : 0;
    harness.time(run, m_context.repetitionAfter(run.firstCallMs));
    addTimings(m_result, subject, run.timings.value());
    if (job.orient) m_result.add(subject, kOrientStage, run.timings.value().stages.back().ms);
    if (backend.purpose == Purpose::Tuned)
      addDeviceCopy(m_result, subject, harness.runner().gpuPasses(),
                    m_cloud->points.size() * sizeof(Vec3f) + run.result->voxels.size() * sizeof(Voxel));
    // The libraries work in other processes, and a GPU in its own memory.
    if (subject == "cpu")
      attempt(m_result, "cpu's memory", noPeak, [&] {
        m_result.add(
            subject, "memory",
            summarise({static_cast<double>(peak - before + m_cloud->points.size() * sizeof(Vec3f)) / 1e6}),
            "MB");
      });

    if (backend.purpose != Purpose::Tuned) return;
    if (!m_exact) {
      m_exact = run.result;
      m_result.description += ", " + formatCount(m_exact->voxels.size(), "voxel");
    } else if (!sameVoxels(*m_exact, *run.result)) {
      m_result.faults.push_back(subject + " did not give the same bits as the run before it.");
    }
  }

  CloudPtr m_cloud;
  NormalsSettings m_settings;
  const SuiteContext& m_context;
  WorkloadResult& m_result;
  NormalsResultPtr m_exact;
};

Workload workloadOf(const std::string& name, const NormalsCase& job, bool onRequest = false) {
  const auto measure = [job](const SuiteContext& context, WorkloadResult& result) {
    NormalsBench bench(job, context, result);
    const auto has = [&](Purpose purpose) { return std::ranges::count(job.purposes, purpose) > 0; };
    forEachBackend(
        context.normals, context, result,
        [&](const NormalsBackend& backend) {
          return has(backend.purpose) && backend.has(job.settings.method);
        },
        [&](const NormalsBackend& backend) {
          bench.measure(backend);
          if (backend.onGpu() && has(Purpose::Library) && job.settings.method == Method::Radius)
            bench.measureCentroids(backend);
        });
    if (has(Purpose::Library)) bench.measurePytorch();
    if (job.gpuMegabytes > 0 && context.limitGpuMemory && context.wants("cuda"))
      bench.measureUnder(job.gpuMegabytes, *context.normals.find("cuda"));
  };
  return {"normals/" + name, measure, onRequest};
}

}  // namespace

bool sameVoxels(const NormalsResult& a, const NormalsResult& b) {
  return std::ranges::equal(a.voxels, b.voxels, [](const Voxel& x, const Voxel& y) {
    return x.cell == y.cell && x.centroid == y.centroid && x.points == y.points &&
           x.neighboursAndStatus == y.neighboursAndStatus &&
           (x.hasNormal() ? x.normal == y.normal && x.curvature == y.curvature : !y.hasNormal());
  });
}

std::vector<Workload> normalsWorkloads() {
  using enum Purpose;
  const std::vector ours{Tuned, Teaching};
  const std::vector all{Tuned, Teaching, Library};
  std::vector<Workload> workloads;
  for (const auto& [name, input, settings] :
       {std::tuple<std::string, std::string, NormalsSettings>{"room", kRoomFile, {0.05, 0.15}},
        {"scan", kScanFile, {0.2, 0.6}},
        {"city-2m", "sample:city?points=2000000", {0.1, 0.3}},
        {"city-20m", "sample:city?points=20000000", {0.1, 0.3}}}) {
    workloads.push_back(workloadOf(name, {input, settings, all}));
    workloads.push_back(workloadOf(name + "/shuffled", {input, settings, ours, true}));
    workloads.push_back(workloadOf(name + "/radius-6", {input, {settings.voxel, 2 * settings.radius}, ours}));
    if (name == "city-20m") continue;
    const NormalsSettings nearest{.voxel = settings.voxel, .method = Method::Nearest};
    workloads.push_back(workloadOf(name + "/knn", {input, nearest, all}));
    workloads.push_back(workloadOf(name + "/knn/shuffled", {input, nearest, {Tuned}, true}));
  }
  workloads.push_back(
      workloadOf("scan/knn/every-point",
                 {kScanFile, {.voxel = 0.2, .method = Method::Nearest, .keepsPoints = true}, all}));
  for (const Method method : {Method::Capped, Method::Growing, Method::MultiScale, Method::Auto})
    workloads.push_back(workloadOf("scan/" + std::string(infoOf(method).key),
                                   {kScanFile, {.voxel = 0.2, .radius = 0.6, .method = method}, {Tuned}}));
  NormalsCase oriented{"sample:city?points=2000000", {0.16, 0.48}, {Tuned}};
  oriented.settings.orientation.kind = Orientation::Kind::Consistent;
  workloads.push_back(workloadOf("city-2m/consistent", oriented));
  NormalsCase huge{"sample:city?points=200000000", {0.1, 0.3}, {Tuned}, false, 2000};
  workloads.push_back(workloadOf("city-200m", huge, true));
  huge.shuffled = true;
  workloads.push_back(workloadOf("city-200m/shuffled", huge, true));
  return workloads;
}

}  // namespace voxelscope
