#include "core/normals/open_input.hpp"

#include "core/base/text.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/suggested_radius.hpp"
#include "core/timing/lap.hpp"

#include <algorithm>

namespace voxelscope {

Input openInput(const std::vector<std::string>& names, const ReadOptions& options) {
  const Stopwatch watch;
  CloudPtr cloud = openCloud(names, options);
  return inputOf(std::move(cloud), watch.ms());
}

Input inputOf(CloudPtr cloud, double loadMs) {
  const CloudSurvey survey = surveyCloud(*cloud);
  const double radius = radiusForNoise(*cloud, survey);
  return {std::move(cloud), survey, loadMs, radius};
}

Input withFilter(const Input& input, const PointFilter& filter) {
  if (filter == input.filter) return input;
  const CloudPtr& whole = input.unfiltered();
  Input filtered = inputOf(filter.empty() ? whole : filterCloud(*whole, filter), input.loadMs);
  filtered.filter = filter;
  if (!filter.empty()) filtered.beforeFilter = whole;
  return filtered;
}

NormalsSettings suggestSettings(const Input& input) {
  // The best voxels hold a point or two each, which makes the result of a larger cloud a burden.
  constexpr std::size_t kMostPointsAtFullDetail = 4'000'000;
  NormalsSettings settings = suggestSettings(input.survey.spacing);
  const double voxel = parseNumber(formatNumber(input.radius / kRadiusInVoxels, 2)).value_or(0);
  if (voxel > (input.cloud && input.cloud->finitePoints > kMostPointsAtFullDetail ? settings.voxel : 0))
    settings = settingsForVoxel(std::clamp(voxel, kVoxelParameter.min, kVoxelParameter.max));
  settings.orientation = Orientation::automatic();
  return settings;
}

}  // namespace voxelscope
