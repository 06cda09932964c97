// The fuzzers' seeds, and each input on which one of them found a fault.

#include "core/base/error.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/files.hpp"

namespace voxelscope::test {
namespace {

TEST(FuzzInputs, EndInAResultOrARefusal) {
  for (const auto& [name, target] : fuzzTargets()) {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(fixturePath("../fuzz/inputs/" + name))) {
      SCOPED_TRACE(entry.path());
      try {
        target(readFile(entry.path()));
      } catch (const Error& refusal) {
        EXPECT_TRUE(entry.path().filename().string().starts_with("found-"))
            << "a seed should be valid: " << refusal.what();
      }
      ++count;
    }
    EXPECT_GT(count, 0) << name;
  }
}

}  // namespace
}  // namespace voxelscope::test
