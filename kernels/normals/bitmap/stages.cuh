#pragma once

#include "kernels/normals/bitmap/normals_pass.cuh"
#include "kernels/normals/bitmap/point_passes.cuh"
#include "kernels/normals/bitmap/ranking.cuh"

// The stages of the bitmap route's kernel, with the barriers between them.
namespace voxelscope::gpu::bitmap {

/// Beyond this the rounding of cell coordinates would widen the search noticeably.
inline constexpr int kFarthestBitmapCell = 1 << 19;

enum Stage { kBounds, kMark, kRank, kSum, kCentroids, kNormals, kStages };

enum class Verdict : std::uint32_t { OneLevel, TwoLevels, NeedsRoom, TooLarge };

/// Written straight to pinned memory.
struct Report {
  Verdict verdict;
  /// With NeedsRoom, a lower bound.
  std::uint32_t voxels;
  /// The part of the dense level that the next run must clear.
  std::uint32_t dirtyWords;
  long long cycles[kStages];
  std::int32_t farthestCell;
  CellBox bounds;
};

struct Arguments {
  PointSet input;
  const Vec3f* mappedPoints;
  NormalsRules rules;
  float radiusInCells;
  bool timesStages;

  std::uint32_t dirtyWords;
  std::uint32_t mostWordsInBlock;
  std::uint32_t mostFlatWords;
  std::uint32_t denseCapacity;
  std::uint32_t voxelCapacity;
  RankedWord* dense;
  RankedWord* leaves;
  /// The word that each leaf stands for.
  std::uint32_t* leafWords;
  WideLeaf* wideLeaves;
  /// Each becomes its voxel's centroid.
  int4* sums;
  int4* carries;
  Place* places;
  const char2* rowSteps;
  unsigned rows;
  CellBox* blockBounds;
  std::uint32_t* blockTotals;
  /// One of these is null. With `cells`, it stops at the centroids.
  Voxel* out;
  Cell* cells;
  Report* report;
  /// One for each block, in pinned memory. Null if nobody will read them.
  FitTally* tallies;
};

struct Plan {
  BitLayout layout;
  std::uint32_t denseWords;
  bool twoLevels;
  bool fits;
  /// In cells.
  float margin;
  int farthestCell;
  Cell lastCell;
};

/// All copies of a small cloud's sums together are no more than this.
inline constexpr std::uint32_t kCopiedSums = 1U << 16U;

struct SharedMemory {
  Plan plan;
  RankScratch rank;
  CellBox warpBounds[kWarpsPerBlock];
  FitTally tally;
  long long cycles[kStages];
  long long lastClock;
  RowTable rows;
  union {
    RunTotals<kTile> runs[kWarpsPerBlock];
    FitScratch fit[kWarpsPerBlock];
  };
  /// A card gets as many as it has room for.
  alignas(uint4) RankedWord bitmap[kMostWordsInBlock];
};

static_assert(offsetof(SharedMemory, bitmap) <= 64 << 10, "sm_75 has no more");

__device__ inline Plan planGrid(CellBox bounds, const Arguments& args) {
  if (bounds.empty()) bounds.add(Cell{});
  constexpr int kFar = 2 * kFarthestBitmapCell;
  bounds = {lowest(bounds.min, {kFar, kFar, kFar}), lowest(bounds.max, {kFar, kFar, kFar})};
  const Cell size = bounds.size() + Cell{1, 1, 1};
  const Cell extreme = highest(-bounds.min, bounds.max);
  const int farthest = max(extreme.x, max(extreme.y, extreme.z));
  const std::uint32_t wordsPerRow = (size.x + kWarp - 1) / kWarp;
  // A search that runs over one side of the box must not come within reach from the other.
  const std::uint64_t wordsPerLayer =
      std::uint64_t{wordsPerRow} * max(size.y, 2 * static_cast<int>(args.radiusInCells) + 7);
  const std::uint64_t words = wordsPerLayer * size.z;
  const bool twoLevels = words + 2 > args.mostFlatWords;
  const std::uint64_t denseWords = twoLevels ? (words + 1) / kWarp + 1 : words + 2;
  return {
      {bounds.min, wordsPerRow, static_cast<std::uint32_t>(wordsPerLayer), static_cast<std::uint32_t>(words)},
      static_cast<std::uint32_t>(denseWords),
      twoLevels,
      farthest <= kFarthestBitmapCell && denseWords <= args.denseCapacity,
      // Cell coordinates carry a few roundings, each relative to their size, on each of three axes. A
      // search along x counts from up to 64 cells away.
      (static_cast<float>(farthest) + args.radiusInCells + 16) * 0x1p-19F,
      farthest,
      bounds.max};
}

/// Ends with a barrier and the same plan in every block.
__device__ __forceinline__ void findPlan(const CellBox& ofWarp, const Arguments& args, SharedMemory& shared) {
  if (laneIndex() == 0) shared.warpBounds[warpInBlock()] = ofWarp;
  __syncthreads();
  if (warpInBlock() == 0) {
    const CellBox ofBlock = warpBounds(shared.warpBounds[laneIndex() % kWarpsPerBlock]);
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
  if (threadIndex() != gridThreads() - 1) return;
  args.report->verdict = verdict;
  args.report->voxels = voxels;
  args.report->farthestCell = shared.plan.farthestCell;
  if (args.cells != nullptr) args.report->bounds = {shared.plan.layout.min, shared.plan.lastCell};
  args.report->dirtyWords = shared.plan.fits ? shared.plan.denseWords : 0;
}

__device__ __forceinline__ void markLeaves(std::uint32_t leaves, const Arguments& args,
                                           SharedMemory& shared) {
  clearArray(args.leaves, leaves + 1);
  TileReader reader(args.input);
  finishStage(kRank, args, shared);
  markPoints<MarkPass::Leaves>(reader, BitLayout(shared.plan.layout), {args.dense, args.leaves},
                               args.input.count / 8 > leaves);
  forEachSetBit<2>(args.dense, shared.plan.denseWords,
                   [&](std::uint32_t leaf, std::uint32_t word, unsigned bit) {
                     args.leafWords[leaf] = word * kWarp + bit;
                   });
  if (threadIndex() < 2) args.leafWords[leaves + threadIndex()] = ~0U;
  finishStage(kMark, args, shared);
}

__device__ __forceinline__ void widenLeaves(std::uint32_t leaves, const Arguments& args) {
#pragma unroll 1
  for (std::uint32_t i = threadIndex(); i < leaves; i += gridThreads()) {
    const std::uint32_t word = args.leafWords[i];
    const std::uint32_t nextBits = args.leaves[i + 1].bits;
    args.wideLeaves[i] = {args.leaves[i], args.leafWords[i + 1] == word + 1 ? nextBits : 0, word};
  }
}

/// From a marked dense level to centroids. Returns their number.
template <Levels kLevels>
__device__ __forceinline__ std::uint32_t formVoxels(const Occupancy<kLevels>& occupancy,
                                                    const Arguments& args, SharedMemory& shared) {
  std::uint32_t words = shared.plan.denseWords;
  std::uint32_t count = 0;
  TileReader reader(args.input);
  finishStage(kMark, args, shared);
  if constexpr (kLevels == Levels::InBlock) {
    count = rankInBlock(args.dense, words, occupancy.dense, shared.rank);
  } else {
    count = rankWords(args.dense, words, args.blockTotals, shared.rank);
  }
  if (kLevels == Levels::Two && count <= args.voxelCapacity) {
    markLeaves(count, args, shared);
    words = count + 1;
    count = rankWords(args.leaves, words, args.blockTotals, shared.rank);
  }
  if (count > args.voxelCapacity) return count;

  const BitLayout layout = shared.plan.layout;
  NarrowSums sums{args.sums, args.carries, count + kFarVoxels, 1};
#pragma unroll 1
  while (sums.copies < NarrowSums::kMostCopies && 2 * sums.copies * sums.copyStride <= kCopiedSums &&
         sums.copies * count * 4 < args.input.count)
    sums.copies *= 2;
  if (sums.copyStride > kCopiedSums) clearArray(args.sums + kCopiedSums, sums.copyStride - kCopiedSums);
  if (kLevels != Levels::InBlock || sums.copyStride > kCopiedSums) gridBarrier();
  endStage(kRank, args, shared);

  sumPoints(reader, args.input.lattice, layout, occupancy, sums, shared.runs[warpInBlock()]);
  if (kLevels == Levels::Two) widenLeaves(words, args);
  forEachSetBit<kLevels == Levels::One ? 6 : 1>(
      kLevels == Levels::Two ? occupancy.leaves : occupancy.dense, words,
      [&](std::uint32_t voxel, std::uint32_t word, unsigned bit) {
        args.places[voxel] = {kLevels == Levels::Two ? args.leafWords[word] : word, bit};
      });
  finishStage(kSum, args, shared);

  shared.rows.fill(args.rowSteps, args.rows, layout, args.radiusInCells + shared.plan.margin,
                   shared.plan.margin);
  auto* centroids = reinterpret_cast<float4*>(args.sums);
  if (threadIndex() < kFarVoxels) centroids[count + threadIndex()].x = INFINITY;
  std::uint32_t points = 0;
#pragma unroll 1
  for (std::uint32_t i = warpInGrid() * kWarp + laneIndex(); i < count; i += gridThreads()) {
    const Place place = args.places[i];
    const CentroidSum sum = sums.take(i);
    const Vec3f centroid = args.input.lattice.centroid(layout.cellAt(place), sum);
    centroids[i] = make_float4(centroid.x, centroid.y, centroid.z,
                               __uint_as_float(static_cast<std::uint32_t>(sum.points)));
    points += static_cast<std::uint32_t>(sum.points);
  }
  points = warpSum(points);
  if (laneIndex() == 0) atomicAdd(&shared.tally.points, points);
  finishStage(kCentroids, args, shared);
  return count;
}

template <Levels kLevels>
__device__ __forceinline__ void runStages(const Occupancy<kLevels>& occupancy, const Arguments& args,
                                          SharedMemory& shared) {
  const std::uint32_t count = formVoxels(occupancy, args, shared);
  if (count > args.voxelCapacity) return writeReport(Verdict::NeedsRoom, count, args, shared);
  // After the last barrier, which would have to wait for the bus.
  writeReport(kLevels == Levels::Two ? Verdict::TwoLevels : Verdict::OneLevel, count, args, shared);
  if (args.cells != nullptr) {
    for (std::uint32_t i = threadIndex(); i < count; i += gridThreads())
      args.cells[i] = shared.plan.layout.cellAt(args.places[i]);
    return;
  }
  const float reach = (args.radiusInCells + shared.plan.margin) * kRowUnit;
  fitNormals<kLevels>({reinterpret_cast<float4*>(args.sums), args.places, count}, shared.plan.layout,
                      {occupancy, shared.plan.layout.words, shared.rows, reach * reach}, args.rules, args.out,
                      shared.fit[warpInBlock()], shared.tally);
  if (args.tallies != nullptr) {
    __syncthreads();
    if (threadIdx.x == 0) args.tallies[blockIdx.x] = shared.tally;
  }
  if (args.timesStages) finishStage(kNormals, args, shared);
}

}  // namespace voxelscope::gpu::bitmap
