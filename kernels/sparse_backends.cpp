#include "kernels/sparse_backends.hpp"

#ifdef VOXELSCOPE_WITH_CUDA
#include "kernels/sparse/pipeline.hpp"

#define VOXELSCOPE_GPU_SPARSE(make, precision)                                    \
  [](const SparseJob& job, int) {                                                 \
    return gpu::makeSparseRunner(job, gpu::make(job, gpu::Precision::precision)); \
  }
#else
#define VOXELSCOPE_GPU_SPARSE(make, precision) nullptr
#endif

namespace voxelscope {

const std::vector<SparseBackend>& sparseBackends() {
  static const std::vector<SparseBackend> backends = [] {
    constexpr auto kGpu = SparseBackend::Processor::Gpu;
    std::vector<SparseBackend> list{
        {"cuda", kGpu, VOXELSCOPE_GPU_SPARSE(makeFusedPipeline, Float32),
         "Hashed rule books, and one kernel a layer that gathers and multiplies, in float32.", "cuda-dense"},
        {"cuda-fp16", kGpu, VOXELSCOPE_GPU_SPARSE(makeFusedPipeline, Float16),
         "The same on tensor cores: float16 features and weights, with float32 sums.", "cuda-dense-fp16"},
        {"cuda-basic", kGpu, VOXELSCOPE_GPU_SPARSE(makeTapByTapPipeline, Float32),
         "The textbook method: a gather, a product and a scatter for each tap.", "cuda-dense"},
        {"cuda-dense", kGpu, VOXELSCOPE_GPU_SPARSE(makeDensePipeline, Float32),
         "A dense convolution of the whole grid in float32, then masked.", "cuda-dense"},
        {"cuda-dense-fp16", kGpu, VOXELSCOPE_GPU_SPARSE(makeDensePipeline, Float16),
         "The dense convolution on tensor cores.", "cuda-dense-fp16"}};
    for (SparseBackend& backend : list) backend.unavailable = gpuInfo().unavailable;
    for (SparseBackend& backend : hostSparseBackends()) list.push_back(std::move(backend));
    return list;
  }();
  return backends;
}

}  // namespace voxelscope
