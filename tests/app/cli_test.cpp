// The command-line contract, checked on the real program.

#include "kernels/gpu.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string kSample = "sample:room?points=20000";

Finished cli(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), builtProgram("voxelscope-cli"));
  return runProgram(std::move(arguments));
}

void expectTimes(const json& ms, int count) {
  EXPECT_GT(ms.at("min").get<double>(), 0);
  EXPECT_LE(ms.at("min").get<double>(), ms.at("median").get<double>());
  EXPECT_LE(ms.at("median").get<double>(), ms.at("p95").get<double>());
  EXPECT_EQ(ms.at("count"), count);
}

TEST(Cli, InfoDescribesAFileAsTextAndJson) {
  const Scratch scratch;
  const std::string file =
      scratch.write("\xff.pcd", "FIELDS x y z <b>\nPOINTS 3\nDATA ascii\n1 2 3 0\nnan 0 0 0\n-4 5 6 0\n");
  EXPECT_THAT(cli({"info", "--input", file}).out, HasSubstr("3, of which 2 finite"));
  const json report = json::parse(cli({"info", "--input", file, "--json"}).out);
  EXPECT_EQ(report.at("format"), 1);
  EXPECT_TRUE(report.at("machine").contains("cpu"));
  EXPECT_EQ(report.at("warnings"), json::array());
  const json& input = report.at("input");
  EXPECT_EQ(json({input.at("points"), input.at("finite_points"), input.at("min"), input.at("max"),
                  input.at("fields")}),
            json::parse(R"([3, 2, [-4, 2, 3], [1, 5, 6], ["<b>"]])"));
}

TEST(Cli, NormalsReportsBothRunsAndTheirComparison) {
  const Scratch scratch;
  const Finished run =
      cli({"normals", "--input", kSample, "--voxel", "0.05", "--against", "pcl-omp", "--warmup", "1",
           "--iterations", "4", "--threads", "2", "--json", "--save-normals", scratch.path("n.csv")});
  ASSERT_EQ(run.exitCode, 0) << run.err;
  const json report = json::parse(run.out);
  EXPECT_EQ(report.at("parameters").at("normal_radius"), 0.15);
  const json& a = report.at("runs").at(0);
  const json& b = report.at("runs").at(1);
  EXPECT_EQ(a.at("backend"), normalsBackends().fastest().name);
  EXPECT_EQ(b.at("backend"), "pcl-omp");
  EXPECT_EQ(b.at("threads"), 2);
  EXPECT_EQ(a.at("valid_normals"), b.at("valid_normals"));
  expectTimes(a.at("total_ms"), 4);
  expectTimes(b.at("stages").at(1).at("time_ms"), 4);
  EXPECT_FALSE(b.contains("device_ms"));
  if (gpuInfo().usable()) {
    expectTimes(a.at("device_ms"), 4);
    expectTimes(a.at("copies_ms"), 4);
    EXPECT_EQ(a.at("rings"), 3);
  }
  const json& comparison = report.at("comparison");
  EXPECT_EQ(comparison.at("matched"), a.at("voxels"));
  EXPECT_LT(comparison.at("p95_deg").get<double>(), 0.01);
  EXPECT_LE(comparison.at("mean_deg").get<double>(), comparison.at("max_deg").get<double>());
  const std::string csv = readFile(scratch.path("n.csv"));
  EXPECT_EQ(std::count(csv.begin(), csv.end(), '\n'), a.at("voxels").get<int>() + 1);
}

TEST(Cli, NormalsPrintsATableAndMergesInputs) {
  const Finished run = cli({"normals", "--input", kSample, kSample, "--backend", "cpu", "--against",
                            "reference", "--iterations", "1"});
  EXPECT_THAT(run.out, testing::AllOf(HasSubstr("40,000 points →"), HasSubstr("stage: normals"),
                                      HasSubstr("same neighbours"), HasSubstr("host input to host result")));
}

TEST(Cli, SaysThatPclOverflowsAndDoesNotTimeIt) {
  const Finished run = cli(
      {"normals", "--input", kSample, "--voxel", "0.001", "--against", "pcl", "--iterations", "1", "--json"});
  EXPECT_EQ(run.exitCode, 1);
  EXPECT_THAT(run.err, HasSubstr("unfiltered"));
  const json report = json::parse(run.out);
  EXPECT_EQ(report.at("runs").size(), 1);
  EXPECT_EQ(report.at("declined").at(0).at("backend"), "pcl");
  EXPECT_FALSE(report.contains("comparison"));
}

TEST(Cli, ExitsWithOneForBadInputAndTwoForWrongUsage) {
  const Finished missing = cli({"normals", "--input", "absent.pcd", "--json"});
  EXPECT_EQ(missing.exitCode, 1);
  EXPECT_THAT(missing.err, HasSubstr("absent.pcd: cannot open it"));
  EXPECT_TRUE(json::parse(missing.out).contains("error"));

  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"--voxel", "0"},          {"--voxel", "nan"},          {"--voxel", "abc"},
      {"--normal-radius", "-1"}, {"--backend", "tpu"},        {"--iterations", "0"},
      {"--threads", "0"},        {"--save-normals", "n.obj"}, {"--frobnicate", "1"}};
  for (const auto& [flag, value] : mistakes)
    EXPECT_EQ(cli({"normals", "--input", kSample, flag, value}).exitCode, 2) << flag << ' ' << value;
  EXPECT_EQ(cli({}).exitCode, 2);
  EXPECT_EQ(cli({"normals"}).exitCode, 2);
  EXPECT_EQ(cli({"normals", "--help"}).exitCode, 0);
}

TEST(Cli, RefusesToOverwriteItsInput) {
  const Scratch scratch;
  const std::string bytes = "FIELDS x y z\nPOINTS 1\nDATA ascii\n1 2 3\n";
  const std::string file = scratch.write("a.pcd", bytes);
  EXPECT_EQ(cli({"normals", "--input", file, "--save-normals", file}).exitCode, 2);
  EXPECT_EQ(readFile(file), bytes);
}

TEST(Cli, LoadsNeitherQtNorVtk) {
  const Finished libraries = runProgram({"ldd", builtProgram("voxelscope-cli")});
  ASSERT_THAT(libraries.out, HasSubstr("libtbb"));
  EXPECT_THAT(libraries.out, testing::Not(testing::ContainsRegex("libQt|libvtk|libcuda")));
}

}  // namespace
}  // namespace voxelscope::test
