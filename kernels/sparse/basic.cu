// The cuda-basic backend, as spconv 1 works: a list of (input, output) pairs for each tap, and for each list
// a gather, a matrix product and a scatter.

#include "kernels/sparse/elementwise.cuh"
#include "kernels/sparse/site_lists.hpp"

namespace voxelscope::gpu {
namespace {

struct Pair {
  std::uint32_t in;
  std::uint32_t out;
};

/// A thread an output site and tap, with a binary search among the sorted inputs.
__global__ void findPairs(SiteLists::Sorted inputs, std::uint32_t inputCount, SiteSpace space,
                          DeviceSites outputs, KernelWindow window, Pair* pairs, std::uint32_t* counts) {
  const auto tap = static_cast<int>(wideThreadIndex() / outputs.count);
  const auto out = static_cast<std::uint32_t>(wideThreadIndex() % outputs.count);
  if (tap >= window.taps()) return;
  const Site read = window.inputOf(outputs.sites[out], window.placeOf(tap));
  if (!space.contains(read)) return;
  const std::uint64_t key = space.keyOf(read);
  std::uint32_t low = 0;
  for (std::uint32_t high = inputCount; low < high;) {
    const std::uint32_t middle = (low + high) / 2;
    inputs.keys[middle] < key ? low = middle + 1 : high = middle;
  }
  if (low < inputCount && inputs.keys[low] == key)
    pairs[std::size_t{outputs.count} * tap + atomicAdd(&counts[tap], 1U)] = {
        static_cast<std::uint32_t>(inputs.rows[low]), out};
}

__global__ void startRows(const float* bias, std::size_t channels, std::size_t values, float* out) {
  if (wideThreadIndex() < values) out[wideThreadIndex()] = bias[wideThreadIndex() % channels];
}

__global__ void gather(const float* features, const Pair* pairs, std::size_t channels, std::size_t values,
                       float* gathered) {
  const std::size_t i = wideThreadIndex();
  if (i < values) gathered[i] = features[pairs[i / channels].in * channels + i % channels];
}

constexpr unsigned kTile = 16;

/// [rows, depth] times [depth, columns], through tiles in shared memory.
__global__ void multiply(const float* a, const float* b, std::size_t rows, unsigned depth, unsigned columns,
                         float* product) {
  __shared__ float tileA[kTile][kTile];
  __shared__ float tileB[kTile][kTile];
  const std::size_t row = blockIdx.x * kTile + threadIdx.y;
  const unsigned column = blockIdx.y * kTile + threadIdx.x;
  float sum = 0;
  for (unsigned first = 0; first < depth; first += kTile) {
    tileA[threadIdx.y][threadIdx.x] =
        row < rows && first + threadIdx.x < depth ? a[row * depth + first + threadIdx.x] : 0;
    tileB[threadIdx.y][threadIdx.x] =
        column < columns && first + threadIdx.y < depth ? b[(first + threadIdx.y) * columns + column] : 0;
    __syncthreads();
    for (unsigned k = 0; k < kTile; ++k) sum = fmaf(tileA[threadIdx.y][k], tileB[k][threadIdx.x], sum);
    __syncthreads();
  }
  if (row < rows && column < columns) product[row * columns + column] = sum;
}

/// No two pairs of one tap share an output, so this needs no atomics.
__global__ void scatter(const float* rows, const Pair* pairs, std::size_t channels, std::size_t values,
                        bool pools, float* out) {
  const std::size_t i = wideThreadIndex();
  if (i >= values) return;
  float& y = out[pairs[i / channels].out * channels + i % channels];
  y = pools ? (rows[i] > y ? rows[i] : y) : y + rows[i];
}

__global__ void finishRows(const float* in, std::size_t values, Finish finish, float* out) {
  const std::size_t i = wideThreadIndex();
  if (i < values) out[i] = finish(in[i], static_cast<unsigned>(i % finish.length));
}

class TapByTapPipeline final : public SparsePipeline {
public:
  explicit TapByTapPipeline(const SparseJob& job) : m_job(job), m_layers(job.steps.size()) {
    requireChain(job);
    for (std::size_t i = 0; i < m_layers.size(); ++i) {
      const SparseStep& step = job.steps[i];
      if (step.weights) upload(m_layers[i].weights, step.weightMatrices(step.inChannels, step.outChannels));
      upload(m_layers[i].bias, step.paddedBias(step.outChannels));
      if (step.norm) upload(m_layers[i].norm, step.norm->table(step.outChannels));
    }
  }

