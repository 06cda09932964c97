// A warp takes a few voxels that are next to each other on the curve, one to a lane. All lanes search for
// each voxel in turn, and then each lane fits the plane of its own.

#include "core/normals/adaptive.hpp"
#include "core/normals/auto_fit.hpp"
#include "kernels/normals/tree_normals.hpp"
#include "kernels/normals/warp_search.cuh"
#include "kernels/runtime/device.hpp"

namespace voxelscope::gpu {
namespace {

__device__ __forceinline__ Vec3f positionOf(float4 centroid) {
  return {centroid.x, centroid.y, centroid.z};
}

constexpr unsigned kSearchBlock = 128;
constexpr std::uint32_t kMostForAuto = 32;

/// The places on the curve that one launch fits.
struct Batch {
  BareVoxels voxels;
  TreeView tree;
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t perWarp;
  Voxel* out;
};

__device__ __forceinline__ WarpSearch searchFor(const TreeView& tree, std::uint32_t most) {
  extern __shared__ Neighbour room[];
  return {tree, room + threadIdx.x / kWarp * WarpSearch::roomFor(most)};
}

/// A warp's voxels. Lanes beyond their count copy the last.
struct Team {
  std::uint32_t first;
  std::uint32_t count;

  __device__ explicit Team(const Batch& batch)
      : first(batch.begin + threadIndex() / kWarp * batch.perWarp),
        count(first < batch.end ? min(batch.perWarp, batch.end - first) : 0) {}

  /// Has `fit(voxel)` give this lane's voxel its normal, and stores it.
  template <class Fit>
  __device__ __forceinline__ void fitOwn(const Batch& batch, const Fit& fit) const {
    if (count == 0) return;
    const TreePoint point = batch.tree.points[first + min(laneIndex(), count - 1)];
    Voxel voxel{};
    voxel.centroid = point.position;
    fit(voxel);
    voxel.points = __float_as_uint(batch.voxels.centroids[point.index].w);
    voxel.cell = batch.voxels.cells[point.index];
    if (laneIndex() < count) batch.out[point.index] = voxel;
  }

  /// All lanes call `sumFor(lane)` for the sums of that lane's voxel. Returns this lane's.
  template <class SumFor>
  __device__ __forceinline__ NarrowMoments sumInTurn(const SumFor& sumFor) const {
    NarrowMoments own;
#pragma unroll 1
    for (unsigned lane = 0; lane < count; ++lane) {
      const NarrowMoments sums = sumFor(lane);
      if (lane == laneIndex()) own = sums;
    }
    return own;
  }
};

__global__ void __launch_bounds__(kSearchBlock, 8) fitToNearest(Batch batch, AdaptiveEstimator estimator) {
  const Team team(batch);
  WarpSearch search = searchFor(batch.tree, estimator.mostNeighbours());
  const auto sumFor = [&](unsigned lane) {
    const Vec3f centre = batch.tree.points[team.first + lane].position;
    search.startAt(team.first + lane);
    const std::uint32_t found = search.nearest(centre, estimator.mostNeighbours(), estimator.squaredCap());
    const float scale = estimator.scaleFor(search.farthestOf(found));
    NarrowMoments moments;
#pragma unroll 1
    for (std::uint32_t i = laneIndex(); i < found; i += kWarp)
      moments.add(positionOf(batch.voxels.centroids[search.found(i).index()]) - centre, scale);
    static_assert(kMostNearest <= 256 && Sphere::kNarrowBits == 22);
    return overAllLanes<32, 54>(moments);
  };
  team.fitOwn(batch, [&](Voxel& voxel) { team.sumInTurn(sumFor).finish(voxel, estimator.facing()); });
}

__global__ void __launch_bounds__(kSearchBlock) fitToSpheres(Batch batch, AdaptiveEstimator estimator) {
  const Team team(batch);
  const WarpSearch search(batch.tree, nullptr);
  const auto sumWithin = [&](const Sphere& own) {
    return team.sumInTurn([&](unsigned lane) {
      const float limit = __shfl_sync(kAllLanes, own.radiusSquared, lane);
      const float scale = __shfl_sync(kAllLanes, own.scale, lane);
      NarrowMoments moments;
      search.forEachWithin(batch.tree.points[team.first + lane].position, limit, [&](Vec3f offset) {
        if (dot(offset, offset) < limit) moments.add(offset, scale);
      });
      return overAllLanes(moments);
    });
  };
  team.fitOwn(batch, [&](Voxel& voxel) { estimator.fitToSpheres(voxel, sumWithin); });
}

/// A sphere needs no list of neighbours, so once there are voxels enough to fill the card, it is quicker for
/// each lane to search alone.
template <class Sums>
__global__ void __launch_bounds__(kSearchBlock) fitToSpheresAlone(Batch batch, AdaptiveEstimator estimator) {
  const Team team(batch);
  team.fitOwn(batch, [&](Voxel& voxel) {
    estimator.fitToSpheres(voxel, [&](const Sphere& sphere) {
      Sums moments;
      batch.tree.search(voxel.centroid, sphere.radiusSquared,
                        [&](Vec3f offset, float squared, std::uint32_t) {
                          if (squared < sphere.radiusSquared) moments.add(offset, sphere.scale);
                        });
      return moments;
    });
  });
}

/// Each window of the automatic method follows from the last one's plane, so every lane fits every plane.
struct WarpWindows {
  const WarpSearch& search;
  Vec3f centre;

