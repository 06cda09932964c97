#include "core/image/evaluator.hpp"

#include "core/image/test_images.hpp"
#include "core/run/backend_list.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

void takeResult(ImageReport& report, const ImageRun& run) {
  report.runs.push_back(run);
  report.hostCeilings.push_back(0);
  if (report.runs.size() < 2) return;
  report.difference = compareImages(*report.runs[0].result, *run.result);
  if (report.difference->differingPixels == 0) report.runs[1].result = report.runs[0].result;
}

void takeTimings(ImageReport& report, ImageRun run, const Repetition& repetition, const Task& task) {
  const std::size_t side = report.runs.size() - 1;
  if (run.threads == 0) report.gpuCeilings = run.gpuCeilings;
  if (run.threads > 0) report.hostCeilings[side] = hostCeiling(run.threads, repetition.redraws, task);
  run.result = report.runs[side].result;
  report.runs[side] = std::move(run);
  report.runs[side].timings.bandwidths = report.bandwidths(side);
}

}  // namespace

ImageInput openImageInput(const std::string& name) {
  const Stopwatch loading;
  auto image = std::make_shared<const Image>(openImage(name));
  return {name, std::move(image), loading.ms()};
}

ImageReport blankImageReport(Machine machine, const ImageInput& input, const ImageRequest& request) {
  ImageReport report{std::move(machine), input.name, {input.image, request.settings}, input.loadMs};
  report.request = request;
  return report;
}

void answer(ImageReport& report, const std::vector<ImageBackend>& backends, const ImageEvaluation& how,
            const Task& task) {
  const auto attempt = [&](const std::string& name, const std::function<void(const ImageBackend&)>& work) {
    const std::string failure = refusalOf([&] { work(requireBackend(backends, name)); });
    if (!failure.empty()) report.refusals.push_back(name + " did not run: " + failure);
    how.onAnswer();
  };
  const auto onResult = [&](const ImageRun& run) {
    takeResult(report, run);
    how.onAnswer();
  };
  for (const std::string& name : report.request.sides) {
    if (name.empty()) continue;
    attempt(name, [&](const ImageBackend& backend) {
      takeTimings(report, runImageBackend(backend, report.job, how.threads, how.repetition, task, onResult),
                  how.repetition, task);
    });
    if (report.runs.empty()) return;
  }
  for (const ImageBackend& other : backends) {
    if (!how.everyBackend || !other.unavailable.empty() ||
        std::ranges::count(report.request.sides, other.name) > 0)
      continue;
    attempt(other.name, [&](const ImageBackend& backend) {
      report.others.push_back(runImageBackend(backend, report.job, how.threads, how.repetition, task));
      report.others.back().result = nullptr;
    });
  }
}

}  // namespace voxelscope
