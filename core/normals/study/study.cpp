#include "core/normals/study/schema.hpp"
#include "core/study/archive_file.hpp"

namespace voxelscope {
namespace {

void complete(Study& study, const Task& task) {
  std::map<CloudPtr, Input> surveyed;
  std::map<ReportPtr, ReportPtr> completed;
  const auto completeOne = [&](ReportPtr& stored) {
    ReportPtr& whole = completed[stored];
    if (!whole) {
      NormalsReport report = *stored;
      Input& input = surveyed[report.input.cloud];
      if (!input.cloud) input = inputOf(report.input.cloud, 0);
      // It keeps its filter, since the next report will probably have the same.
      input = withFilter(input, report.input.filter);
      input.loadMs = report.input.loadMs;
      report.input = input;
      report.compare(task);
      whole = std::make_shared<const NormalsReport>(std::move(report));
    }
    stored = whole;
  };
  completeOne(study.report);
  std::ranges::for_each(study.history, completeOne);
  // In format 1 only the frame on show says how a sequence's files are read.
  const std::vector<CloudSource>& sources = study.report->input.cloud->sources;
  if (study.sequence && study.sequence->import == ImportChoices() && !sources.empty() && !sources[0].place)
    study.sequence->import = sources[0].import;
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
