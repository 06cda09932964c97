#include "core/bev/map_file.hpp"

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {

namespace {

/// [C, rows, columns, levels] becomes [levels x C, rows, columns].
Tensor stackedLevels(const Tensor& volume) {
  const std::size_t levels = volume.shape[3];
  const std::size_t each = volume.values.size() / levels;
  Tensor map = Tensor::ofShape({levels * volume.shape[0], volume.shape[1], volume.shape[2]});
  for (std::size_t i = 0; i < volume.values.size(); ++i)
    map.values[i % levels * each + i / levels] = volume.values[i];
  return map;
}

}  // namespace

Tensor inAxes(const Tensor& tensor, MapAxes axes) {
  if (axes == MapAxes::YX || tensor.values.empty()) return tensor;
  std::vector<std::size_t> shape = tensor.shape;
  const std::size_t columns = shape.back();
  const std::size_t rows = std::exchange(shape[shape.size() - 2], columns);
  shape.back() = rows;
  Tensor turned = Tensor::ofShape(shape);
  parallelFor(tensor.values.size() / (rows * columns), [&](std::size_t plane) {
    const std::size_t first = plane * rows * columns;
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column)
        turned.values[first + column * rows + row] = tensor.values[first + row * columns + column];
    }
  });
  return turned;
}

Tensor readMapTensor(const std::string& path, std::vector<std::string>& warnings, const TensorFiles& files,
                     std::size_t levels) {
  Tensor features = files.readTensor(path, warnings, {"map", "bev", "bev_feat", "bev_features", "volume"});
  const std::string given = shapeText(features.shape);
  std::vector<std::size_t>& shape = features.shape;
  if (shape.size() > 3 && shape[0] == 1 && !(shape.size() == 4 && levels > 1 && shape[3] == levels))
    shape.erase(shape.begin());
  if (shape.size() == 4 && levels > 1 && shape[3] == levels) features = stackedLevels(features);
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

BevMap finishedMap(const Tensor& stored, const BevSettings& settings) {
  BevMap map{settings.grid(), inAxes(stored, settings.axes)};
  const std::vector<std::size_t>& shape = map.features.shape;
  // A square map can span the range. Any other keeps the size of its cells, around the grid's middle.
  const Vec3d size{static_cast<double>(shape[2]), static_cast<double>(shape[1]), 0};
  if (const std::vector<double>& extent = settings.extent; !extent.empty()) {
    const Vec3d span{extent[1] - extent[0], extent[3] - extent[2], 0};
    const auto fits = [&](double columns, double rows) {
      return std::abs(span.x / columns * rows - span.y) < span.x / columns;
    };
    if (!fits(size.x, size.y))
      throw Error(fmt::format(
          "its {} cells along x and {} along y are not square over the grid's {:.6g} by {:.6g} m{}", size.x,
          size.y, span.x, span.y,
          fits(size.y, size.x) ? std::string(". It looks transposed: change Axes, or give --axes ") +
                                     (settings.axes == MapAxes::YX ? "xy" : "yx")
                               : ""));
    if (size.x != map.grid.columns || size.y != map.grid.rows) map.grid.cell = span.x / size.x;
  } else if (shape[1] != shape[2]) {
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
