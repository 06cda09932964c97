#include "core/base/tensor.hpp"

#include "core/base/memory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace voxelscope {

Tensor Tensor::ofShape(std::vector<std::size_t> shape) {
  const double count = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>());
  requireMemory(count * sizeof(float), "a tensor of shape " + shapeText(shape));
  return {std::move(shape), Buffer<float>(static_cast<std::size_t>(count))};
}

std::string shapeText(const std::vector<std::size_t>& shape) {
  return fmt::format("[{}]", fmt::join(shape, ", "));
}

}  // namespace voxelscope
