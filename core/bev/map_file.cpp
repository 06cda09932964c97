#include "core/bev/map_file.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {

Tensor readMapTensor(const std::string& path, std::vector<std::string>& warnings, const TensorFiles& files) {
  Tensor features = files.readTensor(path, warnings);
  std::vector<std::size_t>& shape = features.shape;
  const std::string given = shapeText(shape);
  if (shape.size() == 4 && shape[0] == 1) shape.erase(shape.begin());
  if (shape.size() != 3 || features.values.empty() || std::max(shape[1], shape[2]) > kMostCellsAcross)
    throw Error(fmt::format(
        "{}: its shape is {}, and a BEV map must be [C, y, x], at most {} cells across{}", path, given,
        kMostCellsAcross,
        shape.size() == 4 ? ". For camera features, open a rig and choose this file as its features" : ""));
  if (shape[0] == shape[1] && shape[2] < shape[1])
    warnings.push_back(
        fmt::format("{}: its shape {} is read as [C, y, x], but looks channel-last.", path, given));
  return features;
}

BevMap finishedMap(Tensor features, const BevSettings& settings) {
  BevMap map{settings.grid(), std::move(features)};
  const std::vector<std::size_t>& shape = map.features.shape;
  // A square map can span the range. Any other keeps the size of its cells, around the grid's middle.
  const Vec3d size{static_cast<double>(shape[2]), static_cast<double>(shape[1]), 0};
  if (shape[1] != shape[2]) {
    map.grid.xMin += map.grid.cell * (map.grid.columns - size.x) / 2;
    map.grid.yMin += map.grid.cell * (map.grid.rows - size.y) / 2;
  } else if (std::cmp_not_equal(shape[2], map.grid.columns)) {
    map.grid.cell = 2 * settings.range / size.x;
  }
  map.grid.rows = static_cast<int>(shape[1]);
  map.grid.columns = static_cast<int>(shape[2]);
  return map;
}

}  // namespace voxelscope
