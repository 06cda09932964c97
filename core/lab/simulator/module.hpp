#pragma once

#include "core/base/loaded_library.hpp"
#include "core/lab/check.hpp"
#include "core/lab/simulator/code_map.hpp"

namespace voxelscope::simulator {

inline constexpr const char* kDynamicShared = "voxelscope_dynamic_shared";

/// $VOXELSCOPE_CXX, or else g++.
std::string compilerName();

/// A kernel that has been compiled as C++, and loaded into this process.
struct Module {
  LoadedLibrary library;
  CodeMap code;
};

/// Compiles in `folder`, which must be empty. A reference is not instrumented. Throws CompileFailure.
Module compileModule(const Exercise& exercise, const std::string& source, KernelRole role,
                     const std::string& folder);

}  // namespace voxelscope::simulator
