#pragma once

#include "core/cloud/input.hpp"
#include "core/cloud/survey.hpp"
#include "core/io/readers.hpp"
#include "core/normals/settings.hpp"

namespace voxelscope {

Input openInput(const std::vector<std::string>& names, const ReadOptions& options = {});

/// Surveys a cloud that is open already.
Input inputOf(CloudPtr cloud, double loadMs);

/// With this filter in place of its own. Throws what filterCloud() does.
Input withFilter(const Input& input, const PointFilter& filter);

/// Sizes from the spacing and the noise, and the automatic orientation.
NormalsSettings suggestSettings(const Input& input);

}  // namespace voxelscope
