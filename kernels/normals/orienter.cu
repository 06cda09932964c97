// Orienting on the GPU. It runs the CPU's own rules, with a sort for each direction of sight.

#include "core/normals/orient/consistency.hpp"
#include "kernels/normals/device_bounds.cuh"
#include "kernels/normals/device_tree.hpp"
#include "kernels/normals/pipeline.hpp"
#include "kernels/runtime/collectives.hpp"
#include "kernels/runtime/host_input.hpp"

namespace voxelscope::gpu {
namespace {

template <class Step>
__global__ void runStep(std::uint32_t count, Step step) {
  if (threadIndex() < count) step(threadIndex());
}

__global__ void findColumns(const Voxel* voxels, std::uint32_t count, SightColumns columns, Cell* cells,
                            CellBox* bounds) {
  const std::uint32_t i = threadIndex();
  const Cell cell =
      i < count && voxels[i].hasNormal() ? columns.cellOf(voxels[i].centroid) : Cell{kNoCell, 0, 0};
  if (i < count) cells[i] = cell;
  growBounds(bounds, cell);
}

/// A thread a place in the order of the columns.
__global__ void voteBySight(const Voxel* voxels, std::uint32_t count, const Cell* cells,
                            const std::uint32_t* order, SightColumns columns, SightRule rule,
                            SightVotes* votes) {
  if (threadIndex() >= count) return;
  const std::uint32_t own = order[threadIndex()];
  const Vec3f normal = voxels[own].normal;
  const Cell cell = cells[own];
  if (cell.x == kNoCell || !columns.canSee(normal)) return;
  const Sight sight = columns.sightOf(voxels[own].centroid, normal, [&](std::int64_t steps, Vec3f& other) {
    const std::uint64_t place = threadIndex() + steps;
    if (place >= count) return false;
    const Cell there = cells[order[place]];
    other = voxels[order[place]].centroid;
    return there.x != kNoCell && there.y == cell.y && there.z == cell.z;
  });
  rule.add(votes[own], sight, dot(normal, columns.direction));
}

__global__ void countVotes(const Voxel* voxels, std::uint32_t count, SightRule rule, const SightVotes* votes,
                           float* leanings) {
  if (threadIndex() < count)
    leanings[threadIndex()] = rule.leaningOf(votes[threadIndex()], voxels[threadIndex()]);
}

__global__ void pickVoxels(const Voxel* voxels, const std::uint32_t* listed, std::uint32_t count,
                           float4* centroids, Cell* cells, CellBox* bounds) {
  Cell cell{kNoCell, 0, 0};
  if (const std::uint32_t i = threadIndex(); i < count) {
    const Voxel& voxel = voxels[listed[i]];
    centroids[i] = make_float4(voxel.centroid.x, voxel.centroid.y, voxel.centroid.z, 0);
    cells[i] = cell = voxel.cell;
  }
  growBounds(bounds, cell);
}

/// It is also consistency::Solver's processor.
class GpuOrienter final : public Orienter {
public:
  void take(std::span<const Voxel> voxels) override {
    m_count = static_cast<std::uint32_t>(voxels.size());
    m_hostVoxels.take(voxels);
    m_timeline.begin(Timeline::Detail::Nothing);
    copyAsync(m_voxels.reserve(m_count), m_hostVoxels.in(Transfer::PinnedCopies), m_count, stream());
    m_timeline.wait();
  }

  Leanings leaningsBySight(const SightRule& rule, std::span<const Vec3f> directions,
                           const Task& task) override {
    m_made = 0;
    auto* votes = make<SightVotes>(m_count);
    auto* cells = make<Cell>(m_count);
    auto* onDevice = make<float>(m_count);
    CUDA_CALL(cudaMemsetAsync(votes, 0, m_count * sizeof(SightVotes), stream()));
    for (const Vec3f direction : directions) {
      task.throwIfCancelled();
      const SightColumns columns(direction, rule.spacing);
      launch(findColumns, m_count, stream(), m_voxels.data(), m_count, columns, cells,
             m_bounds.clear(stream()));
      const std::uint32_t* order = m_sort.sort<CellKey>(cells, m_count, m_bounds.read(m_timeline), stream());
      launch(voteBySight, m_count, stream(), m_voxels.data(), m_count, cells, order, columns, rule, votes);
    }
    launch(countVotes, m_count, stream(), m_voxels.data(), m_count, rule, votes, onDevice);
    Leanings leanings(m_count);
    copy(leanings.data(), onDevice, m_count);
    return leanings;
  }

  void makeConsistent(Leanings& leanings, float spacing, const Task& task) override {
    m_made = 0;
    auto* onDevice = make<float>(m_count);
    copy(onDevice, leanings.data(), m_count);
    consistency::Solver(*this, task).run(m_voxels.data(), m_count, onDevice, spacing);
    copy(leanings.data(), onDevice, m_count);
  }

  /// Each call has an array of its own, which the same call for the next frame uses again.
  template <class T>
  T* make(std::size_t count) {
    m_memory.resize(std::max(m_memory.size(), m_made + 1));
    return reinterpret_cast<T*>(m_memory[m_made++].reserve(count * sizeof(T)));
  }

  template <class Step>
  void forEach(std::uint32_t count, const Step& step) {
    launch(runStep<Step>, count, stream(), count, step);
  }

  std::uint32_t sumBefore(std::uint32_t* values, std::uint32_t count) {
    m_collectives.sumBefore(values, count, stream());
    return m_collectives.read(values + count, m_timeline);
  }

  void sortPairs(std::uint32_t*& keys, std::uint32_t*& values, std::uint32_t count, int bits) {
    const std::uint32_t* oldKeys = std::exchange(keys, make<std::uint32_t>(count));
    const std::uint32_t* oldValues = std::exchange(values, make<std::uint32_t>(count));
    m_collectives.sortPairs(oldKeys, oldValues, keys, values, count, bits, stream());
  }

  TreeView treeOf(const Voxel* voxels, const std::uint32_t* listed, std::uint32_t count, float) {
    auto* centroids = make<float4>(count);
    auto* cells = make<Cell>(count);
    launch(pickVoxels, count, stream(), voxels, listed, count, centroids, cells, m_bounds.clear(stream()));
    return m_tree.build({centroids, cells, count, m_bounds.read(m_timeline)}, m_sort, stream());
  }

  template <class T>
  void copy(T* to, const T* from, std::size_t count) {
    copyAsync(to, from, count, stream());
    m_timeline.wait();
  }

private:
  cudaStream_t stream() const { return m_timeline.stream(); }

  Timeline m_timeline;
  HostInput<Voxel> m_hostVoxels;
  Array<Voxel> m_voxels;
  std::uint32_t m_count = 0;
  std::vector<Array<char>> m_memory;
  std::size_t m_made = 0;
  DeviceBounds m_bounds;
  CellSort m_sort;
  DeviceTree m_tree;
  Collectives m_collectives;
};

}  // namespace

std::unique_ptr<Orienter> makeGpuOrienter() {
  return std::make_unique<GpuOrienter>();
}

}  // namespace voxelscope::gpu
