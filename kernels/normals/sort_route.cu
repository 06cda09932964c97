// The cuda backend's general route. It sorts twice, on the bits that are needed: points by cell to form
// voxels, then centroids by brick, so that the candidates for a centroid are nine contiguous ranges whatever
// the radius. For the other methods the second sort is along a Hilbert curve, for a tree.

#include "core/geometry/hilbert_key.hpp"
#include "kernels/normals/tree_normals.hpp"
#include "kernels/normals/tuned.hpp"
#include "kernels/normals/voxel_sums.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

namespace voxelscope::gpu {
namespace {

/// Stands for a point that is non-finite or out of range. No real cell is near it.
constexpr std::int32_t kNoCell = CellBox::kLargest;

/// The whole warp must call it.
__device__ void growBounds(CellBox* bounds, Cell cell) {
  CellBox box;
  if (cell.x != kNoCell) box.add(cell);
  box = warpBounds(box);
  if (laneIndex() != 0) return;
  for (int axis = 0; axis < 3; ++axis) {
    // A stale value here costs only a needless atomic.
    if (box.min[axis] < __ldcg(&bounds->min[axis])) atomicMin(&bounds->min[axis], box.min[axis]);
    if (box.max[axis] > __ldcg(&bounds->max[axis])) atomicMax(&bounds->max[axis], box.max[axis]);
  }
}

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

template <class Key>
__global__ void makeKeySlice(const Cell* cells, std::uint32_t count, Key key, int slice, Cell afterAll,
                             std::uint32_t* keys, std::uint32_t* order) {
  const std::uint32_t i = threadIndex();
  if (i >= count) return;
  if (slice == 0) order[i] = i;
  const Cell cell = cells[order[i]];
  keys[i] = key.slice(cell.x == kNoCell ? afterAll : cell, slice);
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

class SortRoute final : public Pipeline {
public:
  bool usesMappedMemory() const override { return false; }

  PipelineOutcome run(const PipelineJob& job) override {
    const std::uint32_t count = formVoxels(job);
    const BareVoxels voxels{m_voxelCentroids.data(), m_voxelCells.data(), count};
    if (job.settings.method == Method::Radius) {
      if (count > 0) fitByBrick(job, voxels);
      return {count, "sort by cell, then by brick"};
    }
    if (count > 0)
      m_tree.run(job, voxels,
                 sortVoxels<HilbertKey>(job, voxels, Bricks(job.settings.voxel, job.settings.voxel)));
    return {count, "sort by cell, then a tree"};
  }

private:
  template <class T>
  T read(const T* onDevice, PinnedArray<T>& onHost, Timeline& timeline) {
    copyAsync(onHost.reserve(1), onDevice, 1, timeline.stream());
    timeline.wait();
    return *onHost.data();
  }

  CellBox* emptyBounds(cudaStream_t stream) {
    *m_hostBounds.reserve(1) = CellBox();
    copyAsync(m_bounds.reserve(1), m_hostBounds.data(), 1, stream);
    return m_bounds.data();
  }

  /// The indices of `m_cells` in the key's order; a CellKey puts unusable ones last. The sort is stable, so
  /// slices can go in turn.
  template <class Key>
  const std::uint32_t* sortCells(std::uint32_t count, CellBox bounds, cudaStream_t stream) {
    const Cell afterAll = bounds.max + Cell{0, 0, 1};
    bounds.add(afterAll);
    const Key key(bounds);
    cub::DoubleBuffer<std::uint32_t> keys(m_keys[0].reserve(count), m_keys[1].reserve(count));
    cub::DoubleBuffer<std::uint32_t> order(m_order[0].reserve(count), m_order[1].reserve(count));
    for (int slice = 0; slice < key.slices(); ++slice) {
      launch(makeKeySlice<Key>, count, stream, m_cells.data(), count, key, slice, afterAll, keys.Current(),
             order.Current());
      withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, order, count, 0, key.bitsIn(slice),
                                               stream);
      });
    }
    return order.Current();
  }

  std::uint32_t formVoxels(const PipelineJob& job) {
    const cudaStream_t stream = job.timeline.stream();
    const std::uint32_t count = job.pointCount;
    job.timeline.beginStage("bounds");
    launch(findCells, count, stream, job.points, count, job.rules.lattice, m_cells.reserve(count),
           emptyBounds(stream));
    job.timeline.endStage();
    const CellBox bounds = read(m_bounds.data(), m_hostBounds, job.timeline);
    if (bounds.empty()) return 0;

    job.timeline.beginStage("sort");
    const std::uint32_t* order = sortCells<CellKey>(count, bounds, stream);
    job.timeline.endStage();

    job.timeline.beginStage("sum");
    std::uint32_t* firsts = m_keys[0].data();
    std::uint32_t* voxelsSoFar = m_keys[1].data();
    launch(markFirsts, count, stream, m_cells.data(), order, count, job.settings.keepsPoints, firsts);
    withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveSum(storage, bytes, firsts, voxelsSoFar, count, stream);
    });
    const std::uint32_t voxels = read<std::uint32_t>(voxelsSoFar + count - 1, m_hostCount, job.timeline);
    float4* centroids = m_voxelCentroids.reserve(voxels);
    Cell* cells = m_voxelCells.reserve(voxels);
    if (job.settings.keepsPoints) {
      job.timeline.beginStage("centroids");
      launch(keepPoints, voxels, stream, job.points, m_cells.data(), order, voxels, job.rules.lattice,
             centroids, cells);
      return voxels;
    }
    CUDA_CALL(cudaMemsetAsync(m_sums.reserve(voxels), 0, voxels * sizeof(CentroidSum), stream));
    launch(sumPoints, count, stream, job.points, order, voxelsSoFar, count, job.rules.lattice, m_sums.data(),
           cells);
    job.timeline.endStage();
    job.timeline.beginStage("centroids");
    launch(divideSums, voxels, stream, m_sums.data(), cells, voxels, job.rules.lattice, centroids);
    return voxels;
  }

  template <class Key>
  const std::uint32_t* sortVoxels(const PipelineJob& job, const BareVoxels& voxels, const Bricks& grid) {
    const cudaStream_t stream = job.timeline.stream();
    launch(findBricks, voxels.count, stream, voxels, grid, m_cells.data(), emptyBounds(stream));
    job.timeline.endStage();
    job.timeline.beginStage("index");
    return sortCells<Key>(voxels.count, read(m_bounds.data(), m_hostBounds, job.timeline), stream);
  }

  void fitByBrick(const PipelineJob& job, const BareVoxels& voxels) {
    const cudaStream_t stream = job.timeline.stream();
    const std::uint32_t* order = sortVoxels<CellKey>(job, voxels, job.rules.bricks);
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
  Array<std::uint32_t> m_keys[2];
  Array<std::uint32_t> m_order[2];
  Array<CentroidSum> m_sums;
  Array<Cell> m_voxelCells;
  Array<float4> m_voxelCentroids;
  Array<float4> m_centroids;
  TreeNormals m_tree;
  Array<CellBox> m_bounds;
  Array<char> m_storage;
  PinnedArray<CellBox> m_hostBounds;
  PinnedArray<std::uint32_t> m_hostCount;
};

}  // namespace

std::unique_ptr<Pipeline> makeSortRoute() {
  return std::make_unique<SortRoute>();
}

}  // namespace voxelscope::gpu
