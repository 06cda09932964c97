// The built-in exercises, a teacher's own, and what is saved of a run.

#include "core/lab/study.hpp"
#include "core/lab/values.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lab.hpp"

#include <opencv2/imgproc.hpp>

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class EveryExercise : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override { REQUIRE_LAB_BACKEND(GetParam()); }
};

TEST_P(EveryExercise, HasAStarterThatCompilesAndKernelsThatPass) {
  const Course course = readCourse("/absent");
  ASSERT_GE(course.exercises.size(), 12);
  for (const ExercisePtr& exercise : course.exercises) {
    SCOPED_TRACE(exercise->name);
    EXPECT_FALSE(exercise->hints.empty());
    EXPECT_THAT(findingsOf(checked(exercise, exercise->solution(), GetParam())), IsEmpty());
    EXPECT_THAT(findingsOf(checked(exercise, exercise->tuned(), GetParam())), IsEmpty());
    const Findings findings = checked(exercise, starterWithTask(*exercise), GetParam()).findings();
    EXPECT_EQ(std::ranges::count(findings, Finding::Kind::Compile, &Finding::kind), 0);
    EXPECT_TRUE(!findings.empty() || GetParam() != kSimulatorBackend);
  }
}

INSTANTIATE_TEST_SUITE_P(Lab, EveryExercise, testing::ValuesIn(labBackendNames()), backendTestName);

/// At the second size, which is an awkward one.
struct Solved {
  explicit Solved(const std::string& name)
      : exercise(findExercise(name)),
        trial(checked(exercise, exercise->solution()).checks.at(0).trials.at(1)) {}

  cv::Mat matrix(std::size_t argument, int type) {
    const auto rows = static_cast<int>(exercise->sizes[1].valueOf(exercise->arguments[argument].shape[0]));
    Buffer<std::uint8_t>& bytes = trial.values[argument];
    return {rows, static_cast<int>(bytes.size() / CV_ELEM_SIZE(type)) / rows, type, bytes.data()};
  }

  ExercisePtr exercise;
  Trial trial;
};

TEST(LabCourse, ItsImagesAreOpenCvs) {
  REQUIRE_LAB_BACKEND(kSimulatorBackend);
  const auto expectSame = [](const std::string& name, int in, int out, const auto& truthOf) {
    Solved solved(name);
    cv::Mat truth;
    truthOf(solved.matrix(0, in), truth);
    EXPECT_EQ(cv::norm(truth, solved.matrix(1, out), cv::NORM_INF), 0) << name;
  };
  expectSame("gray", CV_8UC3, CV_8UC1,
             [](const cv::Mat& in, cv::Mat& out) { cv::cvtColor(in, out, cv::COLOR_RGB2GRAY); });
  expectSame("swap", CV_8UC3, CV_8UC3,
             [](const cv::Mat& in, cv::Mat& out) { cv::cvtColor(in, out, cv::COLOR_BGR2RGB); });
  expectSame("mirror", CV_8UC4, CV_8UC4,
             [](const cv::Mat& in, cv::Mat& out) { cv::flip(in.colRange(0, 97), out, 1); });
  expectSame("transpose", CV_32F, CV_32F, [](const cv::Mat& in, cv::Mat& out) { cv::transpose(in, out); });
  expectSame("blur", CV_8UC1, CV_8UC1, [](const cv::Mat& in, cv::Mat& out) {
    cv::GaussianBlur(in, out, {5, 5}, 0, 0, cv::BORDER_REPLICATE);
  });
}

TEST(LabCourse, IsTimedOnAGpuBesideTheTextbookTheTunedKernelAndACopy) {
  REQUIRE_LAB_BACKEND(kLabGpuBackend);
  const ExercisePtr exercise = findExercise("sum");
  const auto sidesFor = [&](const std::string& source) {
    LabReport report{{}, {exercise, source}};
    answerLab(report, {std::string(kLabGpuBackend)});
    std::vector<std::string> sides;
    for (const NamedTimings& run : report.timedRuns()) sides.push_back(run.backend);
    EXPECT_EQ(report.passed(), std::ranges::count(sides, kYourSide) == 1);
    return sides;
  };
  EXPECT_THAT(sidesFor(exercise->solution()), ElementsAre("yours", "textbook", "tuned", "copy floor"));
  EXPECT_THAT(sidesFor(exercise->starter()), IsEmpty());
  EXPECT_THAT(sidesFor(exercise->signature() + "{ const int i = blockIdx.x * 256 + threadIdx.x;"
                                               "if (i < min(count, 100000)) atomicAdd(total, values[i]); }"),
              ElementsAre("textbook", "tuned", "copy floor"));
}

