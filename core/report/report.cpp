#include "core/report/report.hpp"

#include "core/io/open_cloud.hpp"

namespace voxelscope {
namespace {

template <class Entry>
const Entry* entryFor(const std::vector<Entry>& entries, const std::string& backend) {
  for (const Entry& entry : entries) {
    if (entry.backend == backend) return &entry;
  }
  return nullptr;
}

}  // namespace

Input openInput(const std::vector<std::string>& names, const ReadOptions& options) {
  const Stopwatch watch;
  CloudPtr cloud = openCloud(names, options);
  const double loadMs = watch.ms();
  const CloudSurvey survey = surveyCloud(*cloud);
  return {std::move(cloud), survey, loadMs};
}

const NormalsRun* NormalsReport::runOf(const std::string& backend) const {
  return entryFor(runs, backend);
}

const Refusal* NormalsReport::refusalOf(const std::string& backend) const {
  return entryFor(refusals, backend);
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
