#include "kernels/gpu.hpp"

#ifdef VOXELSCOPE_WITH_CUDA
#include "kernels/bev/pipeline.hpp"
#include "kernels/normals/pipeline.hpp"
#include "kernels/runtime/device.hpp"
#endif

namespace voxelscope {

#ifdef VOXELSCOPE_WITH_CUDA

const GpuInfo& gpuInfo() {
  static const GpuInfo info = gpu::probeDevice();
  return info;
}

std::pmr::memory_resource* fastestHostMemory() {
  return gpuInfo().usable() ? gpu::pinnedIfPossible() : std::pmr::new_delete_resource();
}

std::size_t limitGpuMemory(std::size_t bytes) {
  return gpu::limitDeviceBytes(bytes);
}

std::size_t peakGpuMemory(bool restart) {
  return gpu::peakDeviceBytes(restart);
}

#define VOXELSCOPE_GPU_RUNNER(prepare) [](CloudPtr cloud, int) { return prepare; }
#define VOXELSCOPE_GPU_BEV(prepare) gpu::prepare

#else

const GpuInfo& gpuInfo() {
  static const GpuInfo info{
      .unavailable = "this build has no CUDA; install the CUDA toolkit (12 or 13) and build again"};
  return info;
}

std::pmr::memory_resource* fastestHostMemory() {
  return std::pmr::new_delete_resource();
}

std::size_t limitGpuMemory(std::size_t) {
  return 0;
}

std::size_t peakGpuMemory(bool) {
  return 0;
}

#define VOXELSCOPE_GPU_RUNNER(prepare) \
  [](const CloudPtr&, int) -> std::unique_ptr<NormalsRunner> { throw Error(gpuInfo().unavailable); }
#define VOXELSCOPE_GPU_BEV(prepare) nullptr

#endif

const NormalsBackends& normalsBackends() {
  static const NormalsBackends backends = [] {
    constexpr auto kGpu = NormalsBackend::Processor::Gpu;
    std::vector<NormalsBackend> list{
        {"cuda", "Tuned for the GPU: an occupancy bitmap in place of a sort, in one kernel.", kGpu,
         VOXELSCOPE_GPU_RUNNER(gpu::prepareFittingRunner(std::move(cloud)))},
        {"cuda-basic",
         "The textbook GPU method: sort, reduce, and a binary search for each cell.",
         kGpu,
         VOXELSCOPE_GPU_RUNNER(gpu::prepareRunner(std::move(cloud), gpu::makeBasicPipeline())),
         {Method::Radius}},
    };
    for (NormalsBackend& backend : list) backend.unavailable = [] { return gpuInfo().unavailable; };
    for (NormalsBackend& backend : hostNormalsBackends()) list.push_back(std::move(backend));
    return NormalsBackends(std::move(list));
  }();
  return backends;
}

const std::vector<BevBackend>& bevBackends() {
  static const std::vector<BevBackend> backends = [] {
    constexpr auto kGpu = BevBackend::Processor::Gpu;
    std::vector<BevBackend> list{
        {"cuda", kGpu, VOXELSCOPE_GPU_BEV(prepareTunedBev),
         "A table built once, and a gather with no atomics.", gpuInfo().unavailable},
        {"cuda-basic", kGpu, VOXELSCOPE_GPU_BEV(prepareBasicBev),
         "The direct version: a thread a sample, with atomics.", gpuInfo().unavailable, BevMethod::LiftMax}};
    for (BevBackend& backend : hostBevBackends()) list.push_back(std::move(backend));
    return list;
  }();
  return backends;
}

}  // namespace voxelscope
