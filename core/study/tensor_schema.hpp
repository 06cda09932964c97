#pragma once

#include "core/io/tensor_files.hpp"
#include "core/study/common_schema.hpp"

// Tensors, and the files that they came from. See common_schema.hpp.
namespace voxelscope {

template <class Io>
void describe(Io& io, Tensor& tensor) {
  io("shape", tensor.shape);
  io("values", tensor.values);
  if constexpr (Io::kReads) {
    double count = 1;
    for (const std::size_t extent : tensor.shape) count *= static_cast<double>(extent);
    io.require(count == static_cast<double>(tensor.values.size()), "a tensor's shape");
  }
}

template <class Io>
void describe(Io& io, TensorFiles::Entry& entry) {
  io("path", entry.path);
  io("recipe", entry.recipe);
  io("stamp", entry.stamp);
  io("tensor", entry.tensor);
  io("warnings", entry.warnings);
}

}  // namespace voxelscope
