// libFuzzer's entry. $VOXELSCOPE_FUZZ names the target.

#include "core/base/error.hpp"
#include "tests/fuzz/targets.hpp"

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const char* const kName = std::getenv("VOXELSCOPE_FUZZ");
  static const auto& target = voxelscope::test::fuzzTargets().at(kName != nullptr ? kName : "");
  try {
    target({bytes, size});
  } catch (const voxelscope::Error&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
