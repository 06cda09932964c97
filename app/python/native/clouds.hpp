#pragma once

#include "app/python/native/arrays.hpp"
#include "core/cloud/cloud.hpp"

namespace voxelscope::python {

/// pybind11 cannot hold a pointer to const.
struct HeldCloud {
  CloudPtr cloud;
};

/// Where `offsetAt(i)` lies: float32 if the origin is zero, and otherwise float64.
template <class OffsetAt>
Block positions(Vec3d origin, std::size_t count, const OffsetAt& offsetAt) {
  if (origin == Vec3d{}) return Block::ofRows<float>(count, offsetAt);
  return Block::ofRows<double>(count,
                               [&](std::size_t i) { return origin + offsetAt(i).template as<double>(); });
}

}  // namespace voxelscope::python
