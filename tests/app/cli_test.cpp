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
      {"--voxel", "-1"},     {"--voxel", "nan"},    {"--voxel", "abc"},        {"--normal-radius", "-1"},
      {"--backend", "tpu"},  {"--iterations", "0"}, {"--threads", "0"},        {"--save-normals", "n.obj"},
      {"--frobnicate", "1"}, {"--method", "best"},  {"--neighbours", "9"},     {"--orient", "1,2"},
      {"--b-voxel", "1"},    {"--max-deg", "1"},    {"--save-study", "s.txt"}, {"--against", "tpu"}};
  for (const auto& [flag, value] : mistakes)
    EXPECT_EQ(cli({"normals", "--input", kSample, flag, value}).exitCode, 2) << flag << ' ' << value;
  EXPECT_EQ(cli({}).exitCode, 2);
  EXPECT_EQ(cli({"normals"}).exitCode, 2);
  EXPECT_EQ(cli({"normals", "--help"}).exitCode, 0);
}

TEST(Cli, ComparesTwoFilesAndExitsWithThreeWhenTheGateFails) {
  const Scratch scratch;
  const auto save = [&](const std::string& name, const char* radius) {
    EXPECT_EQ(cli({"normals", "--input", kSample, "--voxel", "0.1", "--normal-radius", radius, "--iterations",
                   "1", "--save-normals", scratch.path(name)})
                  .exitCode,
              0);
    return scratch.path(name);
  };
  const std::string a = save("a.csv", "0.3");
  const Finished same =
      cli({"compare", a, save("b.pcd", "0.3"), "--voxel", "0.1", "--max-deg", "0", "--json"});
  EXPECT_EQ(same.exitCode, 0) << same.err;
  const json report = json::parse(same.out);
  EXPECT_EQ(report.at("comparison").at("matching"), "cell");
  EXPECT_EQ(report.at("comparison").at("matched"), report.at("runs").at(1).at("voxels"));
  EXPECT_EQ(report.at("gate").at("passed"), true);

  const Finished other = cli({"compare", a, save("c.ply", "0.5"), "--max-mean-deg", "1"});
  EXPECT_EQ(other.exitCode, 3);
  EXPECT_THAT(other.out, HasSubstr("matched by nearest centroid"));
  EXPECT_THAT(other.err, HasSubstr("The mean angle is"));

  const Finished bare = cli({"compare", a, scratch.write("bare.csv", "x,y,z\n1,2,3\n")});
  EXPECT_EQ(bare.exitCode, 1);
  EXPECT_THAT(bare.err, HasSubstr("bare.csv: it has no normals"));
  EXPECT_EQ(cli({"compare", a, "absent.ply"}).exitCode, 1);
  EXPECT_EQ(cli({"compare", a, "cpu"}).exitCode, 2);
  EXPECT_EQ(cli({"compare", a}).exitCode, 2);
}

TEST(Cli, GivesEachSideItsOwnSettings) {
  const json report =
      json::parse(cli({"compare", "cpu", "pcl", "--input", kSample, "--voxel", "0.1", "--b-method", "knn",
                       "--b-neighbours", "9", "--orient", "-y", "--iterations", "1", "--json"})
                      .out);
  EXPECT_EQ(report.at("runs").at(0).at("parameters"),
            json::parse(R"({"voxel": 0.1, "normal_radius": 0.3, "method": "radius", "orient": "-y"})"));
  EXPECT_EQ(report.at("runs").at(1).at("parameters"),
            json::parse(R"({"voxel": 0.1, "neighbours": 9, "method": "knn", "orient": "-y"})"));
  EXPECT_TRUE(report.at("comparison").at("same_neighbours").is_null());
}

