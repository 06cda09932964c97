#include "app/python/native/arrays.hpp"

#include <algorithm>

namespace voxelscope::python {

Tensor tensorOf(const py::buffer_info& buffer) {
  Tensor tensor = Tensor::ofShape({buffer.shape.begin(), buffer.shape.end()});
  std::copy_n(static_cast<const float*>(buffer.ptr), tensor.values.size(), tensor.values.begin());
  return tensor;
}

void bindArrays(py::module_& module) {
  py::class_<Block>(module, "Block", py::buffer_protocol()).def_buffer([](const Block& block) {
    const std::vector<py::ssize_t> shape(block.shape.begin(), block.shape.end());
    const auto itemBytes = static_cast<py::ssize_t>(block.itemBytes);
    // Python is the only owner left, so it may write.
    return py::buffer_info(const_cast<void*>(block.values), itemBytes, block.format, std::ssize(shape), shape,
                           py::detail::c_strides(shape, itemBytes));
  });
}

}  // namespace voxelscope::python
