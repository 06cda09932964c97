// The fuzzers' seeds, and each input on which one of them found a fault.

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/study/container.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>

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

// A fuzzer that flips bytes seldom gets past the index's encoding to its values.
TEST(FuzzInputs, AStudyWithOneWildValueOpensOrIsRefused) {
  using nlohmann::json;
  const json wild{0, -1, std::numeric_limits<int>::max(), 1e30, -1e300, NAN, nullptr, json::array()};
  const Scratch scratch;
  Random random(1);
  int refused = 0;
  for (const auto& entry : std::filesystem::directory_iterator(fixturePath(""))) {
    const std::string bytes = readFile(entry.path());
    const Container whole = readContainer(bytes, {});
    const json index = json::from_cbor(whole.index);
    const json leaves = index.flatten();
    for (int trial = 0; trial < 100; ++trial) {
      const auto leaf = std::next(leaves.begin(), random.below(leaves.size()));
      json changed = index;
      changed[json::json_pointer(leaf.key())] = wild[random.below(wild.size())];
      std::string encoded;
      json::to_cbor(changed, encoded);
      writeContainer(scratch.path("a.vxs"), encoded, {whole.arrays}, {});
      try {
        fuzzTargets().at("study")(readFile(scratch.path("a.vxs")));
      } catch (const Error& refusal) {
        EXPECT_THAT(refusal.what(), testing::StartsWith("/proc/self/fd/")) << "it should name the file";
        ++refused;
      }
    }
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(100), testing::Lt(350)));
}

}  // namespace
}  // namespace voxelscope::test