  void begin(const DeviceTensor& input, Timeline&) override { m_tensor = input; }

  void buildBook(std::size_t index, Timeline& timeline) override {
    const SparseStep& step = m_job.steps[index];
    const cudaStream_t stream = timeline.stream();
    const std::size_t taps = step.window.taps();
    const DeviceSites inputs = m_tensor;
    const DeviceSites outputs = step.makesSites() ? m_lists.activatedBySort(inputs, step, timeline) : inputs;
    Layer& layer = m_layers[index];
    CUDA_CALL(cudaMemsetAsync(m_counts.reserve(taps), 0, taps * sizeof(std::uint32_t), stream));
    launch(findPairs, taps * outputs.count, stream, m_lists.sorted(inputs, step.in, stream), inputs.count,
           step.in, outputs, step.window, layer.pairs.reserve(taps * outputs.count), m_counts.data());
    copyAsync(layer.counts.reserve(taps), m_counts.data(), taps, stream);
    timeline.wait();
    m_tensor = {outputs, m_tensor.features};
  }

  void compute(const Operation& operation, Timeline& timeline) override {
    const std::size_t index = operation.step;
    const SparseStep& step = m_job.steps[index];
    const cudaStream_t stream = timeline.stream();
    const std::size_t values = m_tensor.count * step.outChannels;
    float* out = m_features.at(operation.out).reserve(values);
    const float* in = std::exchange(m_tensor.features, out);
    const Finish finish{operation.norm ? m_layers[*operation.norm].norm.data() : nullptr,
                        static_cast<unsigned>(step.outChannels), operation.rectifies};
    if (!hasTaps(step.type)) return launch(finishRows, values, stream, in, values, finish, out);
    launch(startRows, values, stream, m_layers[index].bias.data(), step.outChannels, values, out);
    m_gathered.reserve(m_tensor.count * step.inChannels);
    m_products.reserve(values);
    for (int tap = 0; tap < step.window.taps(); ++tap) applyTap(index, tap, in, out, stream);
    if (operation.last != index) launch(finishRows, values, stream, out, values, finish, out);
  }

  DeviceTensor output(const Operation&, Timeline&) override { return m_tensor; }

  std::size_t memoryBytes() const override {
    std::size_t bytes = m_lists.memoryBytes() + m_features[0].bytes() + m_features[1].bytes() +
                        m_gathered.bytes() + m_products.bytes();
    for (const Layer& layer : m_layers) bytes += layer.weights.bytes() + layer.pairs.bytes();
    return bytes;
  }

  const char* route() const override { return "tap by tap"; }

private:
  struct Layer {
    Array<float> weights;
    Array<float> bias;
    Array<float> norm;
    Array<Pair> pairs;
    PinnedArray<std::uint32_t> counts;
  };

  void applyTap(std::size_t index, int tap, const float* in, float* out, cudaStream_t stream) {
    const SparseStep& step = m_job.steps[index];
    const std::size_t count = m_layers[step.book].counts.data()[tap];
    if (count == 0) return;
    const Pair* pairs = m_layers[step.book].pairs.data() + std::size_t{m_tensor.count} * tap;
    const auto from = static_cast<unsigned>(step.inChannels);
    const auto to = static_cast<unsigned>(step.outChannels);
    const bool pools = step.type == LayerType::MaxPool;
    launch(gather, count * from, stream, in, pairs, from, count * from, m_gathered.data());
    if (!pools) {
      const dim3 blocks(static_cast<unsigned>((count + kTile - 1) / kTile), (to + kTile - 1) / kTile);
      multiply<<<blocks, dim3(kTile, kTile), 0, stream>>>(
          m_gathered.data(), m_layers[index].weights.data() + std::size_t{from} * to * tap, count, from, to,
          m_products.data());
      checkLaunch();
    }
    launch(scatter, count * to, stream, pools ? m_gathered.data() : m_products.data(), pairs, to, count * to,
           pools, out);
  }

  SparseJob m_job;
  std::vector<Layer> m_layers;
  SiteLists m_lists;
  DeviceTensor m_tensor{};
  std::array<Array<float>, 2> m_features;
  Array<float> m_gathered;
  Array<float> m_products;
  Array<std::uint32_t> m_counts;
};

}  // namespace

std::unique_ptr<SparsePipeline> makeTapByTapPipeline(const SparseJob& job) {
  return std::make_unique<TapByTapPipeline>(job);
}

}  // namespace voxelscope::gpu
