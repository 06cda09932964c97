// The cuda backend's fast route. Points mark their cell in a bitmap; a scan of its popcounts gives every
// occupied cell its place in the output, with no sort; points add into their voxel; and a row of neighbouring
// cells is a range of voxels found with two popcounts. All stages run in one kernel, so the grid is planned
// from the bounds without a trip to the host, and a barrier costs less than a launch.

#include "kernels/normals/bitmap/normals_pass.cuh"
#include "kernels/normals/bitmap/point_passes.cuh"
#include "kernels/normals/tuned.hpp"
#include "kernels/runtime/device.hpp"

#include <algorithm>

namespace voxelscope::gpu {
namespace {

/// Rows to look up grow with the square of this, and beyond it sorting by brick wins. A row must stay within
/// 32 cells.
constexpr double kMostRings = 12;
/// Beyond this the rounding of cell coordinates would widen the search noticeably.
constexpr int kFarthestBitmapCell = 1 << 19;

enum Stage { kBounds, kMark, kRank, kSum, kCentroids, kNormals, kStages };
constexpr const char* kStageNames[kStages] = {"bounds", "mark", "rank", "sum", "centroids", "normals"};

enum class Verdict : std::uint32_t { OneLevel, TwoLevels, NeedsRoom, TooLarge };

/// Written straight to pinned memory.
struct Report {
  Verdict verdict;
  /// With NeedsRoom, a lower bound.
  std::uint32_t voxels;
  /// The part of the dense level that the next run must clear.
  std::uint32_t dirtyWords;
  long long cycles[kStages];
};

struct Arguments {
  PointSet input;
  const Vec3f* mappedPoints;
  NormalsRules rules;
  float radiusInCells;
  bool timesStages;

