// The cuda backend's camera methods. Each cell gathers the pixels that its table lists, with channels on
// adjacent lanes, so there are no atomics, every read is of whole cache lines, and every cell is written
// once.

#include "kernels/bev/column_sums.cuh"
#include "kernels/bev/gather_plan.hpp"
#include "kernels/bev/pipeline.hpp"
#include "kernels/runtime/launch.cuh"

namespace voxelscope::gpu {
namespace {

constexpr unsigned kBlock = kSlotsPerBlock * kLanesPerSlot;
/// Loads that a lane has in flight.
constexpr unsigned kBatch = 8;
constexpr unsigned kTile = 32;
constexpr unsigned kTileRowsAtOnce = 8;

/// For each of gridDim.z matrices: to[j][i] = from[i][j], through a tile so that both sides are coalesced.
__global__ void transpose(const float* from, std::uint32_t rows, std::uint32_t columns,
                          std::uint32_t fromPitch, std::uint32_t toPitch, float* to) {
  __shared__ float tile[kTile][kTile + 1];
  const std::uint32_t tilesAcross = (columns + kTile - 1) / kTile;
  const std::uint32_t top = blockIdx.x / tilesAcross * kTile;
  const std::uint32_t left = blockIdx.x % tilesAcross * kTile;
  from += std::size_t{blockIdx.z} * rows * fromPitch;
  to += std::size_t{blockIdx.z} * columns * toPitch;
#pragma unroll
  for (unsigned y = threadIdx.y; y < kTile; y += kTileRowsAtOnce) {
    if (top + y < rows && left + threadIdx.x < columns)
      tile[y][threadIdx.x] = from[std::size_t{top + y} * fromPitch + left + threadIdx.x];
  }
  __syncthreads();
#pragma unroll
  for (unsigned y = threadIdx.y; y < kTile; y += kTileRowsAtOnce) {
    if (left + y < columns && top + threadIdx.x < rows)
      to[std::size_t{left + y} * toPitch + top + threadIdx.x] = tile[threadIdx.x][y];
  }
}

struct Gather {
  const Slot* slots;
  const std::uint32_t* pixels;
  const std::uint32_t* weightPlaces;
  const float* weights;
  /// Both have `quads` groups of four channels to a pixel or row.
  const float4* features;
  float4* map;
  std::uint32_t quads;
};

template <BevMethod kMethod>
__device__ __forceinline__ float4 merge(float4 a, float4 b, float weight = 1) {
  // fmaxf ignores a NaN, as pooledMax does.
  if constexpr (kMethod == BevMethod::LiftMax)
    return {fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z), fmaxf(a.w, b.w)};
  return {fmaf(weight, b.x, a.x), fmaf(weight, b.y, a.y), fmaf(weight, b.z, a.z), fmaf(weight, b.w, a.w)};
}

/// A thread takes four channels of a long run. It reads the features once, in order, which also brings them
/// into the L2 cache for the gather.
__global__ void poolColumns(ColumnRuns runs, std::uint32_t quads, float4* features) {
  const std::uint32_t run = threadIndex() / quads;
  if (run >= runs.countOf(ColumnRuns::kLong)) return;
  const ColumnRuns::Place start = runs.startOf(run, ColumnRuns::kLong);
  const auto at = [&](int row, int length) -> float4& {
    return features[runs.numberOf({start.camera, min(start.row + row, runs.shape.rows - 1), start.column},
                                  length) *
                        quads +
                    threadIndex() % quads];
  };
  float4 values[ColumnRuns::kLong];
#pragma unroll
  for (int row = 0; row < ColumnRuns::kLong; ++row) values[row] = at(row, 1);
  letNextKernelStart();  // Any sooner, and its stores would compete with these loads.
#pragma unroll
  for (int row = 0; row < ColumnRuns::kLong; row += ColumnRuns::kShort) {
#pragma unroll
    for (int next = 1; next < ColumnRuns::kShort; ++next)
      values[row] = merge<BevMethod::LiftMax>(values[row], values[row + next]);
    if (start.row + row < runs.shape.rows) at(row, ColumnRuns::kShort) = values[row];
    values[0] = merge<BevMethod::LiftMax>(values[0], values[row]);
  }
  at(0, ColumnRuns::kLong) = values[0];
}

template <BevMethod kMethod>
__device__ __forceinline__ float4 poolSlot(const Gather& job, const Slot& slot, std::uint32_t quad) {
  const float start = kMethod == BevMethod::LiftMax ? quietNan() : 0;
  float4 pooled{start, start, start, start};
  const std::uint32_t last = slot.begin + slot.count - 1;
  for (std::uint32_t first = slot.begin; first <= last; first += kBatch) {
    float4 values[kBatch];
    float weights[kBatch];
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      // Past the end it reads the last entry again, which needs no branch.
      const std::uint32_t entry = min(first + k, last);
      values[k] = job.features[__ldg(job.pixels + entry) * job.quads + quad];
      weights[k] = kMethod == BevMethod::LiftSum ? __ldg(job.weights + __ldg(job.weightPlaces + entry)) : 1;
    }
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      if (kMethod == BevMethod::LiftMax || first + k <= last)
        pooled = merge<kMethod>(pooled, values[k], weights[k]);
    }
  }
  return pooled;
}

