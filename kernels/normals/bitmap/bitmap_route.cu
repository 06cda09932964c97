// The cuda backend's fast route. Points mark their cell in a bitmap; a scan of its popcounts gives every
// occupied cell its place in the output, with no sort; points add into their voxel; and a row of neighbouring
// cells is a range of voxels found with two popcounts. All stages run in one kernel, so the grid is planned
// from the bounds without a trip to the host, and a barrier costs less than a launch.

#include "kernels/normals/bitmap/stages.cuh"
#include "kernels/normals/tuned.hpp"
#include "kernels/runtime/device.hpp"

#include <algorithm>

namespace voxelscope::gpu {
namespace {

using namespace bitmap;

/// Rows to look up grow with the square of this, and beyond it sorting by brick wins. A row must stay within
/// 32 cells.
constexpr double kMostRings = 12;
constexpr const char* kStageNames[kStages] = {"bounds", "mark", "rank", "sum", "centroids", "normals"};

__global__ void __launch_bounds__(kBlock, 1) bitmapNormals(const __grid_constant__ Arguments args) {
  extern __shared__ uint4 storage[];
  auto& shared = *reinterpret_cast<SharedMemory*>(storage);
  if (args.timesStages && threadIndex() == 0) {
    for (long long& cycles : shared.cycles) cycles = 0;
    shared.lastClock = clock64();
  }

  if (threadIdx.x == 0) shared.tally = {};
  if (args.mappedPoints != nullptr) fetchTiles(args.input, args.mappedPoints);
  TileReader bounding(args.input);
  if (threadIndex() < args.rows)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(args.rowSteps + threadIndex()));
  // Clearing needs no bounds, so it shares their stage and saves barriers.
  clearArray(args.dense, args.dirtyWords);
  clearArray(args.sums, kCopiedSums);
#pragma unroll 1
  for (unsigned pair = threadIdx.x; pair < args.mostWordsInBlock / 2; pair += kBlock)
    reinterpret_cast<uint4*>(shared.bitmap)[pair] = {};
  const CellBox bounds = boundTiles(bounding);
  TileReader marking(args.input);
  findPlan(bounds, args, shared);
  endStage(kBounds, args, shared);

  const BitLayout layout = shared.plan.layout;
  if (!shared.plan.fits) {
    writeReport(Verdict::TooLarge, 0, args, shared);
  } else if (shared.plan.twoLevels) {
    markPoints<MarkPass::DenseLevel>(marking, layout, {args.dense});
    runStages<Levels::Two>({args.dense, args.leaves, args.wideLeaves}, args, shared);
  } else if (shared.plan.denseWords > args.mostWordsInBlock) {
    markPoints<MarkPass::OnlyLevel>(marking, layout, {args.dense});
    runStages<Levels::One>({args.dense}, args, shared);
  } else {
    markInBlock(marking, layout, args.dense, shared.bitmap);
    runStages<Levels::InBlock>({shared.bitmap}, args, shared);
  }
  if (args.timesStages && threadIndex() == 0) {
    for (int stage = 0; stage < kStages; ++stage) args.report->cycles[stage] = shared.cycles[stage];
  }
}

class BitmapKernel final : public BitmapRoute {
public:
  BitmapKernel(std::size_t bitmapBytes, unsigned blocks)
      : m_leastWords(static_cast<std::uint32_t>(bitmapBytes / sizeof(RankedWord))),
        m_blocks(blocks > 0 ? blocks
                            : static_cast<unsigned>(deviceAttribute(cudaDevAttrMultiProcessorCount))) {
    CUDA_CALL(
        cudaFuncSetAttribute(bitmapNormals, cudaFuncAttributeMaxDynamicSharedMemorySize, m_sharedBytes));
  }

  std::optional<PipelineOutcome> run(const PipelineJob& job) override {
    const Report* report = launchUntilItFits(job);
    return report != nullptr ? std::optional(outcomeOf(*report, job.tallies)) : std::nullopt;
  }

