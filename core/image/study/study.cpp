#include "core/image/study/schema.hpp"
#include "core/study/archive_file.hpp"

namespace voxelscope {

void saveImageStudy(const ImageStudy& study, const std::string& path, const Task& task) {
  archive::save(study, kImageWorkspace, path, task);
}

ImageStudy loadImageStudy(const std::string& path, const Task& task) {
  auto study = archive::load<ImageStudy>(kImageWorkspace, path, task);
  ImageReport& report = study.report;
  if (report.runs.size() > 1)
    report.difference = compareImages(*report.runs[0].result, *report.runs[1].result);
  return study;
}

}  // namespace voxelscope