template <BevMethod kMethod>
__global__ void __launch_bounds__(kBlock) gatherCells(const Gather job) {
  __shared__ float4 partials[kBlock];
  const Slot slot = job.slots[blockIdx.x * kSlotsPerBlock + threadIdx.x / kLanesPerSlot];
  const std::uint32_t quad = blockIdx.y * kLanesPerSlot + threadIdx.x % kLanesPerSlot;
  const bool active = quad < job.quads;
  float4* out = job.map + (slot.row * job.quads + quad);
  float4 pooled{};
  for (std::uint32_t row = 0; active && slot.count == 0 && row < slot.span; ++row) out[row * job.quads] = {};
  // This starts the table on its way to the cache while the features are still being made ready.
  if (slot.count > 0)
    asm volatile(
        "prefetch.global.L1 [%0];" ::"l"(job.pixels + slot.begin + threadIdx.x % kLanesPerSlot % slot.count));
  waitForLastKernel();
  if (active && slot.count > 0) {
    pooled = kMethod == BevMethod::FastBev ? job.features[job.pixels[slot.begin] * job.quads + quad]
                                           : poolSlot<kMethod>(job, slot, quad);
  }
  if constexpr (kMethod != BevMethod::FastBev) {
    partials[threadIdx.x] = pooled;
    __syncthreads();
  }
  if (!active || slot.count == 0 || slot.span == 0) return;
  for (std::uint32_t part = 1; kMethod != BevMethod::FastBev && part < slot.span; ++part)
    pooled = merge<kMethod>(pooled, partials[threadIdx.x + part * kLanesPerSlot]);
  if constexpr (kMethod == BevMethod::LiftMax)
    pooled = {finishedMax(pooled.x), finishedMax(pooled.y), finishedMax(pooled.z), finishedMax(pooled.w)};
  *out = pooled;
}

class GatherPipeline final : public BevPipeline {
public:
  explicit GatherPipeline(const BevJob& job)
      : m_job(job),
        m_shape(job.shape()),
        m_cells(job.settings.grid().cells()),
        m_quads((m_shape.channels + 3) / 4),
        m_depths(static_cast<std::uint32_t>(job.settings.depthSamples().size())) {}

  bool buildTable(const DeviceFrame& frame, Timeline& timeline, const Task& task) override {
    const cudaStream_t stream = timeline.stream();
    m_table = m_builder.build(frame.job, frame.counts, timeline, task);
    if (m_table.groups == nullptr) m_plan.build(m_table, timeline);
    m_byCell.reserve((std::size_t{m_table.rows} + m_table.groupCount) * m_quads);
    // Channels are padded to a multiple of four, and the padding is read.
    m_byPixel.reserve(std::size_t{m_job.settings.method == BevMethod::LiftMax ? ColumnRuns{m_shape}.end()
                                                                              : m_shape.pixels()} *
                      m_quads);
    CUDA_CALL(cudaMemsetAsync(m_byPixel.data(), 0, m_byPixel.bytes(), stream));
    timeline.wait();
    return true;
  }

