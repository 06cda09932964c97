#include "core/normals/study/schema.hpp"
#include "core/study/archive_file.hpp"

namespace voxelscope {
namespace {

void complete(Study& study, const Task& task) {
  std::map<CloudPtr, CloudSurvey> surveys;
  std::map<ReportPtr, ReportPtr> completed;
  const auto completeOne = [&](ReportPtr& stored) {
    ReportPtr& whole = completed[stored];
    if (!whole) {
      NormalsReport report = *stored;
      const auto [entry, isNew] = surveys.try_emplace(report.input.cloud);
      if (isNew) entry->second = surveyCloud(*report.input.cloud);
      report.input.survey = entry->second;
      report.compare(task);
      whole = std::make_shared<const NormalsReport>(std::move(report));
    }
    stored = whole;
  };
  completeOne(study.report);
  std::ranges::for_each(study.history, completeOne);
}

}  // namespace

void saveStudy(const Study& study, const std::string& path, const Task& task) {
  archive::save(study, kNormalsWorkspace, path, task);
}

Study loadStudy(const std::string& path, const Task& task) {
  auto study = archive::load<Study>(kNormalsWorkspace, path, task);
  complete(study, task);
  return study;
}

}  // namespace voxelscope
