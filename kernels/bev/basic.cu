// lift-max the direct way: a thread for each sample works out its cell from the calibration in constant
// memory, and takes an atomic maximum for each channel.

#include "kernels/bev/pipeline.hpp"
#include "kernels/runtime/launch.cuh"

namespace voxelscope::gpu {
namespace {

// Loaded at run time, so another vehicle needs no new build.
__constant__ double kRig[kMostCameras * sizeof(Optics) / sizeof(double)];

/// As integers, negative floats sort backwards. This puts them all in order, above the 0 of an empty cell.
__device__ unsigned ordered(float value) {
  const unsigned bits = __float_as_uint(value);
  return bits >> 31 != 0 ? ~bits : bits | 0x80000000U;
}

__global__ void scatterSamples(const float* features, FeatureShape shape, const double* depths,
                               std::uint32_t samples, BevGrid grid, unsigned* map, std::uint32_t* counts) {
  if (threadIndex() >= samples) return;
  const std::uint32_t pixel = threadIndex() % shape.pixels();
  const std::uint32_t camera = pixel / shape.perCamera();
  const int place = static_cast<int>(pixel % shape.perCamera());
  const Optics& optics = reinterpret_cast<const Optics*>(kRig)[camera];
  const Vec3d ray = optics.lens.rayThrough(
      optics.pixelOfFeature(place / shape.columns, place % shape.columns, shape.rows, shape.columns));
  const std::uint32_t cell =
      grid.cellOf(sampleAt(optics.toLidar, ray, depths[threadIndex() / shape.pixels()]));
  if (cell == BevGrid::kOutside) return;

  atomicAdd(&counts[cell], 1);
  for (std::uint32_t channel = 0; channel < shape.channels; ++channel) {
    const float value = features[(camera * shape.channels + channel) * shape.perCamera() + place];
    if (!isnan(value)) atomicMax(&map[channel * grid.cells() + cell], ordered(value));
  }
}

__global__ void finishCells(unsigned* map, std::uint32_t values) {
  if (threadIndex() >= values) return;
  const unsigned key = map[threadIndex()];
  map[threadIndex()] =
      __float_as_uint(finishedMax(__uint_as_float(key >> 31 != 0 ? key & 0x7fffffffU : ~key)));
}

class ScatterPipeline final : public BevPipeline {
public:
  explicit ScatterPipeline(const BevJob& job)
      : m_shape(job.shape()), m_grid(job.settings.grid()), m_depths(job.settings.depthSamples()) {
    for (const Camera& camera : job.rig->cameras) m_optics.push_back(camera.optics);
  }

  void run(const DeviceFrame& frame, Timeline& timeline) override {
    const cudaStream_t stream = timeline.stream();
    // For each frame, since all pipelines share the one constant bank.
    CUDA_CALL(cudaMemcpyToSymbolAsync(kRig, m_optics.data(), m_optics.size() * sizeof(Optics), 0,
                                      cudaMemcpyHostToDevice, stream));
    if (m_deviceDepths.capacity() == 0)
      copyAsync(m_deviceDepths.reserve(m_depths.size()), m_depths.data(), m_depths.size(), stream);
    const std::uint32_t values = m_shape.channels * m_grid.cells();
    auto* keys = reinterpret_cast<unsigned*>(frame.map);
    timeline.beginStage("clear");
    CUDA_CALL(cudaMemsetAsync(keys, 0, values * sizeof(unsigned), stream));
    CUDA_CALL(cudaMemsetAsync(frame.counts, 0, m_grid.cells() * sizeof(std::uint32_t), stream));
    timeline.endStage();

    const auto samples = static_cast<std::uint32_t>(m_shape.pixels() * m_depths.size());
    timeline.beginStage("pool");
    launch(scatterSamples, samples, stream, frame.input, m_shape, m_deviceDepths.data(), samples, m_grid,
           keys, frame.counts);
    timeline.endStage();
    timeline.beginStage("finish");
    launch(finishCells, values, stream, keys, values);
    timeline.endStage();
  }

  std::size_t memoryBytes() const override { return m_deviceDepths.bytes(); }
  const char* route() const override { return "a thread a sample, with atomics"; }

private:
  FeatureShape m_shape;
  BevGrid m_grid;
  std::vector<double> m_depths;
  std::vector<Optics> m_optics;
  Array<double> m_deviceDepths;
};

}  // namespace

std::unique_ptr<BevPipeline> makeScatterPipeline(const BevJob& job) {
  return std::make_unique<ScatterPipeline>(job);
}

}  // namespace voxelscope::gpu
