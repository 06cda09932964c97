// The cuda backend's general route. It sorts twice, on the bits that are needed: points by cell to form
// voxels, then centroids by brick, so that the candidates for a centroid are nine contiguous ranges whatever
// the radius. For the other methods the second sort is along a Hilbert curve, for a tree.

#include "kernels/normals/device_bounds.cuh"
#include "kernels/normals/tree_normals.hpp"
#include "kernels/normals/tuned.hpp"
#include "kernels/normals/voxel_sums.cuh"
#include "kernels/runtime/collectives.hpp"

namespace voxelscope::gpu {
namespace {

__global__ void findCells(const Vec3f* points, std::uint32_t count, Lattice lattice, Cell* cells,
                          CellBox* bounds) {
  const std::uint32_t i = threadIndex();
  Cell cell{kNoCell, 0, 0};
  if (i < count) {
    const Vec3f index = lattice.indexOf(lattice.toFrame(points[i]));
    if (Lattice::inRange(index)) cell = cellFromIndex(index);
    cells[i] = cell;
  }
  growBounds(bounds, cell);
}

__global__ void markFirsts(const Cell* cells, const std::uint32_t* order, std::uint32_t count,
                           bool keepsPoints, std::uint32_t* firsts) {
  const std::uint32_t i = threadIndex();
  if (i >= count) return;
  const Cell cell = cells[order[i]];
  firsts[i] = cell.x != kNoCell && (keepsPoints || i == 0 || !(cell == cells[order[i - 1]])) ? 1 : 0;
}

__global__ void sumPoints(const Vec3f* points, const std::uint32_t* order, const std::uint32_t* voxelsSoFar,
                          std::uint32_t count, Lattice lattice, CentroidSum* sums, Cell* voxelCells) {
  __shared__ RunTotals<kWarp> totals[kLaunchBlock / kWarp];
  const std::uint32_t i = threadIndex();
  const Vec3f point = lattice.toFrame(points[order[min(i, count - 1)]]);
  const Vec3f index = lattice.indexOf(point);
  const bool usable = i < count && Lattice::inRange(index);
  const std::uint32_t voxel = usable ? voxelsSoFar[i] - 1 : kNoVoxel;
  const auto offset = usable ? lattice.offsetInCell(point, index) : Vec3<std::int32_t>{};
  if (usable && (i == 0 || voxelsSoFar[i - 1] == voxel)) voxelCells[voxel] = cellFromIndex(index);
  RunTotals<kWarp>& runs = totals[threadIdx.x / kWarp];
  const unsigned numbers = 4 * runs.append(0, voxel, offset);
  __syncwarp();
  // Four lanes add a run's four numbers, which share a 32-byte sector and so cost one memory transaction.
  for (unsigned k = laneIndex(); k < numbers; k += kWarp)
    atomicAdd(reinterpret_cast<unsigned long long*>(sums + runs.voxel[k / 4]) + k % 4,
              static_cast<unsigned long long>(reinterpret_cast<const int*>(runs.sums)[k]));
}

__global__ void divideSums(const CentroidSum* sums, const Cell* voxelCells, std::uint32_t count,
                           Lattice lattice, float4* centroids) {
  const std::uint32_t i = threadIndex();
  if (i >= count) return;
  const Vec3f centroid = lattice.centroid(voxelCells[i], sums[i]);
  centroids[i] = make_float4(centroid.x, centroid.y, centroid.z,
                             __uint_as_float(static_cast<std::uint32_t>(sums[i].points)));
}

__global__ void keepPoints(const Vec3f* points, const Cell* cells, const std::uint32_t* order,
                           std::uint32_t count, Lattice lattice, float4* centroids, Cell* voxelCells) {
  const std::uint32_t i = threadIndex();
  if (i >= count) return;
  const Vec3f point = lattice.toFrame(points[order[i]]);
  centroids[i] = make_float4(point.x, point.y, point.z, __uint_as_float(1));
  voxelCells[i] = cells[order[i]];
}

__global__ void findBricks(BareVoxels voxels, Bricks grid, Cell* bricks, CellBox* bounds) {
  const std::uint32_t i = threadIndex();
  Cell brick{kNoCell, 0, 0};
  if (i < voxels.count) {
    const float4 centroid = voxels.centroids[i];
    bricks[i] = brick = grid.of({centroid.x, centroid.y, centroid.z});
  }
  growBounds(bounds, brick);
}

__global__ void gatherByBrick(BareVoxels voxels, const std::uint32_t* order, Bricks grid, float4* centroids,
                              Cell* bricks) {
  const std::uint32_t i = threadIndex();
  if (i >= voxels.count) return;
  const float4 centroid = voxels.centroids[order[i]];
  centroids[i] = make_float4(centroid.x, centroid.y, centroid.z, __uint_as_float(order[i]));
  bricks[i] = grid.of({centroid.x, centroid.y, centroid.z});
}

__device__ std::uint32_t firstNotBefore(const Cell* bricks, std::uint32_t low, std::uint32_t high,
                                        Cell brick) {
  while (low < high) {
    const std::uint32_t middle = (low + high) / 2;
    if (CellOrder()(bricks[middle], brick)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

struct SortedVoxels {
  /// These two are in brick order; w is the voxel's index.
  const float4* centroids;
  const Cell* bricks;
  BareVoxels voxels;
};

template <class Sums>
__global__ void fitNormals(SortedVoxels sorted, std::uint32_t begin, std::uint32_t end,
                           Neighbourhood neighbourhood, Voxel* out) {
  const std::uint32_t i = begin + threadIndex();
  if (i >= end) return;
  const float4 centre = sorted.centroids[i];
  const std::uint32_t index = __float_as_uint(centre.w);
  Voxel voxel{};
  voxel.centroid = {centre.x, centre.y, centre.z};
  voxel.cell = sorted.voxels.cells[index];
  voxel.points = __float_as_uint(sorted.voxels.centroids[index].w);

  Sums moments;
  std::uint32_t past = 0;
  for (int row = 0; row < 9; ++row) {
    const Cell middle = sorted.bricks[i] + Cell{0, row % 3 - 1, row / 3 - 1};
    const std::uint32_t first =
        firstNotBefore(sorted.bricks, past, sorted.voxels.count, middle - Cell{1, 0, 0});
    past = firstNotBefore(sorted.bricks, first, sorted.voxels.count, middle + Cell{2, 0, 0});
    for (std::uint32_t j = first; j < past; ++j) {
      const float4 candidate = sorted.centroids[j];
      const Vec3f offset = Vec3f{candidate.x, candidate.y, candidate.z} - voxel.centroid;
      if (neighbourhood.contains(offset)) moments.add(offset, neighbourhood.scale);
    }
  }
  moments.finish(voxel, neighbourhood.facing);
  out[index] = voxel;
}

class CellSortRoute final : public SortRoute {
public:
  bool usesMappedMemory() const override { return false; }

  PipelineOutcome run(const PipelineJob& job) override {
    const BareVoxels voxels = formVoxels(job);
    if (job.settings.method == Method::Radius) {
      if (voxels.count > 0) fitByBrick(job, voxels);
      return {voxels.count, "sort by cell, then by brick"};
    }
    if (voxels.count > 0) fitByTree(job, voxels);
    return {voxels.count, "sort by cell, then a tree"};
  }

  void fitByTree(const PipelineJob& job, const BareVoxels& voxels) override {
    m_tree.run(job, voxels, m_sort);
  }

private:
  BareVoxels formVoxels(const PipelineJob& job) {
    const cudaStream_t stream = job.timeline.stream();
    const std::uint32_t count = job.pointCount;
    job.timeline.beginStage("bounds");
    launch(findCells, count, stream, job.points, count, job.rules.lattice, m_cells.reserve(count),
           m_bounds.clear(stream));
    job.timeline.endStage();
    const CellBox bounds = m_bounds.read(job.timeline);
    if (bounds.empty()) return {};

    job.timeline.beginStage("sort");
    const std::uint32_t* order = m_sort.sort<CellKey>(m_cells.data(), count, bounds, stream);
    job.timeline.endStage();

    job.timeline.beginStage("sum");
    std::uint32_t* voxelsBefore = m_voxelsBefore.reserve(count + 1);
    launch(markFirsts, count, stream, m_cells.data(), order, count, job.settings.keepsPoints, voxelsBefore);
    m_collectives.sumBefore(voxelsBefore, count, stream);
    const std::uint32_t voxels = m_collectives.read(voxelsBefore + count, job.timeline);
    float4* centroids = m_voxelCentroids.reserve(voxels);
    Cell* cells = m_voxelCells.reserve(voxels);
    if (job.settings.keepsPoints) {
      job.timeline.beginStage("centroids");
      launch(keepPoints, voxels, stream, job.points, m_cells.data(), order, voxels, job.rules.lattice,
             centroids, cells);
      job.timeline.endStage();
      return {centroids, cells, voxels, bounds};
    }
    CUDA_CALL(cudaMemsetAsync(m_sums.reserve(voxels), 0, voxels * sizeof(CentroidSum), stream));
    launch(sumPoints, count, stream, job.points, order, voxelsBefore + 1, count, job.rules.lattice,
           m_sums.data(), cells);
    job.timeline.endStage();
    job.timeline.beginStage("centroids");
    launch(divideSums, voxels, stream, m_sums.data(), cells, voxels, job.rules.lattice, centroids);
    job.timeline.endStage();
    return {centroids, cells, voxels, bounds};
  }

  void fitByBrick(const PipelineJob& job, const BareVoxels& voxels) {
    const cudaStream_t stream = job.timeline.stream();
    job.timeline.beginStage("index");
    launch(findBricks, voxels.count, stream, voxels, job.rules.bricks, m_cells.data(),
           m_bounds.clear(stream));
    const std::uint32_t* order =
        m_sort.sort<CellKey>(m_cells.data(), voxels.count, m_bounds.read(job.timeline), stream);
    launch(gatherByBrick, voxels.count, stream, voxels, order, job.rules.bricks,
           m_centroids.reserve(voxels.count), m_cells.data());
    job.timeline.endStage();

    const SortedVoxels sorted{m_centroids.data(), m_cells.data(), voxels};
    const Neighbourhood& neighbourhood = job.rules.neighbourhood;
    Voxel* out = job.reserveVoxels(voxels.count);
    fitInBatches(job, voxels.count, [&](std::uint32_t begin, std::uint32_t end) {
      launch(neighbourhood.wide ? fitNormals<WideMoments> : fitNormals<NarrowMoments>, end - begin, stream,
             sorted, begin, end, neighbourhood, out);
    });
  }

  /// First the points' cells, later the voxels' bricks.
  Array<Cell> m_cells;
  CellSort m_sort;
  Array<CentroidSum> m_sums;
  Array<Cell> m_voxelCells;
  Array<float4> m_voxelCentroids;
  Array<float4> m_centroids;
  TreeNormals m_tree;
  Array<std::uint32_t> m_voxelsBefore;
  DeviceBounds m_bounds;
  Collectives m_collectives;
};

}  // namespace

std::unique_ptr<SortRoute> makeSortRoute() {
  return std::make_unique<CellSortRoute>();
}

}  // namespace voxelscope::gpu
