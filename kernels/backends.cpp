// Every pipeline's GPU backends. A build without CUDA lists them too, as unavailable.

#include "kernels/image_backends.hpp"
#include "kernels/sparse_backends.hpp"

#ifdef VOXELSCOPE_WITH_CUDA
#include "kernels/bev/pipeline.hpp"
#include "kernels/image/converter.hpp"
#include "kernels/normals/pipeline.hpp"
#include "kernels/sparse/pipeline.hpp"
/// The expression makes a runner of `input` and `threads`.
#define VOXELSCOPE_ON_GPU(...)                                          \
  Processor::Gpu, [](const auto& input, [[maybe_unused]] int threads) { \
    using namespace gpu;                                                \
    return __VA_ARGS__;                                                 \
  }
#else
#define VOXELSCOPE_ON_GPU(...) \
  Processor::Gpu, [](const auto&, int) -> std::nullptr_t { throw Error(gpuInfo().unavailable); }
#endif

namespace voxelscope {
namespace {

using enum Purpose;

std::string whyNoGpu() {
#ifdef VOXELSCOPE_WITH_CUDA
  if (gpuInfo().usable()) return gpu::lossOfGpu();
#endif
  return gpuInfo().unavailable;
}

template <class B>
Backends<B> listOf(std::vector<B> onGpu, const std::vector<B>& onHost) {
  for (B& backend : onGpu) backend.unavailable = whyNoGpu;
  onGpu.insert(onGpu.end(), onHost.begin(), onHost.end());
  return Backends<B>(std::move(onGpu));
}

}  // namespace

const NormalsBackends& normalsBackends() {
  static const auto backends = listOf<NormalsBackend>(
      {{{"cuda", "Tuned for the GPU: an occupancy bitmap in place of a sort, in one kernel.",
         VOXELSCOPE_ON_GPU(prepareFittingRunner(input))}},
       {{"cuda-basic", "The textbook GPU method: sort, reduce, and a binary search for each cell.",
         VOXELSCOPE_ON_GPU(prepareRunner(input, makeBasicPipeline())), Teaching},
        {Method::Radius}}},
      hostNormalsBackends());
  return backends;
}

const BevBackends& bevBackends() {
  static const auto backends =
      listOf<BevBackend>({{{"cuda", "A table built once, and a gather with no atomics.",
                            VOXELSCOPE_ON_GPU(prepareTunedBev(input, threads))}},
                          {{"cuda-basic", "The direct version: a thread a sample, with atomics.",
                            VOXELSCOPE_ON_GPU(prepareBasicBev(input, threads)), Teaching},
                           BevMethod::LiftMax}},
                         hostBevBackends());
  return backends;
}

const SparseBackends& sparseBackends() {
  static const auto backends = listOf<SparseBackend>(
      {{{"cuda",
         "Rule books sorted by their taps, and one kernel a layer that gathers and multiplies, in float32.",
         VOXELSCOPE_ON_GPU(makeSparseRunner(input, makeFusedPipeline(input, Precision::Float32)))},
        "cuda-dense"},
       {{"cuda-fp16", "The same on tensor cores: float16 features and weights, with float32 sums.",
         VOXELSCOPE_ON_GPU(makeSparseRunner(input, makeFusedPipeline(input, Precision::Float16)))},
        "cuda-dense-fp16"},
       {{"cuda-tf32", "The same on tensor cores, with float32's range and float16's precision.",
         VOXELSCOPE_ON_GPU(makeSparseRunner(input, makeFusedPipeline(input, Precision::Tf32)))},
        "cuda-dense"},
       {{"cuda-basic", "The textbook method: a gather, a product and a scatter for each tap.",
         VOXELSCOPE_ON_GPU(makeSparseRunner(input, makeTapByTapPipeline(input))), Teaching},
        "cuda-dense"},
       {{"cuda-dense", "A dense convolution of the whole grid in float32, then masked.",
         VOXELSCOPE_ON_GPU(makeSparseRunner(input, makeDensePipeline(input, Precision::Float32))), Teaching},
        "cuda-dense"},
       {{"cuda-dense-fp16", "The dense convolution on tensor cores.",
         VOXELSCOPE_ON_GPU(makeSparseRunner(input, makeDensePipeline(input, Precision::Float16))), Teaching},
        "cuda-dense-fp16"}},
      hostSparseBackends());
  return backends;
}

const ImageBackends& imageBackends() {
  static const auto backends = listOf<ImageBackend>(
      {{{"cuda", "Tuned: 16-byte loads and stores, with many pixels to a thread.",
         VOXELSCOPE_ON_GPU(makeImageRunner(input, tunedConverter(input.settings)))}},
       {{"cuda-planar", "Splits the channels into planes first, and then reads those in words.",
         VOXELSCOPE_ON_GPU(makeImageRunner(input, planarConverter())), Teaching},
        true,
        ImageBackend::Scope::Conversions},
       {{"cuda-shared", "A block keeps its tile and halo, or its histogram, in shared memory.",
         VOXELSCOPE_ON_GPU(makeImageRunner(input, sharedConverter(input.settings))), Teaching},
        true,
        ImageBackend::Scope::Neighbourhoods},
       {{"cuda-basic", "The textbook kernel: a thread a pixel.",
         VOXELSCOPE_ON_GPU(makeImageRunner(input, textbookConverter(input.settings))), Teaching}}},
      hostImageBackends());
  return backends;
}

}  // namespace voxelscope
