#pragma once

#include "core/lab/course.hpp"
#include "kernels/lab_backends.hpp"

#include <gmock/gmock.h>

namespace voxelscope::test {

/// Runs a kernel as the programs do, with no timing.
inline LabReport checked(const ExercisePtr& exercise, const std::string& source,
                         std::string_view backend = kSimulatorBackend, const LaunchChoice& launch = {},
                         double seconds = 120) {
  LabReport report{{}, {exercise, source, launch, seconds}};
  answerLab(report, {std::string(backend), false});
  return report;
}

/// Each as "race 12: message".
inline std::vector<std::string> findingsOf(const LabReport& report) {
  std::vector<std::string> texts;
  for (const Finding& finding : report.findings())
    texts.push_back(std::string(finding.kindName()) + " " + std::to_string(finding.line) + ": " +
                    finding.message);
  return texts;
}

/// An exercise with one size, for the kernel `k(const int* in, int* out, int n)`.
inline ExercisePtr plainExercise(const std::string& reference, int count = 64,
                                 const std::string& block = "64") {
  const std::string yaml =
      "kernel: k\narguments:\n  - {input: in, type: int, shape: n, range: [1, 1000]}\n"
      "  - {output: out, type: int, shape: n, fill: zeros}\n  - {number: n, type: int}\n"
      "block: " +
      block + "\ncovers: n\nsizes: [{n: " + std::to_string(count) + "}]\n";
  return std::make_shared<const Exercise>(parseExercise(
      "plain",
      {{"exercise.yaml", yaml},
       {"task.md", ""},
       {"starter.cu", ""},
       {"solution.cu", ""},
       {"reference.cu", "void reference(const int* in, int* out, int n) { for (int i = 0; i < n; ++i) { " +
                            reference + "; } }"}}));
}

/// The body's first line is line 3.
inline std::string plainKernel(const std::string& body, const std::string& before = "") {
  return before +
         " __global__ void k(const int* in, int* out, int n) {\n"
         "const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t; const unsigned all = ~0u;\n" +
         body + "\n}\n";
}

#define REQUIRE_LAB_BACKEND(backend)                                \
  if (const std::string lack = whyLabLacks(backend); !lack.empty()) \
  GTEST_SKIP() << (backend) << " was skipped: " << lack

}  // namespace voxelscope::test
