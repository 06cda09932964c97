#include "core/lab/check.hpp"

#include "core/lab/kernel_text.hpp"
#include "core/lab/values.hpp"

namespace voxelscope {
namespace {

std::vector<KernelValues> expectedValues(const Exercise& exercise, const CompileKernel& compile) {
  std::vector<KernelValues> all;
  const std::string refusal = refusalOf([&] {
    const auto reference = compile(referenceKernel(exercise), KernelRole::Reference);
    for (const ProblemSize& size : exercise.sizes) {
      Trial trial{Launch(), makeValues(exercise, size)};
      if (const Findings faults = reference->run(trial); !faults.empty()) throw Error(faults.front().message);
      for (std::size_t i = 0; i < trial.values.size(); ++i) {
        if (exercise.arguments[i].role != KernelArgument::Role::Output) trial.values[i] = {};
      }
      all.push_back(std::move(trial.values));
    }
  });
  if (!refusal.empty()) throw Error("the reference.cu of " + exercise.name + " failed: " + refusal);
  return all;
}

Findings runTrial(CompiledKernel& kernel, const Exercise& exercise, Trial& trial) {
  Findings findings = kernel.run(trial);
  if (!trial.complete) return findings;
  if (const std::optional<Finding> wrong = findWrongValues(exercise, trial)) findings.push_back(*wrong);
  return findings;
}

}  // namespace

Launch LabJob::launchAt(const ProblemSize& size) const {
  const LaunchPragma pragma = LaunchPragma::in(source);
  LaunchChoice choice;
  const std::string refusal = refusalOf([&] {
    choice = launch.over(pragma.choice());
    choice.validate();
  });
  if (!refusal.empty()) throw CompileFailure(pragma.line, refusal + ".");
  // Memory that the kernel cannot name would only keep other blocks off the multiprocessor.
  if (!declaresDynamicShared(source)) choice.sharedBytes = 0;
  return exercise->launchAt(size, choice);
}

void checkKernel(const LabJob& job, const CompileKernel& compile, CheckProgress& progress) {
  const Exercise& exercise = *job.exercise;
  std::vector<KernelValues> expected = expectedValues(exercise, compile);
  progress.startKernel();
  try {
    const auto kernel = compile(job.source, KernelRole::Checked);
    Findings missedGoals;
    bool right = true;
    for (std::size_t i = 0; i < exercise.sizes.size() && kernel->usable(); ++i) {
      const ProblemSize& size = exercise.sizes[i];
      Trial trial{job.launchAt(size), makeValues(exercise, size), std::move(expected[i])};
      Findings findings = runTrial(*kernel, exercise, trial);
      for (Finding& finding : findings) {
        finding.size = i;
        finding.message = "With " + size.text() + ": " + finding.message;
      }
      right = right && findings.empty();
      if (i == 0) missedGoals = findMissedGoals(exercise, trial);
      progress.add(findings, std::move(trial));
    }
    if (right) progress.add(missedGoals, std::nullopt);
  } catch (const CompileFailure& failure) {
    progress.add(failure.findings(), std::nullopt);
  }
}

}  // namespace voxelscope
