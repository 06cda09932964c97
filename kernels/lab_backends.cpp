#include "kernels/lab_backends.hpp"

#include "core/base/text.hpp"
#include "core/lab/simulator/simulator.hpp"
#include "core/lab/worker.hpp"
#include "core/run/backend.hpp"
#include "kernels/gpu.hpp"

#ifdef VOXELSCOPE_WITH_CUDA
#include "kernels/lab/gpu_kernel.hpp"
#include "kernels/lab/lab_timing.hpp"
#endif

namespace voxelscope {
namespace {

/// A kernel that does not end would hold the GPU, and with it perhaps the display.
bool isWorthAGpu(const LabReport& report) {
  return std::ranges::none_of(report.findings(),
                              [](const Finding& finding) { return finding.kind <= Finding::Kind::Barrier; });
}

void timeIfRight(LabReport& report, const Task& task) {
  const KernelCheck* check = report.checkBy(kLabGpuBackend);
  const auto isFault = [](const Finding& finding) { return finding.kind != Finding::Kind::Slow; };
  if (check == nullptr || !check->findings.empty() || std::ranges::any_of(report.findings(), isFault)) return;
  if (!check->printed.empty()) return report.notes.push_back("A kernel that prints is not timed.");
  task.report("Timing on the GPU", 0);
  const std::string refusal = refusalOf([&] { askLabWorker(LabWork::TimeOnGpu, report, task); });
  if (!refusal.empty()) report.notes.push_back("It was not timed: " + refusal + ".");
}

}  // namespace

void enableLabWorkers(int argc, const char* const* argv) {
#ifdef VOXELSCOPE_WITH_CUDA
  serveLabWork(argc, argv, {gpu::gpuCompiler, gpu::timeLabSides});
#else
  serveLabWork(argc, argv, {});
#endif
}

std::vector<std::string> labBackendNames() {
  return {std::string(kSimulatorBackend), std::string(kLabGpuBackend)};
}

std::string whyLabLacks(std::string_view backend) {
  if (backend == kSimulatorBackend) return whyNoSimulator();
  if (backend != kLabGpuBackend) refuseBackendName(backend, labBackendNames());
#ifdef VOXELSCOPE_WITH_CUDA
  if (gpuInfo().usable()) return gpu::whyNoNvrtc();
#endif
  return gpuInfo().unavailable;
}

void answerLab(LabReport& report, const LabPlan& plan, const Task& task,
               const std::function<void()>& onAnswer) {
  std::vector<std::string> lacks;
  for (const std::string& backend : plan.backend ? std::vector{*plan.backend} : labBackendNames()) {
    const bool simulated = backend == kSimulatorBackend;
    if (!isWorthAGpu(report)) return;
    if (const std::string lack = whyLabLacks(backend); !lack.empty()) {
      lacks.push_back(joined({"the", backend, "backend is unavailable:", lack}, " "));
      if (simulated) report.notes.push_back("Races and bounds were not checked, since " + lacks.back() + ".");
      if (!simulated && gpuInfo().usable())
        report.notes.push_back("It was not timed, since " + lacks.back() + ".");
      continue;
    }
    task.report(simulated ? "Simulating" : "Checking on the GPU", 0);
    askLabWorker(simulated ? LabWork::Simulate : LabWork::CheckOnGpu, report, task);
    onAnswer();
  }
  if (report.checks.empty()) throw Error(joined(lacks, ". And "));
  if (plan.timed) timeIfRight(report, task);
  onAnswer();
}

}  // namespace voxelscope
