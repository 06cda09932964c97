#pragma once

#include "tests/support/files.hpp"

// Files that other programs write, through the scripts in tests/writers.
namespace voxelscope::test {

/// Why no Python here has this module; empty if one has.
std::string whyNoModule(const std::string& module);

/// Returns what the script prints. All three throw if it fails.
std::string runWriter(const std::string& module, const std::string& script,
                      std::vector<std::string> arguments);
/// Returns the recording's path.
std::string writeRecording(const Scratch& scratch, const std::string& scene, const std::string& container);
void writeFilesWith(const std::string& module, const Scratch& scratch);

}  // namespace voxelscope::test

#define REQUIRE_MODULE(name)                                                             \
  if (const std::string reason = ::voxelscope::test::whyNoModule(name); !reason.empty()) \
  GTEST_SKIP() << reason
