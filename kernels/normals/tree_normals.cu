// A thread a voxel, each searching one tree. Threads of a warp are next to each other on the curve, so they
// read much the same nodes.

#include "core/normals/adaptive.hpp"
#include "core/normals/auto_fit.hpp"
#include "kernels/normals/tree_normals.hpp"
#include "kernels/runtime/launch.cuh"

namespace voxelscope::gpu {
namespace {

__device__ __forceinline__ Vec3f positionOf(float4 centroid) {
  return {centroid.x, centroid.y, centroid.z};
}

__global__ void gatherPoints(BareVoxels voxels, const std::uint32_t* order, TreePoint* points) {
  const std::uint32_t i = threadIndex();
  if (i < voxels.count) points[i] = {positionOf(voxels.centroids[order[i]]), order[i]};
}

/// Bounds the `width` nodes of one level, and then each block goes on up for as long as it has both children.
__global__ void boundLevels(TreeView tree, std::uint32_t width, Box<float>* boxes) {
  for (std::uint32_t share = min(width, kLaunchBlock); share > 0; share /= 2, width /= 2) {
    const std::uint32_t node = width + blockIdx.x * share + threadIdx.x;
    if (threadIdx.x < share) boxes[node] = tree.boundsOf(node);
    __syncthreads();
  }
}

__device__ __forceinline__ Voxel bareVoxel(const BareVoxels& voxels, const TreePoint& point) {
  Voxel voxel{};
  voxel.centroid = point.position;
  voxel.points = __float_as_uint(voxels.centroids[point.index].w);
  voxel.cell = voxels.cells[point.index];
  return voxel;
}

__global__ void voteOnNoise(TreeView tree, float grain, std::uint32_t* bins) {
  if (threadIndex() >= tree.count) return;
  const Vec3f point = tree.points[threadIndex()].position;
  if (NoiseVotes::isVoter(point, tree.count)) atomicAdd(bins + NoiseVotes::binFor(tree, point, grain), 1U);
}

__global__ void fitAutomatically(BareVoxels voxels, TreeView tree, std::uint32_t begin, std::uint32_t end,
                                 AutoFit rules, Voxel* out) {
  const std::uint32_t place = begin + threadIndex();
  if (place >= end) return;
  const TreePoint point = tree.points[place];
  Voxel voxel = bareVoxel(voxels, point);
  rules.fit(voxel, tree, TreeWindows{tree, point.position});
  out[point.index] = voxel;
}

/// With `Sums` void, for the methods that count neighbours.
template <class Sums>
__global__ void fitNormals(BareVoxels voxels, TreeView tree, std::uint32_t begin, std::uint32_t end,
                           AdaptiveEstimator estimator, Voxel* out) {
  const std::uint32_t place = begin + threadIndex();
  if (place >= end) return;
  const TreePoint point = tree.points[place];
  Voxel voxel = bareVoxel(voxels, point);
  if constexpr (std::is_void_v<Sums>) {
    Neighbour heap[kMostNearest];
    const std::uint32_t found =
        tree.nearest(point.position, estimator.mostNeighbours(), estimator.squaredCap(), heap);
    estimator.fitToFound(voxel, heap, found,
                         [&](std::uint32_t i) { return positionOf(voxels.centroids[i]); });
  } else {
    estimator.fitToSpheres(voxel, [&](const Sphere& sphere) {
      Sums moments;
      tree.search(point.position, sphere.radiusSquared, [&](Vec3f offset, float squared, std::uint32_t) {
        if (squared < sphere.radiusSquared) moments.add(offset, sphere.scale);
      });
      return moments;
    });
  }
  out[point.index] = voxel;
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
  launch(voteOnNoise, tree.count, stream, tree, job.rules.lattice.voxel(), m_votes.data());
  copyAsync(m_hostVotes.reserve(NoiseVotes::kBins), m_votes.data(), NoiseVotes::kBins, stream);
  job.timeline.endStage();
  job.timeline.wait();
  return NoiseVotes::noiseOf(m_hostVotes.data());
}

void TreeNormals::run(const PipelineJob& job, const BareVoxels& voxels, const std::uint32_t* order) {
  const cudaStream_t stream = job.timeline.stream();
  const std::uint32_t leaves = TreeView::leavesFor(voxels.count);
  const TreeView tree{m_points.reserve(voxels.count), voxels.count, m_boxes.reserve(2 * leaves), leaves};
  launch(gatherPoints, voxels.count, stream, voxels, order, m_points.data());
  for (std::uint32_t width = leaves; width > 0; width /= 2 * kLaunchBlock)
    launch(boundLevels, width, stream, tree, width, m_boxes.data());
  job.timeline.endStage();

  Voxel* out = job.reserveVoxels(voxels.count);
  if (job.settings.method == Method::Auto) {
    const AutoFit rules{estimateNoise(job, tree), job.rules.lattice.voxel(), job.rules.neighbourhood.facing};
    return fitInBatches(job, voxels.count, [&](std::uint32_t begin, std::uint32_t end) {
      launch(fitAutomatically, end - begin, stream, voxels, tree, begin, end, rules, out);
    });
  }
  const AdaptiveEstimator estimator(job.settings, job.rules);
  const auto forSpheres = job.rules.neighbourhood.wide ? fitNormals<WideMoments> : fitNormals<NarrowMoments>;

  fitInBatches(job, voxels.count, [&](std::uint32_t begin, std::uint32_t end) {
    launch(estimator.countsNeighbours() ? fitNormals<void> : forSpheres, end - begin, stream, voxels, tree,
           begin, end, estimator, out);
  });
}

}  // namespace voxelscope::gpu
