// Every row of the tables of formats must reach every place that lists formats.

#include "core/io/format_table.hpp"

#include "core/base/text.hpp"
#include "core/io/folder.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/writer.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void forEachExtension(const std::function<void(const CloudFormat&, const std::string&)>& check) {
  for (const CloudFormat& format : cloudFormats()) {
    for (const std::string& extension : format.extensions) {
      SCOPED_TRACE(extension);
      check(format, extension);
    }
  }
}

/// The words of a message. A search for ".xyz" in its text would be satisfied by ".xyzn".
std::vector<std::string> wordsOf(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == '(' || c == ')'; }, ' ');
  const std::vector<std::string_view> words = split(text, ' ');
  return {words.begin(), words.end()};
}

std::string helpOf(const std::string& command, const std::string& flag) {
  const std::string help = runProgram({builtProgram("voxelscope-cli"), command, "--help"}).out;
  const std::size_t start = help.find(flag + " FILE");
  return help.substr(start, help.find("\n  -", start) - start);
}

TEST(CloudFormats, AreChosenByExtensionInAnyCaseAndFirstBySignature) {
  forEachExtension([](const CloudFormat& format, std::string extension) {
    EXPECT_EQ(&formatOf("a" + extension, "1 2 3"), &format);
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::toupper(c); });
    EXPECT_EQ(&formatOf("a" + extension, "1 2 3"), &format);
    for (const std::string& signature : format.signatures) EXPECT_EQ(&formatOf("a.txt", signature), &format);
    EXPECT_TRUE(format.preview || !ImportPreview::hasColumns(format.layout));
  });
}

TEST(CloudFormats, AreListedInFoldersAndNamedInMessages) {
  const Scratch empty;
  const std::string noClouds = messageOf([&] { listSequence(empty.path("")); });
  const std::string unknown = messageOf([] { formatOf("a.docx", "words"); });
  forEachExtension([&](const CloudFormat& format, const std::string& extension) {
    const Scratch folder;
    const std::string path = folder.write("1" + extension, "1 2 3\n");
    if (format.layout != ImportPreview::Kind::Depth) {
      EXPECT_THAT(listSequence(folder.path("")), ElementsAre(path));
    }
    EXPECT_TRUE(format.holdsCloud != nullptr || isCloudFile(path));
    EXPECT_THAT(wordsOf(noClouds), testing::Contains(extension));
    EXPECT_THAT(wordsOf(unknown), testing::Contains(extension));
  });
}

TEST(CloudFormats, AreNamedInTheHelpAndTheManual) {
  const std::string help = helpOf("info", "--input");
  const std::string manual = readFile(fixturePath("../../docs/files.md"));
  forEachExtension([&](const CloudFormat& format, const std::string& extension) {
    EXPECT_THAT(help, HasSubstr(format.name));
    EXPECT_THAT(manual, HasSubstr("`" + extension + "`"));
  });
}

TEST(CloudFormats, ReachTheDesktopsFiles) {
  const std::string folder = builtProgram("../packaging/");
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "a build with sanitizers has no packaging";
  const std::string entry = readFile(folder + "voxelscope.desktop");
  const std::string types = readFile(folder + "voxelscope.xml");
  EXPECT_THAT(entry + types, testing::Not(HasSubstr("@")));
  forEachExtension([&](const CloudFormat& format, const std::string& extension) {
    if (format.mime.name.empty()) return;
    EXPECT_THAT(entry, HasSubstr(";" + format.mime.name + ";"));
    const std::size_t start = types.find("<mime-type type=\"" + format.mime.name + "\">");
    ASSERT_NE(start, std::string::npos);
    EXPECT_THAT(types.substr(start, types.find("</mime-type>", start) - start),
                HasSubstr("\"*" + extension + "\""));
  });
}

TEST(NormalsFormats, AreSavedOpenedAgainAndNamed) {
  const Scratch scratch;
  const NormalsResultPtr result = normalsOf("cpu", openCloud({"sample:room?points=500"}), {});
  const std::string help = helpOf("normals", "--save-normals");
  const std::string unknown = messageOf<UsageError>([] { checkNormalsPath("a.docx"); });
  for (const NormalsFormat& format : normalsFormats()) {
    const std::string path = scratch.path("a" + format.extension);
    saveNormals(*result, path);
    EXPECT_EQ(openCloud({path})->points.size(), result->voxels.size()) << path;
    EXPECT_THAT(resultExtensions(), testing::Contains(format.extension));
    EXPECT_THAT(help, HasSubstr(format.extension));
    EXPECT_THAT(wordsOf(unknown), testing::Contains(format.extension));
  }
}

TEST(NormalsFormats, AreOfferedForFloat64OnlyIfTheyHoldIt) {
  const CloudPtr far = cloudOfDoubles({{512'701, 5'403'549, 0}, {512'702, 5'403'550, 1}}, {});
  const std::vector<NormalsFormat> offered = normalsFormats(true);
  for (const NormalsFormat& format : normalsFormats()) {
    const std::string refusal = refusalOf([&] { checkNormalsFormat("a" + format.extension, *far, 0.05); });
    EXPECT_EQ(refusal.empty(), std::ranges::count(offered, format.extension, &NormalsFormat::extension) == 1);
    if (refusal.empty()) continue;
    for (const NormalsFormat& other : offered)
      EXPECT_THAT(wordsOf(refusal), testing::Contains(other.extension));
  }
}

}  // namespace
}  // namespace voxelscope::test
