#include "core/image/study/schema.hpp"
#include "core/study/archive_file.hpp"

namespace voxelscope {

namespace {

constexpr std::string_view kDidNotRun = " did not run: ";

}  // namespace

StoredImageSides storedSides(const ImageReport& report) {
  StoredImageSides stored;
  stored.firstSide = report.run(0) == nullptr && report.run(1) != nullptr ? 1 : 0;
  for (std::size_t i = 0; i < report.sides.size(); ++i) {
    const auto& [side, run, refusal] = report.sides[i];
    if (!refusal.empty()) stored.refusals.push_back(side.name + std::string(kDidNotRun) + refusal);
    if (!run) continue;
    (i < 2 ? stored.runs : stored.others).push_back(*run);
    if (i >= 2) continue;
    const bool hasHostCeiling = run->threads > 0 && run->timings && !run->timings->bandwidths.empty();
    stored.hostCeilings.push_back(hasHostCeiling ? run->timings->bandwidths[0].ceiling : 0);
    if (run->threads == 0) stored.gpuCeilings = run->gpuCeilings;
  }
  return stored;
}

void restoreSides(const StoredImageSides& stored, ImageReport& report) {
  for (const std::string& name : report.request.sides) report.add({Side::Kind::Backend, name});
  for (std::size_t i = 0; i < stored.runs.size(); ++i) {
    ImageOutcome& outcome = report.sides[stored.firstSide + i];
    outcome.side.name = stored.runs[i].backend;
    outcome.run = stored.runs[i];
  }
  for (const ImageRun& run : stored.others) report.add({Side::Kind::Backend, run.backend}).run = run;
  for (const std::string& sentence : stored.refusals) {
    const std::size_t end = sentence.find(kDidNotRun);
    archive::Reader::require(end != std::string::npos, "a refusal");
    const std::string name = sentence.substr(0, end);
    const auto side = std::ranges::find_if(report.sides, [&](const ImageOutcome& outcome) {
      return outcome.side.name == name && outcome.refusal.empty() && !(outcome.run && outcome.run->timings);
    });
    ImageOutcome& refused = side != report.sides.end() ? *side : report.add({Side::Kind::Backend, name});
    refused.refusal = sentence.substr(end + kDidNotRun.size());
  }
}

void saveImageStudy(const ImageStudy& study, const std::string& path, const Task& task) {
  archive::save(study, kImageWorkspace, path, task);
}

ImageStudy loadImageStudy(const std::string& path, const Task& task) {
  auto study = archive::load<ImageStudy>(kImageWorkspace, path, task);
  study.report.compare();
  completeHistory(study.history, std::mem_fn(&ImageReport::compare));
  return study;
}

}  // namespace voxelscope
