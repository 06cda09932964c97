#include "core/sparse/collapse.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

/// In cells. It keeps a site that ends on a border out of the next cell.
constexpr double kSlack = 1e-6;

BevGrid gridUnder(const SparseTensor& tensor, const Placement& placement, double mostValues) {
  const Vec3d pitch = placement.pitch;
  const Vec3i shape = tensor.space.shape;
  const Vec3d corner = placement.first - pitch / 2;
  const Vec3d size{shape.x * pitch.x, shape.y * pitch.y, shape.z * pitch.z};
  const double finest = std::min(pitch.x, pitch.y);
  const double least =
      std::max(std::sqrt(size.x * size.y * static_cast<double>(tensor.channels()) / mostValues),
               std::max(size.x, size.y) / kMostCellsAcross);
  const double cell = finest * std::max(1.0, std::ceil(least / finest - kSlack));
  const auto across = [cell](double extent) {
    return std::max(1, static_cast<int>(std::ceil(extent / cell - kSlack)));
  };
  return {corner.x, corner.y, cell, across(size.x), across(size.y), corner.z, corner.z + size.z};
}

}  // namespace

Tensor heightMaximum(const SparseTensor& tensor) {
  const auto extent = tensor.space.shape.as<std::size_t>();
  const std::size_t frames = tensor.space.batches;
  const std::size_t plane = extent.y * extent.x;
  Tensor top = Tensor::ofShape({frames, tensor.channels(), extent.y, extent.x});
  std::ranges::fill(top.values, 0);
  std::vector<bool> reached(frames * plane);
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    const Site site = (*tensor.sites)[i];
    const std::size_t cell = site.y * extent.x + site.x;
    for (std::size_t channel = 0; channel < tensor.channels(); ++channel) {
      float& value = top.values[(site.batch * tensor.channels() + channel) * plane + cell];
      value = reached[site.batch * plane + cell] ? std::fmax(value, tensor.row(i)[channel])
                                                 : tensor.row(i)[channel];
    }
    reached[site.batch * plane + cell] = true;
  }
  if (frames == 1) top.shape.erase(top.shape.begin());
  return top;
}

BevMap collapseHeight(const SparseTensor& tensor, const Placement& placement, std::int32_t batch,
                      double mostValues) {
  const BevGrid grid = gridUnder(tensor, placement, mostValues);
  BevMap map{grid,
             Tensor::ofShape({tensor.channels(), static_cast<std::size_t>(grid.rows),
                              static_cast<std::size_t>(grid.columns)}),
             Buffer<std::uint32_t>(grid.cells(), 0U)};
  std::ranges::fill(map.features.values, 0);
  const auto covered = [&](std::int32_t index, double pitch, int cells) {
    const int first = std::min(cells - 1, static_cast<int>(index * pitch / grid.cell + kSlack));
    return std::pair(first, std::clamp(static_cast<int>(std::ceil((index + 1) * pitch / grid.cell - kSlack)),
                                       first + 1, cells));
  };
  const auto add = [&](std::size_t cell, std::span<const float> values) {
    const bool first = map.counts[cell]++ == 0;
    for (std::size_t channel = 0; channel < values.size(); ++channel) {
      float& top = map.features.values[channel * grid.cells() + cell];
      top = first ? values[channel] : std::fmax(top, values[channel]);
    }
  };
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    const Site site = (*tensor.sites)[i];
    if (site.batch != batch) continue;
    const auto [left, right] = covered(site.x, placement.pitch.x, grid.columns);
    const auto [bottom, top] = covered(site.y, placement.pitch.y, grid.rows);
    for (int y = bottom; y < top; ++y) {
      for (int x = left; x < right; ++x) add(y * grid.columns + x, tensor.row(i));
    }
  }
  return map;
}

}  // namespace voxelscope
