#include "core/normals/tiling/tile_plan.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/subset.hpp"
#include "core/normals/cpu/simd.hpp"

#include <array>
#include <bit>
#include <numeric>
#include <span>

namespace voxelscope {
namespace {

constexpr std::size_t kSampledPoints = 200'000;
constexpr std::size_t kRunPoints = 256;
constexpr std::size_t kRunsPerChunk = 1024;
/// A cut must leave each part with less than this share, or it would only multiply the work.
constexpr double kLargestPart = 0.8;

/// Far out, floats are coarser than cells, and a centroid can be rounded several cells from its own.
float movedOut(float edge, double cells) {
  if (!std::isfinite(edge)) return edge;
  const double moved = edge + std::copysign(std::ceil(std::abs(cells) + 1 + std::abs(edge) * 0x1p-20), cells);
  return std::abs(moved) > kFarthestCell ? std::copysign(INFINITY, static_cast<float>(cells))
                                         : static_cast<float>(moved);
}

std::vector<Vec3f> within(const CellRange& range, std::vector<Vec3f> points) {
  std::erase_if(points, [&](Vec3f point) { return !range.contains(point); });
  return points;
}

}  // namespace

CellRange CellRange::around(const Box<float>& box) {
  CellRange range;
  for (int axis = 0; axis < 3; ++axis) {
    range.low[axis] = std::floor(box.min[axis]);
    range.high[axis] = std::ceil(std::nextafter(box.max[axis], INFINITY));
  }
  return range;
}

bool CellRange::meets(const CellRange& other) const {
  const Vec3f from = highest(low, other.low);
  const Vec3f to = lowest(high, other.high);
  return from.x < to.x && from.y < to.y && from.z < to.z;
}

CellRange CellRange::widened(double cells) const {
  CellRange wider;
  for (int axis = 0; axis < 3; ++axis) {
    wider.low[axis] = movedOut(low[axis], -1.00001 * cells);
    wider.high[axis] = movedOut(high[axis], 1.00001 * cells);
  }
  return wider;
}

TilePlan::TilePlan(const Cloud& cloud, const Lattice& lattice, double haloCells, std::size_t mostPoints,
                   const Task& task)
    : m_cloud(cloud),
      m_lattice(lattice),
      m_haloCells(haloCells),
      m_runs((cloud.points.size() + kRunPoints - 1) / kRunPoints) {
  const Subset subset(cloud.points.size(), kSampledPoints);
  std::vector<Vec3f> sample(subset.size());
  parallelForItems(sample.size(), [&](std::size_t i) {
    sample[i] = lattice.indexOf(lattice.toFrame(cloud.points[subset[i]]));
  });
  std::erase_if(sample, [](Vec3f index) { return !Lattice::inRange(index); });
  m_tiles = cut({}, sample,
                std::max<std::size_t>(1, std::min(mostPoints, cloud.points.size()) * subset.size() /
                                             std::max<std::size_t>(1, cloud.points.size())));

  const auto measure = [&](std::size_t run) {
    task.throwIfCancelled();
    Box<float> box;
    for (std::size_t i = run * kRunPoints; i < std::min(cloud.points.size(), (run + 1) * kRunPoints); ++i) {
      if (const Vec3f point = inCells(cloud.points[i]); isFinite(point)) box.add(point);
    }
    m_runs[run] = CellRange::around(box);
  };
  parallelForItems(m_runs.size(), measure, kRunsPerChunk);
}

/// `sample` holds the cells of the sampled points in `own` and its halo.
std::vector<PlannedTile> TilePlan::cut(const CellRange& own, const std::vector<Vec3f>& sample,
                                       std::size_t most) const {
  struct Cut {
    std::array<CellRange, 2> parts;
    double cost = INFINITY;
  };
  std::array<Cut, 3> cuts;
  parallelFor(sample.size() > most ? cuts.size() : 0, [&](std::size_t along) {
    const auto axis = static_cast<int>(along);
    std::vector<Vec3f> inside = within(own, sample);
    if (inside.empty()) return;
    const auto middle = inside.begin() + std::ssize(inside) / 2;
    std::ranges::nth_element(inside, middle, {}, [axis](Vec3f cell) { return cell[axis]; });
    std::array parts{own, own};
    parts[0].high[axis] = parts[1].low[axis] = (*middle)[axis];
    std::array<double, 2> sizes{};
    for (std::size_t side = 0; side < 2; ++side) {
      const CellRange range = parts[side].widened(m_haloCells);
      sizes[side] = static_cast<double>(
          std::ranges::count_if(sample, [&](Vec3f cell) { return range.contains(cell); }));
    }
    if (std::max(sizes[0], sizes[1]) < kLargestPart * static_cast<double>(sample.size()))
      cuts[along] = {parts, sizes[0] + sizes[1]};
  });
  const Cut best = std::ranges::min(cuts, {}, &Cut::cost);
  if (std::isinf(best.cost)) return {{own, own.widened(m_haloCells)}};
  std::array<std::vector<PlannedTile>, 2> tiles;
  parallelFor(2, [&](std::size_t side) {
    tiles[side] = cut(best.parts[side], within(best.parts[side].widened(m_haloCells), sample), most);
  });
  tiles[0].insert(tiles[0].end(), tiles[1].begin(), tiles[1].end());
  return tiles[0];
}

std::span<const Vec3f> TilePlan::pointsOf(std::size_t first, std::size_t most) const {
  const std::span<const Vec3f> all = m_cloud.points;
  return first < all.size() ? all.subspan(first, std::min(most, all.size() - first)) : all.first(0);
}

std::uint64_t TilePlan::whichAreIn(const CellRange& range, std::span<const Vec3f> points) const {
  return whichAreWithin(points.data(), points.size(), m_lattice, range.low, range.high);
}

void TilePlan::gather(const CellRange& range, Buffer<Vec3f>& into, const Task& task) {
  constexpr std::size_t kWord = 64;
  constexpr std::size_t kWordsPerRun = kRunPoints / kWord;
  const Chunks chunks = Chunks::ofSize(m_runs.size(), kRunsPerChunk);
  const auto forEachWord = [&](std::size_t firstRun, std::size_t endRun, const auto& visit) {
    task.throwIfCancelled();
    for (std::size_t run = firstRun; run < endRun; ++run) {
      if (!range.meets(m_runs[run])) continue;
      for (std::size_t word = run * kWordsPerRun; word < (run + 1) * kWordsPerRun; ++word) visit(word);
    }
  };

  // Counting first lets every point go straight to its place.
  resizeScratch(m_chosen, m_runs.size() * kWordsPerRun);
  std::vector<std::size_t> before(chunks.count() + 1);
  chunks.forEach([&](std::size_t chunk, std::size_t firstRun, std::size_t endRun) {
    std::size_t count = 0;
    forEachWord(firstRun, endRun, [&](std::size_t word) {
      count += std::popcount(m_chosen[word] = whichAreIn(range, pointsOf(word * kWord, kWord)));
    });
    before[chunk + 1] = count;
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  resizeScratch(into, before.back());
  chunks.forEach([&](std::size_t chunk, std::size_t firstRun, std::size_t endRun) {
    Vec3f* place = into.data() + before[chunk];
    forEachWord(firstRun, endRun, [&](std::size_t word) {
      for (std::uint64_t bits = m_chosen[word]; bits != 0; bits &= bits - 1)
        *place++ = m_cloud.points[word * kWord + std::countr_zero(bits)];
    });
  });
}

}  // namespace voxelscope
