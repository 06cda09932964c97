#pragma once

#include "core/geometry/vec3.hpp"

#include <limits>

namespace voxelscope {

/// An axis-aligned box that includes both corners. It starts empty.
template <class T>
struct Box {
  static constexpr T kLargest = std::numeric_limits<T>::max();

  Vec3<T> min{kLargest, kLargest, kLargest};
  Vec3<T> max{-kLargest, -kLargest, -kLargest};

  VOXELSCOPE_SHARED bool empty() const { return max.x < min.x; }
  VOXELSCOPE_SHARED Vec3<T> size() const { return max - min; }
  VOXELSCOPE_SHARED Vec3<T> centre() const { return min / 2 + max / 2; }

  VOXELSCOPE_SHARED bool contains(Vec3<T> point) const {
    return min.x <= point.x && min.y <= point.y && min.z <= point.z && point.x <= max.x && point.y <= max.y &&
           point.z <= max.z;
  }
  friend bool operator==(const Box&, const Box&) = default;

  VOXELSCOPE_SHARED void add(Vec3<T> point) {
    min = lowest(min, point);
    max = highest(max, point);
  }

  VOXELSCOPE_SHARED void add(const Box& other) {
    min = lowest(min, other.min);
    max = highest(max, other.max);
  }
};

}  // namespace voxelscope
