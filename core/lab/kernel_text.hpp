#pragma once

#include "core/base/error.hpp"
#include "core/lab/exercise.hpp"
#include "core/lab/finding.hpp"

// What the simulator's compiler and NVRTC are both given, and what is made of their answers.
namespace voxelscope {

inline constexpr std::size_t kLongestKernelSource = 200'000;
/// What a compiler is told that the kernel's file is called.
inline constexpr std::string_view kKernelFile = "kernel.cu";

/// With blanks in their place, so that all else keeps its line and column.
std::string withoutComments(std::string_view source);
bool usesName(std::string_view source, std::string_view name);

/// Where `__global__ void NAME(` names it, from 1. It is 0 if the source has no such kernel.
int lineOfKernel(std::string_view source, const std::string& name);
bool declaresDynamicShared(std::string_view source);

/// The headers that a kernel may include. They are empty: standard.cuh has what they would declare.
std::vector<std::string> allowedHeaders();

/// Goes after the kernel's source, and does not compile unless the kernel has the exercise's form.
std::string signatureCheck(const Exercise& exercise);
/// The reference as a kernel for one thread, under the exercise's name.
std::string referenceKernel(const Exercise& exercise);

class CompileFailure : public Error {
public:
  explicit CompileFailure(Findings findings)
      : Error("line " + std::to_string(findings.at(0).line) + ": " + findings.at(0).message),
        m_findings(std::move(findings)) {}
  CompileFailure(int line, std::string message)
      : CompileFailure({{Finding::Kind::Compile, line, std::move(message)}}) {}

  const Findings& findings() const { return m_findings; }

private:
  Findings m_findings;
};

/// The errors in what g++ or NVRTC printed. There is always at least one.
Findings compileErrors(std::string_view log, std::string_view source, const Exercise& exercise);

}  // namespace voxelscope
