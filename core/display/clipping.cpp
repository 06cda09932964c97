#include "core/display/clipping.hpp"

namespace voxelscope {

Box<float> clippingLimits(const Input& input) {
  if (!input.cloud || input.cloud->bounds.empty()) return {{-1, -1, -1}, {1, 1, 1}};
  const Cloud& cloud = *input.cloud;
  const Box<double>& bulk = input.survey.bulk;
  const Vec3d reach = Vec3d{1, 1, 1} * std::max(length(bulk.size()), 1e-3);
  return {(highest(cloud.bounds.min - cloud.origin, bulk.min - reach) - reach * 0.002).as<float>(),
          (lowest(cloud.bounds.max - cloud.origin, bulk.max + reach) + reach * 0.002).as<float>()};
}

Box<float> withoutTop(const Input& input, UpAxis up) {
  Box<float> box = clippingLimits(input);
  const Box<double>& bulk = input.survey.bulk;
  const int axis = static_cast<int>(up) / 2;
  if (!input.cloud || !(bulk.size()[axis] > 0)) return box;
  if (directionOf(up)[axis] > 0) {
    box.max[axis] = static_cast<float>(bulk.max[axis] - bulk.size()[axis] / 3);
  } else {
    box.min[axis] = static_cast<float>(bulk.min[axis] + bulk.size()[axis] / 3);
  }
  return box;
}

}  // namespace voxelscope
