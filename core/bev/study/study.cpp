#include "core/bev/study/schema.hpp"
#include "core/study/archive_file.hpp"

namespace voxelscope {

void saveBevStudy(const BevStudy& study, const std::string& path, const Task& task) {
  archive::save(study, kBevWorkspace, path, task);
}

BevStudy loadBevStudy(const std::string& path, const Task& task) {
  auto study = archive::load<BevStudy>(kBevWorkspace, path, task);
  const auto complete = [](BevReport& report) {
    report.fuse();
    report.compare();
  };
  complete(study.report);
  completeHistory(study.history, complete);
  return study;
}

}  // namespace voxelscope
