// The user's own program as a side.

#include "core/normals/sides/program.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenes.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class CliProgram : public testing::Test {
protected:
  /// A script that gets the input, the output, the voxel size and the radius.
  std::string side(const std::string& script) const {
    return "run:sh '" + m_scratch.write("my script.sh", script) + "' {input} {output} {voxel} {radius}";
  }

  static std::string ourselves(const std::string& radius = "$4") {
    return builtProgram("voxelscope-cli") +
           " normals --input $1 --save-normals $2 --voxel $3 --normal-radius " + radius +
           " --orient viewpoint --backend cpu --iterations 1 >/dev/null\n";
  }

  Finished run(std::vector<std::string> words) const {
    words.insert(words.begin(), builtProgram("voxelscope-cli"));
    words.insert(words.end(), {"--input", m_input, "--iterations", "1", "--json"});
    return runProgram(words);
  }

  Scratch m_scratch;
  std::string m_input =
      m_scratch.write("torus.pcd", pcdText(Scene().addTorus({3, 1, 0.5}, 1, 0.35, 0.04).points));
};

TEST(ProgramWords, AreSplitAsAShellWouldAndNeverExpanded) {
  EXPECT_THAT(programWords(R"(run: a  'b c'd "e\"f" g\ h '' $HOME;* {output})"),
              ElementsAre("a", "b cd", "e\"f", "g h", "", "$HOME;*", "{output}"));
  EXPECT_THROW(programWords("run:a 'b {output}"), UsageError);
  EXPECT_THROW(programWords("run:a {input}"), UsageError);
  EXPECT_THROW(programWords("run:"), UsageError);
}

TEST_F(CliProgram, GetsTheSameInputAndSettingsAndIsInNoRatio) {
  const Finished ended = run(
      {"normals", "--voxel", "0.07", "--against", side(ourselves() + "echo voxelscope-time my kernel 1.5")});
  ASSERT_EQ(ended.exitCode, 0) << ended.err;
  const json report = json::parse(ended.out);
  EXPECT_LT(report["comparison"]["max_deg"], 1e-3);
  EXPECT_EQ(report["comparison"]["diagnosis"], json::array());
  const json& theirs = report["runs"][1];
  EXPECT_GT(theirs["process_ms"]["median"], 0);
  EXPECT_EQ(theirs["self_reported"][0]["name"], "my kernel");
  EXPECT_EQ(theirs["self_reported"][0]["time_ms"]["median"], 1.5);
  EXPECT_FALSE(theirs.contains("total_ms"));
  EXPECT_TRUE(report.value("speedup", json()).empty());
}

TEST_F(CliProgram, KeepsItsDigitsFarFromZero) {
  std::string rows = "x,y,z\n";
  const Scene torus = Scene().addTorus({512'003, 5'403'001, 300}, 1, 0.35, 0.04);
  for (const Vec3d point : torus.points) rows += fmt::format("{},{},{}\n", point.x, point.y, point.z);
  m_input = m_scratch.write("utm.csv", rows);
  const json comparison =
      json::parse(run({"normals", "--voxel", "0.07", "--against", side(ourselves())}).out)["comparison"];
  EXPECT_GT(comparison["matched"], 1000);
  EXPECT_LT(comparison["p95_deg"], 0.01);
}

TEST_F(CliProgram, IsDiagnosed) {
  const json causes = json::parse(run({"normals", "--voxel", "0.07", "--against", side(ourselves("0.16"))})
                                      .out)["comparison"]["diagnosis"];
  ASSERT_EQ(causes.size(), 1) << causes;
  EXPECT_EQ(causes[0]["cause"], "radius");
  EXPECT_THAT(causes[0]["evidence"], HasSubstr("0.16 m in place of 0.21"));
}

TEST_F(CliProgram, SaysHowItFailed) {
  for (const auto& [script, words] :
       {std::pair("echo out of memory >&2; exit 7", "exit code 7, and printed: out of memory"),
        {"echo fine", "wrote nothing"},
        {"kill -SEGV $$", "signal"},
        {"echo 1 2 3 >$2", "normals"},
        {"echo working; sleep 3600", "time limit of 0.5 s, and printed: working"},
        {"exec >&- 2>&-; sleep 3600", "time limit of 0.5 s"}}) {
    const Finished ended = run({"normals", "--against", side(script), "--time-limit", "0.5"});
    EXPECT_EQ(ended.exitCode, 1) << script;
    EXPECT_THAT(ended.err, HasSubstr(words));
  }
  EXPECT_THAT(run({"normals", "--against", "run:no-such-program {output}"}).err,
              HasSubstr("no-such-program"));
}

TEST_F(CliProgram, CanBeSwept) {
  const auto tilesOf = [&](const std::string& backend) {
    return json::parse(
        run({"sweep", "--backend", backend, "--voxel", "0.07,0.1", "--normal-radius", "0.25"}).out)["runs"];
  };
  const json theirs = tilesOf(side(ourselves()));
  const json ours = tilesOf("cpu");
  ASSERT_EQ(theirs.size(), 2);
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_NEAR(theirs[i]["error_deg"], ours[i]["error_deg"], 0.05);
    EXPECT_TRUE(theirs[i].contains("process_ms") && !theirs[i].contains("total_ms"));
  }
}

}  // namespace
}  // namespace voxelscope::test
