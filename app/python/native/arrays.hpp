#pragma once

#include "app/python/native/bindings.hpp"
#include "core/base/tensor.hpp"

#include <span>

// Arrays cross as buffers, so that the module does not depend on NumPy's version.
namespace voxelscope::python {

/// Values that NumPy can view where they lie, with the last axis running fastest.
struct Block {
  std::shared_ptr<const void> owner;
  const void* values;
  std::vector<std::size_t> shape;
  std::string format;
  std::size_t itemBytes;

  template <class T>
  static Block of(std::shared_ptr<const void> owner, const T* values, std::vector<std::size_t> shape) {
    return {std::move(owner), values, std::move(shape), py::format_descriptor<T>::format(), sizeof(T)};
  }

  /// A new array, whose row i is `rowAt(i)`: a number, or a std::array of them.
  template <class T, class RowAt>
  static Block ofRows(std::size_t rows, const RowAt& rowAt) {
    using Row = decltype(rowAt(0));
    const auto values = std::make_shared<Buffer<Row>>(rows);
    for (std::size_t i = 0; i < rows; ++i) (*values)[i] = rowAt(i);
    std::vector<std::size_t> shape{rows};
    constexpr std::size_t kValueBytes = sizeof(T);
    if (!std::is_same_v<Row, T>) shape.push_back(sizeof(Row) / kValueBytes);
    return of(values, reinterpret_cast<const T*>(values->data()), shape);
  }
};

/// Of a buffer of float32 with the last axis running fastest.
Tensor tensorOf(const py::buffer_info& buffer);

}  // namespace voxelscope::python
