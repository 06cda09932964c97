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

Tensor entriesOf(const Tensor& tensor, std::size_t axis, const std::vector<std::size_t>& entries) {
  std::vector<std::size_t> shape = tensor.shape;
  const std::size_t all = std::exchange(shape.at(axis), entries.size());
  const auto own = shape.begin() + static_cast<std::ptrdiff_t>(axis);
  const std::size_t outer = std::accumulate(shape.begin(), own, std::size_t{1}, std::multiplies<>());
  const std::size_t inner = std::accumulate(own + 1, shape.end(), std::size_t{1}, std::multiplies<>());
  Tensor part = Tensor::ofShape(shape);
  float* to = part.values.data();
  for (std::size_t item = 0; item < outer; ++item) {
    for (const std::size_t entry : entries)
      to = std::copy_n(tensor.values.data() + (item * all + entry) * inner, inner, to);
  }
  return part;
}

Tensor channelsOf(const Tensor& tensor, std::size_t first, std::size_t count) {
  std::vector<std::size_t> channels(count);
  std::iota(channels.begin(), channels.end(), first);
  return entriesOf(tensor, 1, channels);
}

}  // namespace voxelscope