  std::optional<BareVoxels> formVoxels(const PipelineJob& job) override {
    const Report* report = launchUntilItFits(job);
    if (report == nullptr) return std::nullopt;
    return BareVoxels{reinterpret_cast<const float4*>(m_sums.data()), m_cells.data(), report->voxels,
                      report->bounds};
  }

private:
  const Report* launchUntilItFits(const PipelineJob& job) {
    constexpr std::uint32_t kFirstCapacity = 1U << 18U;
    m_voxelCapacity = std::max(m_voxelCapacity, std::min(job.pointCount, kFirstCapacity));
    // Word numbers must fit 31 bits.
    const std::uint32_t mostWords = std::min(std::max(job.pointCount, m_leastWords), 1U << 26U);
    // A second level costs one more pass over the points and three barriers.
    const std::uint32_t mostFlatWords = std::min(mostWords, (1U << 20U) + job.pointCount / 4);
    while (m_launchesTogether) {
      const std::uint32_t words = m_needsAllWords ? mostWords : mostFlatWords;
      const Report* report = launchOnce(job, words, mostFlatWords);
      if (report == nullptr) break;
      if (report->verdict == Verdict::TooLarge && words < mostWords) {
        m_needsAllWords = true;
      } else if (report->verdict == Verdict::TooLarge || report->voxels > kMostQueuedVoxels) {
        return nullptr;
      } else if (report->verdict == Verdict::NeedsRoom) {
        m_voxelCapacity = std::min({job.pointCount, report->voxels + report->voxels / 4, kMostQueuedVoxels});
      } else {
        return report;
      }
    }
    if (job.mappedPoints != nullptr)
      copyAsync(job.points, job.mappedPoints, job.pointCount, job.timeline.stream());
    return nullptr;
  }

  PipelineOutcome outcomeOf(const Report& report, bool tallied) const {
    PipelineOutcome outcome{
        report.voxels, report.verdict == Verdict::OneLevel ? "bitmap and rank" : "two-level bitmap and rank"};
    if (!tallied) return outcome;
    VoxelTally& tally = outcome.tally.emplace();
    for (const FitTally& block : std::span(m_tallies.data(), m_blocks)) {
      tally.counts.unstable += block.doubtful[static_cast<int>(Status::Unstable)];
      tally.counts.none += block.doubtful[static_cast<int>(Status::None)];
      tally.usedPoints += block.points;
    }
    tally.counts.validNormals = report.voxels - tally.counts.none;
    tally.counts.ok = tally.counts.validNormals - tally.counts.unstable;
    tally.farthestCell = report.farthestCell;
    return outcome;
  }

  /// False if the blocks cannot all be resident, as when the card is shared out by MPS.
  bool launchTogether(Arguments& args, cudaStream_t stream) {
    void* parameters[] = {&args};
    const cudaError_t status = cudaLaunchCooperativeKernel(reinterpret_cast<void*>(bitmapNormals), m_blocks,
                                                           kBlock, parameters, m_sharedBytes, stream);
    m_launchesTogether = status != cudaErrorCooperativeLaunchTooLarge && status != cudaErrorNotSupported;
    if (m_launchesTogether) check(status, "cudaLaunchCooperativeKernel");
    if (!m_launchesTogether) cudaGetLastError();  // Or the next launch would be blamed for it.
    return m_launchesTogether;
  }

