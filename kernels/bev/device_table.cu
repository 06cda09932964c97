#include "kernels/bev/device_table.hpp"
#include "kernels/runtime/launch.cuh"

#include <bit>

namespace voxelscope::gpu {
namespace {

/// With fewer samples to a group than this, summing whole lines would be mostly waste.
constexpr std::uint32_t kLeastMeanGroup = 6;

struct Geometry {
  Strips strips;
  BevGrid grid;
  const Optics* cameras;
  const double* depths;
  /// For each strip's rows, x and y where z is 1.
  double2* rays;
};

__global__ void findRays(Geometry geometry) {
  if (threadIndex() / kWarp >= geometry.strips.count()) return;
  const FeatureShape shape = geometry.strips.shape;
  const auto [camera, top, column] = geometry.strips.startOf(threadIndex() / kWarp);
  const Optics& optics = geometry.cameras[camera];
  const int row = top + static_cast<int>(laneIndex());
  const Vec3d ray = optics.lens.rayThrough(optics.pixelOfFeature(row, column, shape.rows, shape.columns));
  geometry.rays[threadIndex()] = {row < shape.rows ? ray.x : quietNan(), ray.y};
}

/// A warp takes a line, and a lane one of its rows.
struct Sample {
  std::uint32_t line = blockIdx.x * (kLaunchBlock / kWarp) + threadIdx.x / kWarp;
  std::uint32_t cell = BevGrid::kOutside;
  /// The lanes in its cell, and the first lane of each group.
  unsigned alike;
  unsigned leaders;

  __device__ explicit Sample(const Geometry& geometry) {
    if (line < geometry.strips.lines()) {
      const std::uint32_t strip = line / geometry.strips.depths;
      const double2 ray = geometry.rays[std::size_t{strip} * kWarp + laneIndex()];
      cell =
          geometry.grid.cellOf(sampleAt(geometry.cameras[geometry.strips.startOf(strip).camera].toLidar,
                                        {ray.x, ray.y, 1}, geometry.depths[line % geometry.strips.depths]));
    }
    alike = __match_any_sync(kAllLanes, cell);
    leaders = __ballot_sync(
        kAllLanes, cell != BevGrid::kOutside && laneIndex() + 1 == static_cast<unsigned>(__ffs(alike)));
  }

  __device__ bool leads() const { return (leaders >> laneIndex() & 1) != 0; }
};

__global__ void countGroups(Geometry geometry, std::uint32_t* ofLines, std::uint32_t* ofCells,
                            std::uint32_t* samples) {
  const Sample sample(geometry);
  const unsigned inBlock = __syncthreads_count(sample.cell != BevGrid::kOutside);
  if (threadIdx.x == 0 && inBlock > 0) atomicAdd(samples, inBlock);
  if (sample.leads()) atomicAdd(ofCells + sample.cell, __popc(sample.alike));
  if (laneIndex() == 0 && sample.line < geometry.strips.lines())
    ofLines[sample.line] = __popc(sample.leaders);
}

__global__ void writeGroups(Geometry geometry, const std::uint32_t* firstGroups, RowGroup* groups,
                            std::uint32_t* cells, std::uint32_t* numbers) {
  const Sample sample(geometry);
  if (!sample.leads()) return;
  const std::uint32_t number = firstGroups[sample.line] + __popc(sample.leaders & ((1U << laneIndex()) - 1));
  groups[number] = {sample.alike, sample.line, 0};
  cells[number] = sample.cell;
  numbers[number] = number;
}

/// The groups in the order of their cells. Within a cell, those of one strip are next to each other.
struct SortedGroups {
  Strips strips;
  RowGroup* groups;
  const std::uint32_t* cells;
  const std::uint32_t* numbers;
  std::uint32_t count;
  bool weighted;