  std::uint32_t dirtyWords;
  std::uint32_t mostFlatWords;
  std::uint32_t denseCapacity;
  std::uint32_t voxelCapacity;
  RankedWord* dense;
  RankedWord* leaves;
  CentroidSum* sums;
  float4* centroids;
  int4* cells;
  CellBox* blockBounds;
  std::uint32_t* blockTotals;
  Voxel* out;
  Report* report;
};

struct Plan {
  Occupancy occupancy;
  bool fits;
  float reach;
};

struct SharedMemory {
  Plan plan;
  RankScratch rank;
  CellBox warpBounds[kWarpsPerBlock];
  long long cycles[kStages];
  long long lastClock;
  union {
    RunTotals runs[kWarpsPerBlock];
    VoxelStaging staging[kWarpsPerBlock];
  };
};

__device__ Plan planGrid(CellBox bounds, const Arguments& args) {
  if (bounds.empty()) bounds.add(Cell{});
  const Cell size = bounds.size() + Cell{1, 1, 1};
  const Cell extreme = highest(-bounds.min, bounds.max);
  const int farthest = max(extreme.x, max(extreme.y, extreme.z));
  const std::uint32_t wordsPerRow = (size.x + kWarp - 1) / kWarp;
  const std::uint64_t words = std::uint64_t{wordsPerRow} * size.y * size.z;
  const bool twoLevels = words > args.mostFlatWords;
  const std::uint64_t denseWords = twoLevels ? (words + kWarp - 1) / kWarp : words;
  // Cell coordinates carry a few roundings, each relative to their size, on each of three axes.
  const float margin = (static_cast<float>(farthest) + args.radiusInCells + 2) * 0x1p-19F;
  return {{bounds.min, size, wordsPerRow, static_cast<std::uint32_t>(denseWords), twoLevels, args.dense,
           args.leaves},
          farthest <= kFarthestBitmapCell && denseWords <= args.denseCapacity,
          args.radiusInCells + margin};
}

/// Ends with a barrier and the same plan in every block.
__device__ __forceinline__ void findPlan(const Arguments& args, SharedMemory& shared) {
  const CellBox ofWarp = boundTiles(args.input, args.mappedPoints);
  if (laneIndex() == 0) shared.warpBounds[warpInBlock()] = ofWarp;
  __syncthreads();
  if (warpInBlock() == 0) {
    const CellBox ofBlock = warpBounds(shared.warpBounds[laneIndex()]);
    if (laneIndex() == 0) args.blockBounds[blockIdx.x] = ofBlock;
  }
  gridBarrier();
  if (warpInBlock() == 0) {
    CellBox bounds;
#pragma unroll 5
    for (unsigned block = laneIndex(); block < gridDim.x; block += kWarp) bounds.add(args.blockBounds[block]);
    bounds = warpBounds(bounds);
    if (laneIndex() == 0) shared.plan = planGrid(bounds, args);
  }
  __syncthreads();
}

/// One thread reads its clock after each barrier. Events between kernels would cost as much as the stages do.
__device__ __forceinline__ void endStage(Stage stage, const Arguments& args, SharedMemory& shared) {
  if (!args.timesStages || threadIndex() != 0) return;
  const long long now = clock64();
  shared.cycles[stage] += now - shared.lastClock;
  shared.lastClock = now;
}

__device__ __forceinline__ void finishStage(Stage stage, const Arguments& args, SharedMemory& shared) {
  gridBarrier();
  endStage(stage, args, shared);
}

__device__ __forceinline__ void writeReport(Verdict verdict, std::uint32_t voxels, const Arguments& args,
                                            const SharedMemory& shared) {
  if (threadIndex() != 0) return;
  args.report->verdict = verdict;
  args.report->voxels = voxels;
  args.report->dirtyWords = shared.plan.fits ? shared.plan.occupancy.denseWords : 0;
}

template <bool kTwoLevels>
__device__ __forceinline__ void runStages(const Arguments& args, SharedMemory& shared) {
  const Occupancy& occupancy = shared.plan.occupancy;
  markPoints<kTwoLevels ? MarkPass::DenseLevel : MarkPass::OnlyLevel>(args.input, occupancy);
  finishStage(kMark, args, shared);
  std::uint32_t count = rankWords(args.dense, occupancy.denseWords, args.blockTotals, shared.rank);

  if constexpr (kTwoLevels) {
    if (count > args.voxelCapacity) return writeReport(Verdict::NeedsRoom, count, args, shared);
    clearArray(args.leaves, count);
    finishStage(kRank, args, shared);
    markPoints<MarkPass::Leaves>(args.input, occupancy);
    finishStage(kMark, args, shared);
    count = rankWords(args.leaves, count, args.blockTotals, shared.rank);
  }
  if (count > args.voxelCapacity) return writeReport(Verdict::NeedsRoom, count, args, shared);
  writeReport(kTwoLevels ? Verdict::TwoLevels : Verdict::OneLevel, count, args, shared);
  clearArray(args.sums, count);
  finishStage(kRank, args, shared);

  sumPoints<kTwoLevels>(args.input, occupancy, args.sums, args.cells, shared.runs[warpInBlock()]);
  finishStage(kSum, args, shared);

  for (std::uint32_t i = warpInGrid() * kWarp + laneIndex(); i < count; i += gridThreads()) {
    const int4 cell = args.cells[i];
    const CentroidSum sum = args.sums[i];
    const Vec3f centroid = args.input.lattice.centroid({cell.x, cell.y, cell.z}, sum);
    args.centroids[i] = make_float4(centroid.x, centroid.y, centroid.z,
                                    __uint_as_float(static_cast<std::uint32_t>(sum.points)));
  }
  finishStage(kCentroids, args, shared);

  fitNormals<kTwoLevels>({args.centroids, args.cells, count}, occupancy, args.rules, shared.plan.reach,
                         args.out, shared.staging[warpInBlock()]);
  if (args.timesStages) finishStage(kNormals, args, shared);
}

__global__ void __launch_bounds__(kBlock, 1) bitmapNormals(const __grid_constant__ Arguments args) {
  __shared__ alignas(SharedMemory) char storage[sizeof(SharedMemory)];
  auto& shared = *reinterpret_cast<SharedMemory*>(storage);
  if (args.timesStages && threadIndex() == 0) {
    for (long long& cycles : shared.cycles) cycles = 0;
    shared.lastClock = clock64();
  }

  // Clearing what the last run marked needs no bounds, so it shares their stage and saves a barrier.
  clearArray(args.dense, args.dirtyWords);
  findPlan(args, shared);
  endStage(kBounds, args, shared);

  if (!shared.plan.fits) {
    writeReport(Verdict::TooLarge, 0, args, shared);
  } else if (shared.plan.occupancy.twoLevels) {
    runStages<true>(args, shared);
  } else {
    runStages<false>(args, shared);
  }
  if (args.timesStages && threadIndex() == 0) {
    for (int stage = 0; stage < kStages; ++stage) args.report->cycles[stage] = shared.cycles[stage];
  }
}

class BitmapKernel final : public BitmapRoute {
public:
  std::optional<PipelineOutcome> run(const PipelineJob& job) override {
    constexpr std::uint32_t kFirstCapacity = 1U << 18U;
    m_voxelCapacity = std::max(m_voxelCapacity, std::min(job.pointCount, kFirstCapacity));
    while (true) {
      const Report& report = launchOnce(job);
      if (report.verdict == Verdict::TooLarge) return std::nullopt;
      if (report.verdict != Verdict::NeedsRoom) {
        return PipelineOutcome{report.voxels, report.verdict == Verdict::OneLevel
                                                  ? "bitmap and rank"
                                                  : "two-level bitmap and rank"};
      }
      m_voxelCapacity = std::min(job.pointCount, report.voxels + report.voxels / 4);
    }
  }

private:
  const Report& launchOnce(const PipelineJob& job) {
    // The bitmap is at most 32 MB, or 8 bytes a point if that is more. Word numbers must fit 32 bits.
    const std::uint32_t denseCapacity = std::clamp(job.pointCount, 1U << 22U, (1U << 26U));
    if (m_dense.capacity() <= denseCapacity) m_dirtyWords = denseCapacity;
    const std::uint32_t capacity = m_voxelCapacity;
    Arguments args{
        .input = {job.points, job.pointCount, job.rules.lattice},
        .mappedPoints = job.mappedPoints,
        .rules = job.rules,
        .radiusInCells = static_cast<float>(job.settings.radius * job.rules.lattice.inverse()),
        .timesStages = job.timeline.timesStages(),
        .dirtyWords = m_dirtyWords,
        // A second level costs one more pass over the points and three barriers.
        .mostFlatWords = std::min(denseCapacity, (1U << 20U) + job.pointCount / 4),
        .denseCapacity = denseCapacity,
        .voxelCapacity = capacity,
        .dense = m_dense.reserve(denseCapacity + 1),  // Words are read and written in pairs.
        .leaves = m_leaves.reserve(capacity + 1),
        .sums = m_sums.reserve(capacity),
        .centroids = m_centroids.reserve(capacity),
        .cells = m_cells.reserve(capacity),
        .blockBounds = m_blockBounds.reserve(m_blocks),
        .blockTotals = m_blockTotals.reserve(m_blocks),
        .out = job.reserveVoxels(capacity),
        .report = m_report.reserve(1),
    };
    m_dirtyWords = denseCapacity;  // Until the report says less.
    void* parameters[] = {&args};
    job.timeline.beginStage("bitmap");
    CUDA_CALL(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(bitmapNormals), m_blocks, kBlock,
                                          parameters, 0, job.timeline.stream()));
    job.timeline.endStage();
    job.timeline.wait();

