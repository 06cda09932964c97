#pragma once

#include "core/normals/backend.hpp"
#include "core/suite/suite.hpp"

namespace voxelscope {

struct BevBackend;
struct ImageBackend;
struct SparseBackend;

/// What workloads run with.
struct SuiteContext {
  const NormalsBackends& normals;
  const Backends<BevBackend>& bev;
  const Backends<SparseBackend>& sparse;
  const Backends<ImageBackend>& image;
  /// For clouds: pinned, if a GPU will read them.
  std::pmr::memory_resource* memory;
  int threads;
  Repetition repetition;
  /// The folder of real scans. May be empty.
  std::string data;
  /// If any are named, the others are not run.
  std::vector<std::string> backends;
  /// limitGpuMemory and peakGpuMemory, which core cannot call itself.
  std::function<std::size_t(std::size_t bytes)> limitGpuMemory = {};
  std::function<std::size_t(bool restart)> peakGpuMemory = {};
  /// Likewise copyToGpu.
  std::function<std::shared_ptr<const void>(std::span<const std::byte> bytes)> copyToGpu = {};

  bool wants(const std::string& backend) const;
  /// Throws Declined if it is not there.
  std::string realFile(const std::string& name) const;
  /// Unless counts were given, a backend that takes seconds runs once.
  Repetition repetitionAfter(double firstCallMs) const;
};

struct Workload {
  std::string name;
  std::function<void(const SuiteContext&, WorkloadResult&)> measure;
  /// It runs only when its whole name is given.
  bool onRequest = false;
};

std::vector<Workload> normalsWorkloads();
/// What each new frame of a stream costs.
std::vector<Workload> frameWorkloads();
std::vector<Workload> readingWorkloads();
/// For the BEV, Sparse conv and Image workspaces.
std::vector<Workload> tensorWorkloads();
std::vector<Workload> windowWorkloads();
std::vector<Workload> allWorkloads();

/// Each of `names` is a workload's, or its start up to a slash; none stands for all. Throws UsageError.
std::vector<Workload> chooseWorkloads(const std::vector<std::string>& names);

/// A failure becomes an omission.
WorkloadResult runWorkload(const Workload& workload, const SuiteContext& context);

/// Runs `work` for one backend, or records why it did not.
void attempt(WorkloadResult& result, const std::string& subject, const std::string& unavailable,
             const std::function<void()>& work);
void addTimings(WorkloadResult& result, const std::string& subject, const Timings& timings);
/// The floor of a step that reads and writes so many bytes: the time of the card's own copy. It does nothing
/// for a CPU's runner.
void addDeviceCopy(WorkloadResult& result, const std::string& subject, GpuPasses* gpu, std::size_t bytes);

/// Calls `work` for each backend that was asked for and that `suits`. A definition is too slow to be worth
/// timing.
template <class Backend>
void forEachBackend(const Backends<Backend>& backends, const SuiteContext& context, WorkloadResult& result,
                    const std::type_identity_t<std::function<bool(const Backend&)>>& suits,
                    const std::type_identity_t<std::function<void(const Backend&)>>& work) {
  for (const Backend& backend : backends) {
    if (backend.purpose != Purpose::Definition && suits(backend) && context.wants(backend.name))
      attempt(result, backend.name, backend.unavailable(), [&] { work(backend); });
  }
}

/// NaNs may differ in their payload.
bool sameVoxels(const NormalsResult& a, const NormalsResult& b);

inline constexpr const char* kRoomFile = "open3d/cloud_bin_0_recovered.pcd";
inline constexpr const char* kScanFile = "kitti/velodyne/000001.bin";

}  // namespace voxelscope
