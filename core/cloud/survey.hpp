#pragma once

#include "core/cloud/cloud.hpp"

#include <span>

namespace voxelscope {

/// Rough facts about a cloud, for choosing settings and placing a camera.
struct CloudSurvey {
  /// The box around all points but far outliers, as offsets from the cloud's origin.
  Box<double> bulk;
  /// Up to a thousand of the points in that box, to frame a picture by.
  std::vector<Vec3f> landmarks = {};
  /// Distance between neighbouring points on a surface; three quarters of the cloud is denser. 0 if unknown.
  double spacing = 0;
  /// The up axis that the cloud states, or else a guess.
  UpAxis up = UpAxis::PlusZ;
};

/// Works from a subset chosen by the points' values, so the answer does not depend on their order.
CloudSurvey surveyCloud(const Cloud& cloud);

/// About `share` of the distinct finite points, in an order that is random but repeatable.
std::vector<Vec3f> drawSubset(std::span<const Vec3f> points, double share);

/// The box around all but the outermost hundredth of the points on each side. There must be a point.
Box<double> findBulk(const std::vector<Vec3f>& points);

}  // namespace voxelscope