  /// Calls `take(pixel, weight)` with each of the GatherTable's entries that this group gives.
  template <class Take>
  __device__ void forEachEntry(std::uint32_t rank, const Take& take) const {
    const RowGroup group = groups[numbers[rank]];
    const std::uint32_t strip = group.line / strips.depths;
    const auto [camera, top, column] = strips.startOf(strip);
    const ColumnRuns runs{strips.shape};
    unsigned rows = weighted ? group.rows : rowsAtAnyDepth(rank, strip);
    const unsigned absent =
        strips.shape.rows - top < Strips::kRows ? kAllLanes << (strips.shape.rows - top) : 0;
    while (rows != 0) {
      const int row = __ffs(rows) - 1;
      const auto runOf = [row](int length) { return ((1U << length) - 1) << row; };
      const auto hasAll = [&](int length) {
        return !weighted && row % length == 0 && (runOf(length) & ~(rows | absent)) == 0;
      };
      const int length = hasAll(ColumnRuns::kLong) ? ColumnRuns::kLong
                                                   : (hasAll(ColumnRuns::kShort) ? ColumnRuns::kShort : 1);
      take(runs.numberOf({camera, top + row, column}, length),
           ((camera * strips.depths + group.line % strips.depths) * strips.shape.rows + top + row) *
                   strips.shape.columns +
               column);
      rows &= ~runOf(length);
    }
  }

