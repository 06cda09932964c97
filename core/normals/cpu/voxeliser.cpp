#include "core/normals/cpu/voxeliser.hpp"

#include "core/normals/cpu/simd.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {
namespace {

constexpr std::size_t kSmallestChunk = 8192;
constexpr std::size_t kLargestChunk = 1U << 16U;  // So that a sum's place in its chunk fits 16 bits.
constexpr unsigned kTableBits = 13;

std::uint32_t slotOf(Cell cell) {
  const auto bits = cell.as<std::uint32_t>();
  return (bits.x * 0x9e3779b1U + bits.y * 0x85ebca77U + bits.z * 0xc2b2ae3dU) >> (32 - kTableBits);
}

}  // namespace

Voxeliser::ChunkSums Voxeliser::sumChunk(std::span<const Vec3f> points, std::size_t first,
                                         const Lattice& lattice) {
  // The latest sum for each hash. A collision only starts a second sum for a cell, which the sort joins
  // again.
  std::array<std::uint16_t, 1U << kTableBits> latest{};
  PartialSum* sums = m_sums.data() + first;
  std::size_t count = 0;
  QuantisedBlock block;
  for (std::size_t begin = 0; begin < points.size(); begin += QuantisedBlock::kPoints) {
    const std::size_t kept =
        quantise(&points[begin], std::min(QuantisedBlock::kPoints, points.size() - begin), lattice, block);
    for (std::size_t i = 0; i < kept; ++i) {
      const Cell cell{block.cellX[i], block.cellY[i], block.cellZ[i]};
      const Vec3<std::int64_t> offset{block.offsetX[i], block.offsetY[i], block.offsetZ[i]};
      std::uint16_t& place = latest[slotOf(cell)];
      if (PartialSum& sum = sums[place]; count > 0 && sum.cell == cell) {
        ++sum.points;
        sum.offsets = sum.offsets + offset;
      } else {
        place = static_cast<std::uint16_t>(count);
        sums[count++] = {cell, 1, offset};
      }
    }
  }
  CellBox cells;
  for (std::size_t i = 0; i < count; ++i) cells.add(sums[i].cell);
  return {first, count, cells};
}

void Voxeliser::sumPoints(std::span<const Vec3f> points, const Lattice& lattice, const Task& task) {
  const std::size_t threads = Chunks::perThread(points.size(), kSmallestChunk).count();
  const std::size_t rounds = Chunks::ofSize(points.size(), threads * kLargestChunk).count();
  const Chunks chunks(points.size(), threads * rounds);
  resizeScratch(m_sums, points.size());  // Only the pages that get sums are ever touched.
  m_chunks.resize(chunks.count());
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    task.throwIfCancelled();
    m_chunks[chunk] = sumChunk(points.subspan(begin, end - begin), begin, lattice);
  });
}

void Voxeliser::sortSums() {
  CellBox cells;
  std::vector<std::size_t> before{0};
  for (const ChunkSums& chunk : m_chunks) {
    cells.add(chunk.cells);
    before.push_back(before.back() + chunk.count);
  }
  if (cells.empty()) cells.add(Cell{});
  const CellKey key(cells);
  m_sorter.reset(before.back());
  parallelFor(m_chunks.size(), [&](std::size_t chunk) {
    for (std::size_t i = 0; i < m_chunks[chunk].count; ++i) {
      const std::size_t sum = m_chunks[chunk].first + i;
      m_sorter.put(before[chunk] + i, static_cast<std::uint32_t>(sum), m_sums[sum].cell, key);
    }
  });
  m_sorter.sort(key, [&](std::uint32_t sum) { return m_sums[sum].cell; });
}

void Voxeliser::writeVoxels(const Lattice& lattice, Buffer<Voxel>& voxels) const {
  constexpr std::size_t kLookAhead = 16;
  const auto& starts = m_sorter.groupStarts();
  resizeScratch(voxels, m_sorter.groups());
  const auto write = [&](std::size_t group) {
    CentroidSum total{};
    for (std::size_t place = starts[group]; place < starts[group + 1]; ++place) {
      if (place + kLookAhead < starts.back()) __builtin_prefetch(&m_sums[m_sorter.item(place + kLookAhead)]);
      const PartialSum& sum = m_sums[m_sorter.item(place)];
      total = {total.x + sum.offsets.x, total.y + sum.offsets.y, total.z + sum.offsets.z,
               total.points + sum.points};
    }
    Voxel& voxel = voxels[group];
    voxel.cell = m_sums[m_sorter.item(starts[group])].cell;
    voxel.points = static_cast<std::uint32_t>(total.points);
    voxel.centroid = lattice.centroid(voxel.cell, total);
  };
  parallelForItems(voxels.size(), write, 2048);
}

Buffer<Voxel> voxelise(std::span<const Vec3f> points, const Lattice& lattice, const Task& task) {
  Voxeliser voxeliser;
  voxeliser.sumPoints(points, lattice, task);
  voxeliser.sortSums();
  Buffer<Voxel> voxels;
  voxeliser.writeVoxels(lattice, voxels);
  for (Voxel& voxel : voxels) voxel.setNoNormal(0);
  return voxels;
}

Voxel voxelAt(Vec3f point, const Lattice& lattice) {
  const Vec3f index = lattice.indexOf(point);
  Voxel voxel{};
  if (!Lattice::inRange(index)) return voxel;
  voxel.centroid = point;
  voxel.points = 1;
  voxel.cell = cellFromIndex(index);
  return voxel;
}

Buffer<Voxel> voxelForEachPoint(std::span<const Vec3f> points, const Lattice& lattice) {
  Buffer<Voxel> voxels(points.size());
  parallelForItems(points.size(),
                   [&](std::size_t i) { voxels[i] = voxelAt(lattice.toFrame(points[i]), lattice); });
  std::erase_if(voxels, [](const Voxel& voxel) { return voxel.points == 0; });
  sortByCell(voxels);
  return voxels;
}

}  // namespace voxelscope
