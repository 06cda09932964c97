#include "core/report/report.hpp"

#include "core/io/open_cloud.hpp"

namespace voxelscope {

Input openInput(const std::vector<std::string>& names, const ReadOptions& options) {
  const Stopwatch watch;
  CloudPtr cloud = openCloud(names, options);
  const double loadMs = watch.ms();
  const CloudSurvey survey = surveyCloud(*cloud);
  return {std::move(cloud), survey, loadMs};
}

std::vector<std::string> NormalsReport::warnings() const {
  std::vector<std::string> all = input.cloud->warnings;
  if (!runs.empty()) {
    for (std::string& warning : resultWarnings(*runs.front().result)) all.push_back(std::move(warning));
  }
  for (const Refusal& refusal : refusals) all.push_back(refusal.sentence());
  return all;
}

}  // namespace voxelscope