  void run(const DeviceFrame& frame, Timeline& timeline) override {
    timeline.beginStage("channel-last");
    transposeAll(frame.input, m_shape.cameras, m_shape.channels, m_shape.perCamera(), m_shape.perCamera(),
                 4 * m_quads, &m_byPixel.data()->x, timeline);
    timeline.endStage();
    timeline.beginStage("pool");
    if (m_table.groups != nullptr) {
      sumColumns(frame, frame.map, timeline);
      return timeline.endStage();
    }
    poolAgain(frame, timeline);
    timeline.endStage();
    timeline.beginStage("channel-first");
    transposeAll(&m_byCell.data()->x, m_job.levels(), m_cells, m_shape.channels, 4 * m_quads, m_cells,
                 frame.map, timeline);
    timeline.endStage();
  }

  bool poolAgain(const DeviceFrame& frame, Timeline& timeline) override {
    const BevMethod method = m_job.settings.method;
    if (m_table.groups != nullptr) {
      sumColumns(frame, nullptr, timeline);
      return true;
    }
    if (const ColumnRuns runs{m_shape}; method == BevMethod::LiftMax)
      launch(poolColumns, runs.countOf(ColumnRuns::kLong) * m_quads, timeline.stream(), runs, m_quads,
             m_byPixel.data());
    const auto gather =
        method == BevMethod::LiftMax
            ? launchEarly<gatherCells<BevMethod::LiftMax>, Gather>
            : (method == BevMethod::LiftSum ? launchEarly<gatherCells<BevMethod::LiftSum>, Gather>
                                            : launchEarly<gatherCells<BevMethod::FastBev>, Gather>);
    gather(dim3(m_plan.blocks(), (m_quads + kLanesPerSlot - 1) / kLanesPerSlot), kBlock, timeline.stream(),
           {m_plan.slots(), m_table.pixels, m_table.weights, frame.weights, m_byPixel.data(), m_byCell.data(),
            m_quads});
    return true;
  }

  std::size_t memoryBytes() const override {
    return m_builder.memoryBytes() + m_plan.memoryBytes() + m_byPixel.bytes() + m_byCell.bytes();
  }
  const char* route() const override {
    return m_table.groups != nullptr ? "a table, and sums down the columns"
                                     : "a table, and a gather in slots of equal work";
  }

private:
  void sumColumns(const DeviceFrame& frame, float* planes, const Timeline& timeline) const {
    launchColumnSums(
        {{m_shape, m_depths}, m_table, frame.weights, m_byPixel.data(), m_byCell.data(), m_quads, planes},
        timeline.stream());
  }

  static void transposeAll(const float* from, unsigned matrices, std::uint32_t rows, std::uint32_t columns,
                           std::uint32_t fromPitch, std::uint32_t toPitch, float* to,
                           const Timeline& timeline) {
    const unsigned tiles = (rows + kTile - 1) / kTile * ((columns + kTile - 1) / kTile);
    transpose<<<dim3(tiles, 1, matrices), dim3(kTile, kTileRowsAtOnce), 0, timeline.stream()>>>(
        from, rows, columns, fromPitch, toPitch, to);
    checkLaunch();
  }

  BevJob m_job;
  FeatureShape m_shape;
  std::uint32_t m_cells;
  std::uint32_t m_quads;
  std::uint32_t m_depths;
  TableBuilder m_builder;
  DeviceTable m_table;
  SlotPlan m_plan;

  Array<float4> m_byPixel;
  Array<float4> m_byCell;
};

}  // namespace

std::unique_ptr<BevPipeline> makeGatherPipeline(const BevJob& job) {
  return std::make_unique<GatherPipeline>(job);
}

}  // namespace voxelscope::gpu