  __device__ __noinline__ WindowPlane operator()(const FitWindow& window) const {
    WindowSums sums;
    search.forEachWithin(centre, window.radiusSquared,
                         [&](Vec3f offset) { sums.addIfWithin(offset, window); });
    sums.weight = warpTotal(sums.weight);
    return overAllLanes(sums).plane();
  }
};

__global__ void __launch_bounds__(kSearchBlock) voteOnNoise(TreeView tree, float grain, std::uint32_t* bins) {
  const bool votes =
      threadIndex() < tree.count && NoiseVotes::isVoter(tree.points[threadIndex()].position, tree.count);
  WarpSearch search = searchFor(tree, kMostForAuto);
  for (unsigned voters = __ballot_sync(kAllLanes, votes); voters != 0; voters &= voters - 1) {
    const std::uint32_t place = threadIndex() - laneIndex() + __ffs(voters) - 1;
    const Vec3f point = tree.points[place].position;
    search.startAt(place);
    const std::uint32_t bin = NoiseVotes::binFor(search, point, grain, WarpWindows{search, point});
    if (laneIndex() == 0) atomicAdd(bins + bin, 1U);
  }
}

/// For one voxel to a warp.
__global__ void __launch_bounds__(kSearchBlock, 6) fitAutomatically(Batch batch, AutoFit rules) {
  const Team team(batch);
  WarpSearch search = searchFor(batch.tree, kMostForAuto);
  search.startAt(team.first);
  team.fitOwn(batch, [&](Voxel& voxel) { rules.fit(voxel, search, WarpWindows{search, voxel.centroid}); });
}

template <class... Parameters>
void launchWarps(void (*kernel)(Parameters...), std::uint32_t warps, std::uint32_t most, cudaStream_t stream,
                 const std::type_identity_t<Parameters>&... arguments) {
  constexpr unsigned kWarps = kSearchBlock / kWarp;
  kernel<<<(warps + kWarps - 1) / kWarps, kSearchBlock,
           kWarps * WarpSearch::roomFor(most) * sizeof(Neighbour), stream>>>(arguments...);
  checkLaunch();
}

}  // namespace

void fitInBatches(const PipelineJob& job, std::uint32_t voxels,
                  const std::function<void(std::uint32_t, std::uint32_t)>& fit) {
  constexpr double kTestsPerBatch = 2e10;
  constexpr double kSmallestBatch = 65536;
  const NormalsSettings& settings = job.settings;
  const double nearby = !uses(settings.method, kRadiusParameter)
                            ? 20 * (settings.method == Method::Auto ? kEnoughForAuto : settings.neighbours)
                            : std::pow(3 * std::ceil(largestRadius(settings) / settings.voxel), 3);
  const auto batch = static_cast<std::uint32_t>(
      std::min<double>(voxels, std::max(kSmallestBatch, kTestsPerBatch / std::min<double>(voxels, nearby))));
  for (std::uint32_t begin = 0; begin < voxels; begin += batch) {
    job.task.throwIfCancelled();
    job.timeline.beginStage("normals");
    fit(begin, std::min(voxels, begin + batch));
    job.timeline.endStage();
    job.timeline.wait();
  }
}

float TreeNormals::estimateNoise(const PipelineJob& job, const TreeView& tree) {
  const cudaStream_t stream = job.timeline.stream();
  job.timeline.beginStage("noise");
  CUDA_CALL(cudaMemsetAsync(m_votes.reserve(NoiseVotes::kBins), 0, NoiseVotes::kBins * sizeof(std::uint32_t),
                            stream));
  launchWarps(voteOnNoise, (tree.count + kWarp - 1) / kWarp, kMostForAuto, stream, tree,
              job.rules.lattice.voxel(), m_votes.data());
  copyAsync(m_hostVotes.reserve(NoiseVotes::kBins), m_votes.data(), NoiseVotes::kBins, stream);
  job.timeline.endStage();
  job.timeline.wait();
  return NoiseVotes::noiseOf(m_hostVotes.data());
}

void TreeNormals::run(const PipelineJob& job, const BareVoxels& voxels, CellSort& sort) {
  const cudaStream_t stream = job.timeline.stream();
  job.timeline.beginStage("index");
  const TreeView tree = m_tree.build(voxels, sort, stream);
  job.timeline.endStage();

  Voxel* out = job.reserveVoxels(voxels.count);
  const auto fitAll = [&](auto kernel, std::uint32_t perWarp, std::uint32_t most, const auto& rules) {
    fitInBatches(job, voxels.count, [&](std::uint32_t begin, std::uint32_t end) {
      launchWarps(kernel, (end - begin + perWarp - 1) / perWarp, most, stream,
                  Batch{voxels, tree, begin, end, perWarp, out}, rules);
    });
  };
  if (job.settings.method == Method::Auto)
    return fitAll(
        fitAutomatically, 1, kMostForAuto,
        AutoFit{estimateNoise(job, tree), job.rules.lattice.voxel(), job.rules.neighbourhood.facing});
  // More voxels to a warp share the cost of fitting, so long as there are warps enough for several waves.
  static const unsigned processors = deviceAttribute(cudaDevAttrMultiProcessorCount);
  const std::uint32_t perWarp = std::clamp(voxels.count / (300 * processors), 2U, 16U);
  const AdaptiveEstimator estimator(job.settings, job.rules);
  if (estimator.countsNeighbours())
    return fitAll(fitToNearest, perWarp, estimator.mostNeighbours(), estimator);
  if (job.rules.neighbourhood.wide) return fitAll(fitToSpheresAlone<WideMoments>, kWarp, 0, estimator);
  if (voxels.count > 768 * processors) return fitAll(fitToSpheresAlone<NarrowMoments>, kWarp, 0, estimator);
  fitAll(fitToSpheres, perWarp, 0, estimator);
}

}  // namespace voxelscope::gpu
