#pragma once

#include "core/cloud/survey.hpp"

namespace voxelscope {

/// A cloud as opened, with what was learnt on the way.
struct Input {
  CloudPtr cloud;
  CloudSurvey survey;
  double loadMs = 0;

  /// The symbol that follows a length.
  std::string_view unit() const { return cloud ? cloud->coordinates.unitSymbol() : "m"; }
};

}  // namespace voxelscope