    const Report& report = *args.report;
    m_dirtyWords = report.dirtyWords;
    if (args.timesStages) {
      std::vector<StageTime> parts;
      for (int stage = 0; stage < kStages; ++stage) {
        if (report.cycles[stage] > 0)
          parts.push_back({kStageNames[stage], static_cast<double>(report.cycles[stage])});
      }
      job.timeline.splitLastStage(std::move(parts));
    }
    return report;
  }

  unsigned m_blocks = static_cast<unsigned>(deviceAttribute(cudaDevAttrMultiProcessorCount));
  std::uint32_t m_voxelCapacity = 0;
  std::uint32_t m_dirtyWords = 0;
  Array<RankedWord> m_dense;
  Array<RankedWord> m_leaves;
  Array<CentroidSum> m_sums;
  Array<float4> m_centroids;
  Array<int4> m_cells;
  Array<CellBox> m_blockBounds;
  Array<std::uint32_t> m_blockTotals;
  PinnedArray<Report> m_report;
};

}  // namespace

bool BitmapRoute::suits(const NormalsSettings& settings) {
  return settings.method == Method::Radius && !settings.keepsPoints && searchRings(settings) <= kMostRings;
}

std::unique_ptr<BitmapRoute> makeBitmapRoute() {
  return std::make_unique<BitmapKernel>();
}

}  // namespace voxelscope::gpu