TEST(Cli, SweepsAsATableAsCsvAndAsJson) {
  const auto sweep = [](const char* form) {
    return cli({"sweep", "--input", kSample, "--voxel", "0.2,0.1", "--normal-radius", "0.3,0.6,0.9",
                "--iterations", "1", form})
        .out;
  };
  const json report = json::parse(sweep("--json"));
  ASSERT_EQ(report.at("runs").size(), 6);
  EXPECT_EQ(report.at("measure").at("name"), "truth");
  EXPECT_LT(report.at("runs").at(0).at("error_deg"), report.at("runs").at(2).at("error_deg"));
  expectTimes(report.at("runs").at(5).at("total_ms"), 1);
  EXPECT_EQ(report.at("suggestion").at("parameters").at("normal_radius"), 0.3);
  EXPECT_THAT(sweep("--csv"),
              testing::AllOf(testing::StartsWith("voxel,normal_radius,voxels,"), HasSubstr("\n0.2,0.9,")));
  EXPECT_THAT(sweep("--measure=held-out"),
              testing::AllOf(HasSubstr("suggested"), HasSubstr("is not the true error")));
}

TEST(Cli, PoolsFusesAndComparesBevMaps) {
  const Scratch scratch;
  const auto bev = [&](std::vector<std::string> more) {
    more.insert(more.begin(), {"bev", "--rig", "sample:street?points=5000", "--size", "8x16", "--range", "20",
                               "--depths", "0:20:10", "--iterations", "2", "--json"});
    return cli(more);
  };
  const Finished fused =
      bev({"--against", "reference", "--fuse", "lidar", "--soak", "20", "--save", scratch.path("f.npy")});
  ASSERT_EQ(fused.exitCode, 0) << fused.err;
  const json report = json::parse(fused.out);
  EXPECT_EQ(report.at("fused_shape"), json({68, 80, 80}));
  EXPECT_EQ(report.at("comparison").at("differing_values"), 0);
  expectTimes(report.at("runs").at(0).at("total_ms"), 2);
  expectTimes(report.at("runs").at(0).at("soak").at("latency_ms"), 20);
  EXPECT_TRUE(report.at("runs").at(0).contains("table_ms"));

  const Finished alone = cli({"bev", "--map", scratch.path("f.npy"), "--range", "20", "--json",
                              "--save-study", scratch.path("f.vxs"), "--save-report", scratch.path("f.md")});
  ASSERT_EQ(alone.exitCode, 0) << alone.err;
  EXPECT_EQ(json::parse(alone.out).at("runs").at(0).at("shape"), json({68, 80, 80}));
  EXPECT_THAT(readFile(scratch.path("f.md")), HasSubstr("80 x 80 cells of 0.5 m"));
  EXPECT_THAT(readFile(scratch.path("f.vxs")), testing::StartsWith("Voxelscope study"));

  const Finished other = bev({"--against", scratch.path("f.npy"), "--save", scratch.path("a.npy")});
  EXPECT_EQ(other.exitCode, 1);
  EXPECT_THAT(other.err,
              HasSubstr("f.npy: the maps cannot be compared: A is [64, 80, 80] and B is [68, 80, 80]"));
  EXPECT_GT(json::parse(bev({"--against", scratch.path("a.npy"), "--nudge", "FRONT:yaw=3"}).out)
                .at("comparison")
                .at("differing_cells"),
            100);
  for (const char* mistake : {"--method=splat", "--cell=0.001", "--z-min=11", "--save=a.png", "--backend=pcl",
                              "--b-unnudged", "--map=cpu"})
    EXPECT_EQ(bev({mistake}).exitCode, 2) << mistake;
}

TEST(Cli, SaysHowToGetOpen3dWhereThereIsNone) {
  const Finished run = runProgram({"env", "VOXELSCOPE_PYTHON=/bin/false", builtProgram("voxelscope-cli"),
                                   "normals", "--input", kSample, "--backend", "open3d"});
  EXPECT_EQ(run.exitCode, 1);
  EXPECT_THAT(run.err, HasSubstr("pip install open3d"));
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
