#include "core/geometry/point_tree.hpp"

#include "core/geometry/bricks.hpp"
#include "core/geometry/hilbert_key.hpp"

namespace voxelscope {
namespace {

constexpr std::size_t kPointsPerTask = 4096;

}  // namespace

void PointTree::build(std::size_t count, const std::function<Vec3f(std::size_t)>& positionOf, double grain) {
  const Bricks grid(grain, grain);
  resizeScratch(m_cells, count);
  parallelForItems(
      count, [&](std::size_t i) { m_cells[i] = grid.of(positionOf(i)); }, kPointsPerTask);
  CellBox bounds;
  for (const Cell& cell : m_cells) bounds.add(cell);
  if (bounds.empty()) bounds.add(Cell{});

  const HilbertKey key(bounds);
  m_sorter.reset(count);
  parallelForItems(
      count, [&](std::size_t i) { m_sorter.put(i, static_cast<std::uint32_t>(i), m_cells[i], key); },
      kPointsPerTask);
  m_sorter.sort(key, [&](std::uint32_t item) { return m_cells[item]; });
  resizeScratch(m_points, count);
  parallelForItems(
      count,
      [&](std::size_t i) {
        m_points[i] = {positionOf(m_sorter.item(i)), m_sorter.item(i)};
      },
      kPointsPerTask);

  m_boxes.resize(std::size_t{2} * TreeView::leavesFor(static_cast<std::uint32_t>(count)));
  const TreeView tree = view();
  for (std::uint32_t level = tree.firstLeaf; level > 0; level /= 2) {
    parallelForItems(
        level,
        [&](std::size_t i) { m_boxes[level + i] = tree.boundsOf(level + static_cast<std::uint32_t>(i)); },
        kPointsPerTask / 4);
  }
}

TreeView PointTree::view() const {
  return {m_points.data(), static_cast<std::uint32_t>(m_points.size()), m_boxes.data(),
          static_cast<std::uint32_t>(m_boxes.size() / 2)};
}

std::vector<Neighbour> PointTree::nearest(Vec3f centre, std::size_t most) const {
  std::vector<Neighbour> found(std::min(most, m_points.size()));
  if (found.empty()) return found;
  found.resize(
      view().nearest(centre, static_cast<std::uint32_t>(found.size()), TreeView::kAnyDistance, found.data()));
  std::sort(found.begin(), found.end());
  return found;
}

std::optional<Neighbour> PointTree::closest(Vec3f centre, double within) const {
  Neighbour found{};
  const auto below = static_cast<float>(std::min<double>(within * within, TreeView::kAnyDistance));
  if (m_points.empty() || view().nearest(centre, 1, below, &found) == 0) return std::nullopt;
  return found;
}

}  // namespace voxelscope
