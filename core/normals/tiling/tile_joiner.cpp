#include "core/normals/tiling/tile_joiner.hpp"

#include "core/base/parallel.hpp"

#include <mutex>

namespace voxelscope {
namespace {

/// A part's stretch of a row of cells is contiguous in CellOrder, so only the stretches need sorting.
void merge(const std::vector<std::span<const Voxel>>& parts, Voxel* into) {
  struct Stretch {
    Cell first;
    std::span<const Voxel> voxels;
  };
  std::vector<Stretch> stretches;
  for (const std::span<const Voxel> part : parts) {
    for (auto begin = part.begin(); begin != part.end();) {
      const Cell first = begin->cell;
      const auto end = std::find_if(begin, part.end(), [first](const Voxel& voxel) {
        return voxel.cell.y != first.y || voxel.cell.z != first.z;
      });
      stretches.push_back({first, {std::exchange(begin, end), end}});
    }
  }
  // Given centroids can share a cell, and keep their order.
  std::ranges::stable_sort(stretches, CellOrder(), &Stretch::first);
  for (const Stretch& stretch : stretches) into = std::ranges::copy(stretch.voxels, into).out;
}

/// Ascending cells that cut all voxels into shares of about the same size.
std::vector<Cell> bordersOf(const std::vector<Buffer<Voxel>>& parts) {
  constexpr std::size_t kStep = 512;
  constexpr std::size_t kStepsInShare = 32;
  std::vector<Cell> sample;
  for (const Buffer<Voxel>& part : parts) {
    for (std::size_t i = 0; i < part.size(); i += kStep) sample.push_back(part[i].cell);
  }
  std::ranges::sort(sample, CellOrder());
  std::vector<Cell> borders;
  for (std::size_t i = kStepsInShare; i < sample.size(); i += kStepsInShare) borders.push_back(sample[i]);
  return borders;
}

}  // namespace

CloudTile TileJoiner::add(std::span<const Voxel> voxels, const CellRange& own) {
  const Chunks chunks = Chunks::perThread(voxels.size(), 4096);
  const std::size_t first = m_parts.size();
  m_parts.resize(first + chunks.count());
  CloudTile tile;
  Box<float> cells;
  std::mutex totals;
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    Buffer<Voxel> kept;
    kept.reserve(end - begin);
    CloudTile counts;
    Box<float> box;
    for (const Voxel& voxel : voxels.subspan(begin, end - begin)) {
      const Vec3f index{indexFromCell(voxel.cell.x), indexFromCell(voxel.cell.y),
                        indexFromCell(voxel.cell.z)};
      (own.contains(index) ? counts.points : counts.haloPoints) += voxel.points;
      if (!own.contains(index)) continue;
      kept.push_back(voxel);
      box.add(index);
    }
    m_parts[first + chunk] = std::move(kept);
    const std::lock_guard lock(totals);
    tile.points += counts.points;
    tile.haloPoints += counts.haloPoints;
    cells.add(box);
  });
  tile.bounds = {m_origin + cells.min.as<double>() * m_voxel,
                 m_origin + (cells.max.as<double>() + Vec3d{1, 1, 1}) * m_voxel};
  return tile;
}

void TileJoiner::finish(Buffer<Voxel>& all) {
  const std::vector<Buffer<Voxel>> parts = std::exchange(m_parts, {});
  std::size_t count = 0;
  for (const Buffer<Voxel>& part : parts) count += part.size();
  resizeScratch(all, count);
  const std::vector<Cell> borders = bordersOf(parts);
  parallelFor(borders.size() + 1, [&](std::size_t share) {
    std::vector<std::span<const Voxel>> pieces;
    Voxel* place = all.data();
    for (const Buffer<Voxel>& part : parts) {
      const Voxel* begin = share > 0 ? firstVoxelFrom(part, borders[share - 1]) : part.data();
      const Voxel* end =
          share < borders.size() ? firstVoxelFrom(part, borders[share]) : part.data() + part.size();
      place += begin - part.data();
      pieces.emplace_back(begin, end);
    }
    merge(pieces, place);
  });
}

}  // namespace voxelscope
