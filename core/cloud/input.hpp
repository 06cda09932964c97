#pragma once

#include "core/cloud/point_filter.hpp"
#include "core/cloud/survey.hpp"

namespace voxelscope {

/// A cloud as opened, with what was learnt on the way.
struct Input {
  CloudPtr cloud;
  CloudSurvey survey;
  double loadMs = 0;
  /// What suits the noise, for normals. It is 0 if that is unknown.
  double radius = 0;
  PointFilter filter = {};
  /// The cloud before the filter. It is null if there is no filter.
  CloudPtr beforeFilter = {};

  const CloudPtr& unfiltered() const { return beforeFilter ? beforeFilter : cloud; }

  /// The symbol that follows a length.
  std::string_view unit() const { return cloud ? cloud->coordinates.unitSymbol() : "m"; }
};

}  // namespace voxelscope