  /// A maximum needs a pixel once, so a strip's first group in a cell speaks for the others.
  __device__ unsigned rowsAtAnyDepth(std::uint32_t rank, std::uint32_t strip) const {
    const auto belongs = [&](std::uint32_t other) {
      return other < count && cells[other] == cells[rank] &&
             groups[numbers[other]].line / strips.depths == strip;
    };
    if (belongs(rank - 1)) return 0;
    unsigned rows = 0;
    for (std::uint32_t other = rank; belongs(other); ++other) rows |= groups[numbers[other]].rows;
    return rows;
  }
};

__global__ void placeGroups(SortedGroups sorted, const std::uint32_t* starts, std::uint32_t cells,
                            std::uint32_t* heavyCells) {
  const std::uint32_t rank = threadIndex();
  if (rank >= sorted.count) return;
  const std::uint32_t cell = sorted.cells[rank];
  sorted.groups[sorted.numbers[rank]].place = starts[cell + 1] - starts[cell] == 1 ? cell : cells + rank;
  if (rank == starts[cell] + kMostLightGroups) heavyCells[1 + atomicAdd(heavyCells, 1U)] = cell;
}

__global__ void countEntries(SortedGroups sorted, std::uint32_t* counts) {
  if (threadIndex() >= sorted.count) return;
  std::uint32_t count = 0;
  sorted.forEachEntry(threadIndex(), [&](std::uint32_t, std::uint32_t) { ++count; });
  counts[threadIndex()] = count;
}

__global__ void writeEntries(SortedGroups sorted, const std::uint32_t* firstEntries, std::uint32_t* pixels,
                             std::uint32_t* weights) {
  if (threadIndex() >= sorted.count) return;
  std::uint32_t entry = firstEntries[threadIndex()];
  sorted.forEachEntry(threadIndex(), [&](std::uint32_t pixel, std::uint32_t weight) {
    if (sorted.weighted) weights[entry] = weight;
    pixels[entry++] = pixel;
  });
}

/// With no `firstEntries`, each group is one entry.
__global__ void findStarts(SortedGroups sorted, const std::uint32_t* firstEntries, std::uint32_t cells,
                           std::uint32_t* starts) {
  if (threadIndex() > cells) return;
  std::uint32_t low = 0;
  for (std::uint32_t high = sorted.count; low < high;) {
    const std::uint32_t middle = low + (high - low) / 2;
    sorted.cells[middle] < threadIndex() ? low = middle + 1 : high = middle;
  }
  starts[threadIndex()] = firstEntries != nullptr ? firstEntries[low] : low;
}

}  // namespace

std::array<std::uint32_t, 2> TableBuilder::findGroups(const BevJob& job, Strips strips, std::uint32_t* counts,
                                                      Timeline& timeline) {
  const cudaStream_t stream = timeline.stream();
  std::vector<Optics> cameras;
  for (const Camera& camera : job.rig->cameras) cameras.push_back(camera.optics);
  copyAsync(m_cameras.reserve(cameras.size()), cameras.data(), cameras.size(), stream);
  const std::vector<double> depths = job.settings.depthSamples();
  copyAsync(m_depths.reserve(depths.size()), depths.data(), depths.size(), stream);
  const Geometry geometry{strips, job.settings.grid(), m_cameras.data(), m_depths.data(),
                          m_rays.reserve(std::size_t{strips.count()} * kWarp)};
  const std::size_t threads = std::size_t{strips.lines()} * kWarp;
  std::uint32_t* firsts = m_firstGroups.reserve(strips.lines() + 2);
  std::uint32_t* samples = firsts + strips.lines() + 1;
  CUDA_CALL(cudaMemsetAsync(samples, 0, sizeof(std::uint32_t), stream));
  CUDA_CALL(cudaMemsetAsync(counts, 0, geometry.grid.cells() * sizeof(std::uint32_t), stream));
  launch(findRays, std::size_t{strips.count()} * kWarp, stream, geometry);
  launch(countGroups, threads, stream, geometry, firsts, counts, samples);
  m_collectives.sumBefore(firsts, strips.lines(), stream);
  const std::uint32_t groups = m_collectives.read(firsts + strips.lines(), timeline);
  const std::uint32_t inGrid = m_collectives.read(samples, timeline);
  launch(writeGroups, threads, stream, geometry, firsts, m_groups.reserve(groups), m_cells[0].reserve(groups),
         m_numbers[0].reserve(groups));
  return {groups, inGrid};
}

DeviceTable TableBuilder::build(const BevJob& job, std::uint32_t* counts, Timeline& timeline,
                                const Task& task) {
  if (!job.settings.lifts()) return upload(job, counts, timeline, task);
  const cudaStream_t stream = timeline.stream();
  const Strips strips{job.shape(), static_cast<std::uint32_t>(job.settings.depthSamples().size())};
  const std::uint32_t cells = job.settings.grid().cells();
  const auto [groups, samples] = findGroups(job, strips, counts, timeline);
  m_collectives.sortPairs(m_cells[0].data(), m_numbers[0].data(), m_cells[1].reserve(groups),
                          m_numbers[1].reserve(groups), groups, std::bit_width(cells), stream);
  const SortedGroups sorted{strips,
                            m_groups.data(),
                            m_cells[1].data(),
                            m_numbers[1].data(),
                            groups,
                            job.settings.method == BevMethod::LiftSum};
  std::uint32_t* starts = m_starts.reserve(cells + 1);
  if (sorted.weighted && groups > 0 && groups <= samples / kLeastMeanGroup) {
    std::uint32_t* heavy = m_heavyCells.reserve(groups / kMostLightGroups + 1);
    CUDA_CALL(cudaMemsetAsync(heavy, 0, sizeof(std::uint32_t), stream));
    launch(findStarts, cells + 1, stream, sorted, nullptr, cells, starts);
    launch(placeGroups, groups, stream, sorted, starts, cells, heavy);
    return {cells,
            starts,
            nullptr,
            nullptr,
            sorted.groups,
            groups,
            m_firstGroups.data(),
            heavy + 1,
            m_collectives.read(heavy, timeline)};
  }
  std::uint32_t* firstEntries = m_firstEntries.reserve(groups + 1);
  launch(countEntries, groups, stream, sorted, firstEntries);
  m_collectives.sumBefore(firstEntries, groups, stream);
  launch(findStarts, cells + 1, stream, sorted, firstEntries, cells, starts);
  const std::uint32_t entries = m_collectives.read(firstEntries + groups, timeline);
  launch(writeEntries, groups, stream, sorted, firstEntries, m_pixels.reserve(entries),
         m_weights.reserve(sorted.weighted ? entries : 0));
  return {cells, starts, m_pixels.data(), m_weights.data()};
}

DeviceTable TableBuilder::upload(const BevJob& job, std::uint32_t* counts, Timeline& timeline,
                                 const Task& task) {
  const GatherTable table = buildGatherTable(job, task);
  copyAsync(m_starts.reserve(table.starts.size()), table.starts.data(), table.starts.size(),
            timeline.stream());
  copyAsync(m_pixels.reserve(table.pixels.size()), table.pixels.data(), table.pixels.size(),
            timeline.stream());
  copyAsync(counts, table.counts.data(), table.counts.size(), timeline.stream());
  timeline.wait();
  return {static_cast<std::uint32_t>(table.rows()), m_starts.data(), m_pixels.data()};
}

std::size_t TableBuilder::memoryBytes() const {
  return m_rays.bytes() + m_firstGroups.bytes() + m_groups.bytes() + 4 * m_cells[0].bytes() +
         m_firstEntries.bytes() + m_starts.bytes() + m_pixels.bytes() + m_weights.bytes() +
         m_collectives.bytes();
}

}  // namespace voxelscope::gpu