TEST(LabCourse, TellsAThresholdThatIsInclusiveAndWarnsOfAFixedGrid) {
  REQUIRE_LAB_BACKEND(kSimulatorBackend);
  const ExercisePtr votes = findExercise("votes");
  std::string inclusive = votes->solution();
  inclusive.replace(inclusive.find("> ground"), 1, ">=");
  EXPECT_FALSE(checked(votes, inclusive).passed());
  EXPECT_THAT(checked(votes, votes->solution(), kSimulatorBackend, {.grid = Dim3{40}}).warnings(),
              ElementsAre(HasSubstr("gridDim")));
}

TEST(LabCourse, AReportsCommandNamesTheFolderAndTheLaunch) {
  Exercise own = *findExercise("sum");
  own.folder = "week 1";
  const LabReport report{{}, {std::make_shared<const Exercise>(own), "", {.block = Dim3{16, 8}}}, "a.cu"};
  EXPECT_EQ(commandFor(report), "voxelscope-cli lab check 'week 1/' a.cu --block 16,8");
}

TEST(LabCourse, InputsReachBothEndsOfTheirRangeAndNeverChange) {
  const ExercisePtr exercise = findExercise("histogram");
  const KernelValues values = makeValues(*exercise, exercise->sizes[0]);
  EXPECT_EQ(std::ranges::max(values[0]), 255);
  EXPECT_EQ(values, makeValues(*exercise, exercise->sizes[0]));
  const ExercisePtr voxels = findExercise("covariance");
  const KernelValues runs = makeValues(*voxels, voxels->sizes[2]);
  const std::span ends(reinterpret_cast<const int*>(runs[1].data()), 129);
  EXPECT_TRUE(std::ranges::is_sorted(ends));
  EXPECT_NE(std::ranges::adjacent_find(ends), ends.end());
  EXPECT_EQ(ends.back(), 200);
}

TEST(LabCourse, TakesATeachersFoldersAndNamesTheirMistakes) {
  const Scratch scratch;
  const ExercisePtr sum = findExercise("sum");
  const auto add = [&](const std::string& folder, const std::string& from, const std::string& to) {
    std::filesystem::create_directory(scratch.path(folder));
    for (auto [name, text] : sum->files) {
      if (name == "exercise.yaml") text.replace(text.find(from), from.size(), to);
      scratch.write(std::filesystem::path(folder) / name, text);
    }
  };
  add("1-Mine", "kernel: sum", "KERNEL: sum");
  add("gray", "block: 256", "block: 16x4");
  add("m1", "type: int", "type: half");
  add("m2", "covers: count", "cover: count");
  add("m3", "{count: 33}", "{n: 33}");
  add("m4", "{count: 33}", "{count: 2000000}");
  const Course course = readCourse(scratch.path(""));
  EXPECT_EQ(course.exercises.back()->name, "Mine");
  EXPECT_EQ(course.exercises.front()->launch.block, (Dim3{16, 4}));
  EXPECT_THAT(course.refusals,
              ElementsAre(AllOf(HasSubstr("m1: exercise.yaml: line 3"), HasSubstr("half")),
                          HasSubstr("cover"), HasSubstr("line 11"), HasSubstr("over the limit")));
}

TEST(LabLaunch, IsReadFromAPragmaAndWrittenAsOne) {
  const LaunchPragma pragma =
      LaunchPragma::in("\n  # pragma  lab BLOCK(32 x 8), grid(3) shared( 64 ) items(1,4) /* why\n*/");
  EXPECT_EQ(pragma.lineFor(pragma.choice()),
            "  #pragma lab block(32, 8) grid(3) items(1, 4) shared(64) /* why");
  EXPECT_EQ(LaunchPragma::in("#pragma label\n// #pragma lab block(1)\n/*\n#pragma lab block(2)\n*/").line, 0);
  for (const char* wrong :
       {"block(0)", "block(33, 33)", "blocks(1)", "block 4", "shared(50000)", "grid(1,2,3,4)"})
    EXPECT_THROW(LaunchPragma::in(std::string("#pragma lab ") + wrong).choice().validate(), UsageError)
        << wrong;
  const ExercisePtr gray = findExercise("gray");
  EXPECT_EQ(gray->launchAt(gray->sizes[1], {.items = Dim3{1, 2}}).text(), "7 x 2 blocks of 16 x 16");
}

TEST(LabStudy, ComesBackWhole) {
  REQUIRE_LAB_BACKEND(kSimulatorBackend);
  const Scratch scratch;
  const LabReport saved = checked(findExercise("scan"), findExercise("scan")->starter());
  saveLabStudy(saved, scratch.path("a.vxs"));
  const LabReport loaded = loadLabStudy(scratch.path("a.vxs"));
  EXPECT_EQ(labJson(loaded), labJson(saved));
  EXPECT_EQ(loaded.job.exercise->files, saved.job.exercise->files);
  EXPECT_EQ(loaded.checks.at(0).trials.back().values, saved.checks.at(0).trials.back().values);
  EXPECT_EQ(loaded.findings().at(0).otherThreads, saved.findings().at(0).otherThreads);
}

}  // namespace
}  // namespace voxelscope::test
