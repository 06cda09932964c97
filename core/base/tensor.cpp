#include "core/base/tensor.hpp"

#include "core/base/memory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace voxelscope {

Tensor Tensor::ofShape(std::vector<std::size_t> shape) {
  const double count = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>());
  requireMemory(count * sizeof(float), "a tensor of shape " + shapeText(shape));
  return {std::move(shape), Buffer<float>(static_cast<std::size_t>(count))};
}

std::string shapeText(const std::vector<std::size_t>& shape) {
  return fmt::format("[{}]", fmt::join(shape, ", "));
}

Tensor channelsOf(const Tensor& tensor, std::size_t first, std::size_t count) {
  std::vector<std::size_t> shape = tensor.shape;
  const std::size_t all = std::exchange(shape.at(1), count);
  Tensor part = Tensor::ofShape(shape);
  const std::size_t plane = part.values.empty() ? 0 : tensor.values.size() / shape[0] / all;
  for (std::size_t item = 0; item < shape[0]; ++item)
    std::copy_n(tensor.values.data() + (item * all + first) * plane, count * plane,
                part.values.data() + item * count * plane);
  return part;
}

}  // namespace voxelscope
