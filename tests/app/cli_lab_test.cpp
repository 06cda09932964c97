#include "tests/support/files.hpp"
#include "tests/support/lab.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class CliLab : public testing::Test {
protected:
  void SetUp() override { REQUIRE_LAB_BACKEND(kSimulatorBackend); }

  static Finished lab(std::vector<std::string> words) {
    words.insert(words.begin(), {builtProgram("voxelscope-cli"), "lab"});
    return runProgram(words);
  }

  Scratch m_scratch;
};

TEST_F(CliLab, ListsStartsAndGrades) {
  EXPECT_GE(nlohmann::json::parse(lab({"list", "--json"}).out).at("exercises").size(), 12);
  const std::string file = m_scratch.write("sum.cu", lab({"start", "sum"}).out);
  const Finished failed = lab({"check", "sum", file, "--backend", "simulator", "--json"});
  EXPECT_EQ(failed.exitCode, 3);
  const auto report = nlohmann::json::parse(failed.out);
  EXPECT_EQ(report.at("lab").at("passed"), false);
  EXPECT_EQ(report.at("lab").at("findings").at(0).at("kind"), "race");
  EXPECT_EQ(report.at("runs").size(), 0);

  EXPECT_THAT(lab({"start", "sum", "--solution", "-o", file}).err, HasSubstr("exists already"));
  const std::string right = m_scratch.write("right.cu", lab({"start", "sum", "--solution"}).out);
  EXPECT_EQ(lab({"check", "sum", right}).exitCode, 0);
  EXPECT_THAT(lab({"check", "sum", right, "--block", "512"}).out, HasSubstr("right.cu:6: out-of-bounds"));
  EXPECT_EQ(lab({"check", "sum", right, "--block", "2048"}).exitCode, 2);
  EXPECT_EQ(lab({"check", "product", right}).exitCode, 2);
  EXPECT_THAT(lab({"check", "sum", m_scratch.path("absent.cu")}).err, HasSubstr("absent.cu: "));
}

TEST_F(CliLab, GradesAFolderIntoACsvInWhichNamesStayText) {
  const ExercisePtr gray = findExercise("gray");
  std::filesystem::create_directories(m_scratch.path("class/b"));
  m_scratch.write("class/=a, one.cu", "\xef\xbb\xbf" + gray->solution());
  m_scratch.write("class/b/gray.CU", "\n" + gray->signature() + " { nonsense; }");
  m_scratch.write("class/c.cu", std::string("\x7f"
                                            "ELF\0\0\1",
                                            7));
  m_scratch.write("class/._c.cu", "");
  const Finished graded =
      lab({"check", "gray", m_scratch.path("class"), "--save-report", m_scratch.path("g.csv")});
  EXPECT_EQ(graded.exitCode, 3);
  EXPECT_EQ(graded.out, readFile(m_scratch.path("g.csv")));
  EXPECT_THAT(graded.out, testing::MatchesRegex(
                              "file,passed,findings,kinds,line,message\n\"'=a, one.cu\",yes,0,,,\n"
                              "b/gray.CU,no,1,compile,2,[^\n]*nonsense[^\n]*\nc.cu,no,0,,,[^\n]*not text\n"));
}

TEST_F(CliLab, SaysWhenTheCompilerIsMissing) {
  const Finished end =
      runProgram({"/usr/bin/env", "VOXELSCOPE_CXX=absent-compiler", builtProgram("voxelscope-cli"), "lab",
                  "check", "sum", m_scratch.write("a.cu", "//"), "--backend=simulator"});
  EXPECT_EQ(end.exitCode, 1);
  EXPECT_THAT(end.err, HasSubstr("install the package g++"));
}

TEST_F(CliLab, ExportsProgramsThatNvccBuildsAndTheLabStillChecks) {
  const std::string program = m_scratch.write("a.cu", lab({"export", "covariance"}).out);
  EXPECT_EQ(lab({"check", "covariance", program}).exitCode, 0);
  EXPECT_EQ(lab({"export", "covariance", program}).out.size(), readFile(program).size());
  if (runProgram({"/usr/bin/env", "nvcc", "--version"}).exitCode != 0)
    GTEST_SKIP() << "building was skipped: there is no nvcc";
  for (const std::string name : {"gray", "votes", "covariance"}) {
    const Finished built =
        runProgram({"/usr/bin/env", "nvcc", m_scratch.write(name + ".cu", lab({"export", name}).out), "-o",
                    m_scratch.path(name)});
    ASSERT_EQ(built.exitCode, 0) << built.err;
    const Finished ran = runProgram({m_scratch.path(name)});
    EXPECT_THAT(ran.out + ran.err, HasSubstr(ran.exitCode == 0 ? ": 0 wrong" : "cudaMalloc")) << name;
  }
}

}  // namespace
}  // namespace voxelscope::test
