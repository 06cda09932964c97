// Nothing that a released format holds is dropped or changed on its way through this version.

#include "core/bev/study/study.hpp"
#include "core/image/study/study.hpp"
#include "core/normals/study/study.hpp"
#include "core/sparse/study/study.hpp"
#include "core/study/container.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using nlohmann::json;

void saveAgain(const std::string& from, const std::string& to) {
  const std::string workspace = workspaceOfStudy(from);
  if (workspace == kBevWorkspace) return saveBevStudy(loadBevStudy(from), to);
  if (workspace == kSparseWorkspace) return saveSparseStudy(loadSparseStudy(from), to);
  if (workspace == kImageWorkspace) return saveImageStudy(loadImageStudy(from), to);
  saveStudy(loadStudy(from), to);
}

/// With each picture's pixels in place of its PNG, which an encoder may pack in more than one way.
std::string decodedArrays(const Container& study, const json& leaves) {
  std::string bytes(study.arrays);
  for (const auto& item : leaves.items()) {
    if (!item.key().ends_with("/png/offset")) continue;
    const std::size_t offset = item.value();
    const std::size_t count = leaves.at(item.key().substr(0, item.key().rfind('/')) + "/count");
    const Image image = decodePng(study.arrays.substr(offset, count));
    bytes.replace(offset, count, count, '\0').append(image.pixels.begin(), image.pixels.end());
  }
  return bytes;
}

class ReleasedStudy : public testing::TestWithParam<const char*> {};

TEST_P(ReleasedStudy, KeepsEveryValueWhenOpenedAndSavedAgain) {
  const Scratch scratch;
  const std::string path = fixturePath(std::string(GetParam()) + ".vxs");
  saveAgain(path, scratch.path("again.vxs"));
  const std::array files{readFile(path), readFile(scratch.path("again.vxs"))};
  const Container before = readContainer(files[0], {});
  const Container after = readContainer(files[1], {});

  const json was = json::from_cbor(before.index).flatten();
  const json is = json::from_cbor(after.index).flatten();
  ASSERT_GT(was.size(), 50);
  for (const auto& item : was.items()) {
    // These have moved, which the next test checks.
    if (item.key().starts_with("/sequence/frames/") && item.key().ends_with("/voxels")) continue;
    ASSERT_TRUE(is.contains(item.key())) << item.key();
    // As text, in which NaN equals itself.
    EXPECT_EQ(is.at(item.key()).dump(), item.value().dump()) << item.key();
  }
  EXPECT_TRUE(decodedArrays(before, was) == decodedArrays(after, is));
}

TEST(Promises, AReleasedSequenceKeepsItsVoxelsAndHowItsFilesAreRead) {
  const Scratch scratch;
  const std::string bytes = readFile(fixturePath("study-1.vxs"));
  const Container whole = readContainer(bytes, {});
  json index = json::from_cbor(whole.index);
  index["sequence"]["frames"][1]["voxels"] = 77;
  index["report"]["value"]["cloud"]["value"]["sources"][0]["import"] = {
      {"columns", json::array()}, {"separator", 0}, {"decimal", 0}, {"skip", 3}, {"type", ""},
      {"from_degrees", false}};
  std::string encoded;
  json::to_cbor(index, encoded);
  writeContainer(scratch.path("a.vxs"), encoded, {whole.arrays}, {});
  saveAgain(scratch.path("a.vxs"), scratch.path("again.vxs"));
  const Sequence sequence = loadStudy(scratch.path("again.vxs")).sequence.value_or(Sequence());
  EXPECT_EQ(sequence.series.at(0).figure.key, "voxels");
  EXPECT_THAT(sequence.series[0].values, testing::ElementsAre(testing::IsNan(), 77));
  EXPECT_EQ(sequence.import.skip, 3);
}

INSTANTIATE_TEST_SUITE_P(Promises, ReleasedStudy,
                         testing::Values("study-1", "bev-study-1", "sparse-study-1", "image-study-1",
                                         "study-2"));

}  // namespace
}  // namespace voxelscope::test