  /// Null if the kernel cannot be launched.
  const Report* launchOnce(const PipelineJob& job, std::uint32_t denseCapacity, std::uint32_t mostFlatWords) {
    // Words are read and written in pairs.
    if (m_dense.capacity() <= denseCapacity) {
      m_dense.reserve(denseCapacity + 1);
      m_dirtyWords = static_cast<std::uint32_t>(m_dense.capacity() - 1);
    }
    const std::uint32_t capacity = std::min(m_voxelCapacity, job.pointCount);
    const cudaStream_t stream = job.timeline.stream();
    if (m_carries.capacity() < capacity) {
      m_carries.reserve(capacity);
      CUDA_CALL(cudaMemsetAsync(m_carries.data(), 0, m_carries.bytes(), stream));
    }
    if (m_rowSteps.capacity() == 0)
      copyAsync(m_rowSteps.reserve(kRowSteps), rowSteps().data(), kRowSteps, stream);
    const bool fits = job.settings.method == Method::Radius;
    const auto radiusInCells =
        static_cast<float>(fits ? job.settings.radius * job.rules.lattice.inverse() : 0);
    Arguments args{
        .input = {job.points, job.pointCount, job.rules.lattice, shareOfBlock(job.pointCount, m_blocks)},
        .mappedPoints = job.mappedPoints,
        .rules = job.rules,
        .radiusInCells = radiusInCells,
        .timesStages = job.timeline.timesStages(),
        .dirtyWords = m_dirtyWords,
        .mostWordsInBlock =
            static_cast<std::uint32_t>((m_sharedBytes - offsetof(SharedMemory, bitmap)) / sizeof(RankedWord)),
        .mostFlatWords = mostFlatWords,
        .denseCapacity = denseCapacity,
        .voxelCapacity = capacity,
        .dense = m_dense.data(),
        .leaves = m_leaves.reserve(capacity + 3),
        .leafWords = m_leafWords.reserve(capacity + 2),
        .wideLeaves = m_wideLeaves.reserve(capacity + 1),
        .sums = m_sums.reserve(std::max(capacity + kFarVoxels, kCopiedSums)),
        .carries = m_carries.data(),
        .places = m_places.reserve(capacity),
        .rowSteps = m_rowSteps.data(),
        .rows = rowsWithin(radiusInCells + 1.01F) + kMostLanes * kRowsAtOnce,
        .blockBounds = m_blockBounds.reserve(m_blocks),
        .blockTotals = m_blockTotals.reserve(m_blocks),
        .out = fits ? job.reserveVoxels(capacity) : nullptr,
        .cells = fits ? nullptr : m_cells.reserve(capacity),
        .report = m_report.reserve(1),
        .tallies = job.tallies ? m_tallies.reserve(m_blocks) : nullptr,
    };
    m_dirtyWords = std::max(m_dirtyWords, denseCapacity);  // Until the report says less.
    job.timeline.beginStage("bitmap");
    if (!launchTogether(args, stream)) return nullptr;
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
    return &report;
  }

  std::uint32_t m_leastWords;
  unsigned m_blocks;
  bool m_launchesTogether = deviceAttribute(cudaDevAttrCooperativeLaunch) != 0;
  /// A flat bitmap's worth of words serves two levels too, for all but the widest extents.
  bool m_needsAllWords = false;
  int m_sharedBytes =
      std::min<int>(sizeof(SharedMemory), deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  std::uint32_t m_voxelCapacity = 0;
  std::uint32_t m_dirtyWords = 0;
  Array<RankedWord> m_dense;
  Array<RankedWord> m_leaves;
  Array<std::uint32_t> m_leafWords;
  Array<WideLeaf> m_wideLeaves;
  Array<int4> m_sums;
  Array<int4> m_carries;
  Array<Place> m_places;
  Array<Cell> m_cells;
  Array<char2> m_rowSteps;
  Array<CellBox> m_blockBounds;
  Array<std::uint32_t> m_blockTotals;
  PinnedArray<Report> m_report;
  PinnedArray<FitTally> m_tallies;
};

}  // namespace

bool BitmapRoute::suits(const NormalsSettings& settings) {
  return settings.method == Method::Radius && !settings.keepsPoints && searchRings(settings) <= kMostRings;
}

std::unique_ptr<BitmapRoute> makeBitmapRoute(std::size_t bitmapBytes, unsigned blocks) {
  return std::make_unique<BitmapKernel>(bitmapBytes, blocks);
}

}  // namespace voxelscope::gpu
