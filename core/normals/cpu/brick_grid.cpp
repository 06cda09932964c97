#include "core/normals/cpu/brick_grid.hpp"

#include "core/normals/cpu/fit_batch.hpp"

namespace voxelscope {
namespace {

constexpr std::size_t kVoxelsPerChunk = 4096;
constexpr std::size_t kCentresPerTask = 256;
constexpr int kRows = 9;

constexpr __int128_t keyStep(std::int64_t x, std::int64_t y, std::int64_t z) {
  constexpr __int128_t kAxis = __int128_t{1} << 32;
  return (z * kAxis + y) * kAxis + x;
}

__int128_t keyOf(Cell brick) {
  constexpr std::int64_t kBias = std::int64_t{1} << 31;
  return keyStep(brick.x + kBias, brick.y + kBias, brick.z + kBias);
}

}  // namespace

void BrickGrid::Columns::resize(std::size_t count) {
  for (Buffer<float>* axis : {&x, &y, &z}) resizeScratch(*axis, count + kSimdPadding);
  resizeScratch(voxel, count + kSimdPadding);
}

// Most ranges are short, and a copy of fixed size is far quicker than a call. The padding absorbs the excess.
void BrickGrid::Columns::append(std::size_t place, const Columns& from, std::size_t begin, std::size_t end) {
  constexpr std::size_t kStep = 8;
  for (; begin < end; begin += kStep, place += kStep) {
    std::memcpy(&x[place], &from.x[begin], kStep * sizeof(float));
    std::memcpy(&y[place], &from.y[begin], kStep * sizeof(float));
    std::memcpy(&z[place], &from.z[begin], kStep * sizeof(float));
    std::memcpy(&voxel[place], &from.voxel[begin], kStep * sizeof(std::uint32_t));
  }
}

void BrickGrid::build(std::span<const Voxel> voxels, const Bricks& bricks) {
  resizeScratch(m_brickOfVoxel, voxels.size());
  const Chunks chunks = Chunks::perThread(voxels.size(), kVoxelsPerChunk);
  std::vector<CellBox> boxes(chunks.count());
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    CellBox box;
    for (std::size_t i = begin; i < end; ++i) box.add(m_brickOfVoxel[i] = bricks.of(voxels[i].centroid));
    boxes[chunk] = box;
  });
  CellBox all;
  for (const CellBox& box : boxes) all.add(box);
  if (all.empty()) all.add(Cell{});

  const CellKey key(all);
  m_sorter.reset(voxels.size());
  chunks.forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      m_sorter.put(i, static_cast<std::uint32_t>(i), m_brickOfVoxel[i], key);
  });
  m_sorter.sort(key, [&](std::uint32_t voxel) { return m_brickOfVoxel[voxel]; });

  m_sorted.resize(voxels.size());
  resizeScratch(m_keys, m_sorter.groups() + 1);
  m_keys.back() = BrickKey{1} << 100;
  const Chunks brickChunks(m_sorter.groups(), chunks.count());
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    for (std::size_t place = begin; place < end; ++place) {
      const Vec3f centroid = voxels[m_sorted.voxel[place] = m_sorter.item(place)].centroid;
      m_sorted.x[place] = centroid.x;
      m_sorted.y[place] = centroid.y;
      m_sorted.z[place] = centroid.z;
    }
    for (std::size_t brick = brickChunks.begin(chunk), last = brickChunks.end(chunk); brick < last; ++brick) {
      m_keys[brick] = keyOf(m_brickOfVoxel[m_sorter.item(m_sorter.groupStarts()[brick])]);
    }
  });
}

void BrickGrid::visitRange(std::size_t begin, std::size_t end,
                           const std::function<void(const Patch&)>& visit) const {
  const auto& starts = m_sorter.groupStarts();
  auto brick =
      static_cast<std::size_t>(std::upper_bound(starts.begin(), starts.end(), begin) - starts.begin()) - 1;
  const auto rowStart = [&](int row) { return m_keys[brick] + keyStep(-1, row % 3 - 1, row / 3 - 1); };
  std::array<std::size_t, kRows> cursors{};
  for (int row = 0; row < kRows; ++row) {
    cursors[row] = static_cast<std::size_t>(std::lower_bound(m_keys.begin(), m_keys.end(), rowStart(row)) -
                                            m_keys.begin());
  }

  // Kept for the next range, and the next frame.
  thread_local Columns nearby;
  for (; begin < end; ++brick) {
    std::array<std::pair<std::size_t, std::size_t>, kRows> ranges;
    std::size_t count = 0;
    for (int row = 0; row < kRows; ++row) {
      const BrickKey first = rowStart(row);
      std::size_t& cursor = cursors[row];
      while (m_keys[cursor] < first) ++cursor;
      std::size_t past = cursor;
      for (int step = 0; step < 3; ++step) past += m_keys[past] <= first + 2 ? 1 : 0;
      ranges[row] = {starts[cursor], starts[past]};
      count += starts[past] - starts[cursor];
    }
    if (nearby.x.size() < count + kSimdPadding) nearby.resize(2 * count + 256);
    std::size_t place = 0;
    for (const auto& [from, to] : ranges) {
      nearby.append(place, m_sorted, from, to);
      place += to - from;
    }
    for (Buffer<float>* axis : {&nearby.x, &nearby.y, &nearby.z}) {
      std::fill_n(&(*axis)[count], kSimdPadding, std::numeric_limits<float>::infinity());
    }

    const std::size_t last = std::min<std::size_t>(end, starts[brick + 1]);
    visit({{&m_sorted.x[begin], &m_sorted.y[begin], &m_sorted.z[begin], last - begin},
           &m_sorted.voxel[begin],
           {nearby.x.data(), nearby.y.data(), nearby.z.data(), count},
           nearby.voxel.data()});
    begin = last;
  }
}

void BrickGrid::forEachPatch(const std::function<void(const Patch&)>& visit, const Task& task) const {
  if (m_brickOfVoxel.empty()) return;
  Chunks::ofSize(m_brickOfVoxel.size(), kCentresPerTask)
      .forEach([&](std::size_t, std::size_t begin, std::size_t end) {
        task.throwIfCancelled();
        visitRange(begin, end, visit);
      });
}

void estimateNormals(std::span<Voxel> voxels, const BrickGrid& grid, const Neighbourhood& neighbourhood,
                     const Task& task) {
  if (voxels.empty()) return;
  Chunks::ofSize(voxels.size(), kCentresPerTask)
      .forEach([&](std::size_t, std::size_t begin, std::size_t end) {
        task.throwIfCancelled();
        FitBatch batch(neighbourhood.facing);
        const auto fit = [&](const BrickGrid::Patch& patch) {
          for (std::size_t i = 0; i < patch.centres.count; ++i) {
            Voxel& voxel = voxels[patch.centreVoxels[i]];
            if (neighbourhood.wide) {
              task.throwIfCancelled();
              sumOneByOne<WideMoments>(patch.centres[i], patch.candidates, neighbourhood)
                  .finish(voxel, neighbourhood.facing);
            } else {
              batch.add(voxel, sumNeighbours(patch.centres[i], patch.candidates, neighbourhood));
            }
          }
        };
        grid.visitRange(begin, end, std::cref(fit));
        batch.finish();
      });
}

}  // namespace voxelscope
