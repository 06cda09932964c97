#pragma once

#include "core/base/buffer.hpp"

#include <memory>
#include <string>

namespace voxelscope {

/// float32 values, with the last axis running fastest.
struct Tensor {
  std::vector<std::size_t> shape;
  Buffer<float> values;

  /// The values are left unwritten. Throws Error if they cannot fit in memory.
  static Tensor ofShape(std::vector<std::size_t> shape);
};

using TensorPtr = std::shared_ptr<const Tensor>;

/// The listed entries of one axis, in that order.
Tensor entriesOf(const Tensor& tensor, std::size_t axis, const std::vector<std::size_t>& entries);

/// `count` entries of its second axis, from `first`.
Tensor channelsOf(const Tensor& tensor, std::size_t first, std::size_t count);

/// Formats a shape as "[6, 64, 16, 44]".
std::string shapeText(const std::vector<std::size_t>& shape);

}  // namespace voxelscope
