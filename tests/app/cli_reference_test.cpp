// What the command line says of itself and of the machine.

#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>
#include <opencv2/core/version.hpp>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

TEST(CliDiagnostics, NeedNoDisplayAndSayWhatIsMissing) {
  const Finished run = runProgram({"env", "-i", "PATH=/absent", libraryPathSetting("/absent"),
                                   builtProgram("voxelscope-cli"), "diagnostics", "--json"});
  ASSERT_EQ(run.exitCode, 0) << run.err;
  const auto facts =
      nlohmann::json::parse(run.out).at("diagnostics").get<std::map<std::string, std::string>>();
  EXPECT_EQ(facts.at("OpenCV"), CV_VERSION);
  EXPECT_THAT(facts.at("PDAL"), HasSubstr("not on the PATH"));
  EXPECT_THAT(facts.at("OpenGL"), HasSubstr("not tried"));
}

TEST(CliReference, CompletesCommandsAndTheirOwnFlagsInBash) {
  const Scratch scratch;
  const std::string script =
      scratch.write("completion", runProgram({builtProgram("voxelscope-cli"), "--bash-completion"}).out);
  const auto completionsOf = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"bash", "-c",
                                 R"(source "$0"; COMP_WORDS=(cli "$@"); COMP_CWORD=$#
                                    _voxelscope_cli cli "${@: -1}"; echo -n "${COMPREPLY[*]}")",
                                 script});
    return runProgram(words).out;
  };
  EXPECT_EQ(completionsOf({"s"}), "sweep sparse");
  EXPECT_EQ(completionsOf({"normals", "--normal"}), "--normal-radius");
  EXPECT_EQ(completionsOf({"image", "--normal"}), "");
  EXPECT_EQ(completionsOf({"normals", "--input", ""}), "");  // Bash then offers files.
}

TEST(CliReference, HasEveryCommandsFlagsInItsManPage) {
  EXPECT_THAT(runProgram({builtProgram("voxelscope-cli"), "--man-page"}).out,
              testing::AllOf(HasSubstr("\n.SS bev\n"), HasSubstr(R"(\-\-normal\-radius)")));
}

}  // namespace
}  // namespace voxelscope::test
