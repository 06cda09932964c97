#pragma once

#include "core/lab/exercise.hpp"
#include "core/lab/trial.hpp"

#include <chrono>
#include <functional>

namespace voxelscope {

inline constexpr double kUsualLabSeconds = 10;

struct LabJob {
  ExercisePtr exercise;
  std::string source;
  /// It overrides the source's own `#pragma lab`.
  LaunchChoice launch = {};
  /// For each backend: compiling, and all sizes together.
  double seconds = kUsualLabSeconds;

  /// What the job, the source and the exercise ask for together. Throws CompileFailure for a wrong pragma.
  Launch launchAt(const ProblemSize& size) const;
};

class CompiledKernel {
public:
  virtual ~CompiledKernel() = default;

  /// Launches it on the trial's values, and leaves the outputs there. Returns what went wrong on the way.
  virtual Findings run(Trial& trial) = 0;
  /// Whether it can be run again after the last run.
  virtual bool usable() const = 0;
};

enum class KernelRole { Checked, Reference };

/// Throws CompileFailure.
using CompileKernel =
    std::function<std::unique_ptr<CompiledKernel>(const std::string& source, KernelRole role)>;

/// Hears of a check as it goes, since a kernel may end the process that runs it.
class CheckProgress {
public:
  virtual ~CheckProgress() = default;

  /// The reference has run, and from here on any failure is the checked kernel's.
  virtual void startKernel() = 0;
  virtual void add(const Findings& findings, std::optional<Trial> trial) = 0;
  /// For a fault that the process cannot outlive.
  [[noreturn]] virtual void endWith(Finding finding) = 0;
  virtual std::chrono::steady_clock::time_point deadline() const = 0;
};

/// Runs the job's kernel at each of the exercise's sizes, against the reference. Throws Error if the
/// reference fails.
void checkKernel(const LabJob& job, const CompileKernel& compile, CheckProgress& progress);

}  // namespace voxelscope
