#include "core/bev/boxes.hpp"

#include "core/base/parallel.hpp"

namespace voxelscope {
namespace {

void countCells(ObjectBox& box, const BevMap& map) {
  const BevGrid& grid = map.grid;
  const Pose toBox = box.pose.inverse();
  const Vec3d middle = box.pose.translation;
  const auto span = [&](double from, int count) {
    const auto at = [&](double side) {
      return static_cast<int>(
          std::clamp((from + side * length(box.size) / 2) / grid.cell + (side + 1) / 2, 0.0, 1.0 * count));
    };
    return std::pair(at(-1), at(1));
  };
  const auto [left, right] = span(middle.x - grid.xMin, grid.columns);
  const auto [bottom, top] = span(middle.y - grid.yMin, grid.rows);
  for (int row = bottom; row < top; ++row) {
    for (int column = left; column < right; ++column) {
      const auto cell = static_cast<std::uint32_t>(row * grid.columns + column);
      const Vec3d own = toBox(grid.pointIn(cell, 0.5, middle.z));
      if (!(std::abs(own.x) <= box.size.x / 2 && std::abs(own.y) <= box.size.y / 2)) continue;
      ++box.cells;
      box.filledCells += map.filled(cell) ? 1 : 0;
    }
  }
}

}  // namespace

Vec3d ObjectBox::corner(unsigned bits) const {
  const auto side = [bits](unsigned bit) { return (bits & bit) != 0 ? 0.5 : -0.5; };
  return pose({side(1) * size.x, side(2) * size.y, side(4) * size.z});
}

void countContents(std::vector<ObjectBox>& boxes, const Cloud* sweep, const BevMap* map) {
  parallelFor(boxes.size(), [&](std::size_t index) {
    ObjectBox& box = boxes[index];
    box.points = box.cells = box.filledCells = 0;
    const Pose toBox = box.pose.inverse();
    for (std::size_t i = 0; sweep != nullptr && i < sweep->points.size(); ++i) {
      const Vec3d own = toBox(sweep->position(i)) * 2.0;
      box.points +=
          std::abs(own.x) <= box.size.x && std::abs(own.y) <= box.size.y && std::abs(own.z) <= box.size.z ? 1
                                                                                                          : 0;
    }
    if (map != nullptr) countCells(box, *map);
  });
}

}  // namespace voxelscope
