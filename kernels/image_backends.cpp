#include "kernels/image_backends.hpp"

#ifdef VOXELSCOPE_WITH_CUDA
#include "kernels/image/converter.hpp"
#include "kernels/runtime/ceilings.hpp"

#define VOXELSCOPE_GPU_IMAGE(converter) \
  [](const ImageJob& job, int) { return gpu::makeImageRunner(job, gpu::converter()); }
#else
#define VOXELSCOPE_GPU_IMAGE(converter) nullptr
#endif

namespace voxelscope {

const std::vector<ImageBackend>& imageBackends() {
  static const std::vector<ImageBackend> backends = [] {
    constexpr auto kGpu = ImageBackend::Processor::Gpu;
    std::vector<ImageBackend> list{{"cuda", kGpu, VOXELSCOPE_GPU_IMAGE(wideConverter),
                                    "Sixteen pixels a thread, by 16-byte loads and stores."},
                                   {"cuda-planar", kGpu, VOXELSCOPE_GPU_IMAGE(planarConverter),
                                    "Splits the channels into planes first, and then reads those in words."},
                                   {"cuda-basic", kGpu, VOXELSCOPE_GPU_IMAGE(basicConverter),
                                    "The textbook kernel: a thread a pixel, on uchar3."}};
    for (ImageBackend& backend : list) backend.unavailable = gpuInfo().unavailable;
    for (ImageBackend& backend : hostImageBackends()) list.push_back(std::move(backend));
    return list;
  }();
  return backends;
}

const GpuCeilings& gpuCeilings() {
#ifdef VOXELSCOPE_WITH_CUDA
  return gpu::knownCeilings();
#else
  throw Error(gpuInfo().unavailable);
#endif
}

}  // namespace voxelscope
