#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/mapped_file.hpp"
#include "core/study/archive.hpp"
#include "core/study/container.hpp"
#include "core/study/schema.hpp"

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

// CBOR, since unlike JSON it keeps NaNs, and file names that are not UTF-8.
Study readStudy(std::string_view bytes, const Task& task) {
  const Container container = readContainer(bytes, task);
  Study study;
  try {
    archive::Reader(container.arrays).read(archive::Node::from_cbor(container.index), study);
  } catch (const archive::Node::exception& failure) {
    throw Error(std::string("the study is damaged: ") + failure.what());
  }
  complete(study, task);
  return study;
}

}  // namespace

bool isStudyName(const std::string& path) {
  return lowerCase(path).ends_with(kStudyExtension);
}

void checkStudyPath(const std::string& path) {
  if (!isStudyName(path)) throw UsageError(path + ": a study is saved as " + std::string(kStudyExtension));
  const AtomicFile trial(path);
}

void saveStudy(const Study& study, const std::string& path, const Task& task) {
  checkStudyPath(path);
  archive::Writer writer;
  std::string index;
  archive::Node::to_cbor(writer.write(study), index);
  writeContainer(path, index, writer.arrays(), task);
}

Study loadStudy(const std::string& path, const Task& task) {
  Study study;
  const std::string failure = refusalOf([&] { study = readStudy(MappedFile(path).bytes(), task); });
  if (!failure.empty()) throw Error(path + ": " + failure);
  return study;
}

}  // namespace voxelscope
