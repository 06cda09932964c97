// What bench reports, and never how fast anything is.

#include "core/base/python.hpp"
#include "core/suite/targets.hpp"
#include "kernels/gpu.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

Finished bench(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"env", "-u", "VOXELSCOPE_DATA", builtProgram("voxelscope-cli"), "bench"});
  return runProgram(std::move(arguments));
}

TEST(CliBench, MeasuresWhatItCanAndSaysWhyNotTheRest) {
  const Scratch scratch;
  const Finished run = bench({"image/1080p", "sparse/second", "--backend=cpu,opencv", "--iterations=2",
                              "--json", "--save", scratch.path("a.json")});
  ASSERT_EQ(run.exitCode, 0) << run.err;
  EXPECT_EQ(run.out, readFile(scratch.path("a.json")));
  const json workloads = json::parse(run.out).at("workloads");
  ASSERT_EQ(workloads.size(), 2);
  EXPECT_THAT(workloads[0].at("not_run").at(0).at("reason").get<std::string>(), HasSubstr("--data"));
  ASSERT_EQ(workloads[1].at("figures").size(), 2);
  EXPECT_EQ(workloads[1]["figures"][1].at("subject"), "opencv");
  EXPECT_EQ(workloads[1]["figures"][1].at("count"), 2);

  EXPECT_EQ(bench({"sparse"}).exitCode, 1);
  for (const char* mistake : {"norm", "--backend=gpu", "--save=a.txt", "--compare=a.json"})
    EXPECT_EQ(bench({mistake}).exitCode, 2) << mistake;
  EXPECT_THAT(bench({"--list"}).out, HasSubstr("normals/city-200m (only when named)"));
}

TEST(CliBench, RunsEachWorkspaceOnTheRealFilesWithItsBaseline) {
  REQUIRE_DATA(kKittiScan);
  const Finished run = bench({"normals/room", "bev/lidar", "sparse/submanifold", "--data", dataPath(""),
                              "--backend=cpu,pcl-omp", "--warmup=0", "--iterations=1"});
  ASSERT_EQ(run.exitCode, 0) << run.err;
  EXPECT_THAT(
      run.out,
      AllOf(
          HasSubstr("shuffled, 191,976 points, voxel 0.05 m, radius 0.15 m, facing viewpoint, 4,801 voxels"),
          HasSubstr("59,709 sites"), HasSubstr("normals/room: pcl-omp over cpu"),
          testing::Not(HasSubstr("did not run"))));
}

TEST(CliBench, HoldsPytorchToOurAnswers) {
  REQUIRE_DATA(kKittiScan);
  const Python python = findPython("torch", "PyTorch", "pip install torch");
  if (!gpuInfo().usable() || !python.unavailable.empty())
    GTEST_SKIP() << "PyTorch was skipped: "
                 << (gpuInfo().usable() ? python.unavailable : gpuInfo().unavailable);
  const Finished run = bench({"normals/scan", "bev/lift-max/4-depths", "sparse/submanifold", "--data",
                              dataPath(""), "--backend=pytorch", "--json"});
  ASSERT_EQ(run.exitCode, 0) << run.err;
  EXPECT_THAT(run.out, AllOf(HasSubstr("centroids"), HasSubstr("pool"), HasSubstr("rule book")));
}

TEST(CliBench, ComparesTwoReportsAgainstTheirSpread) {
  const Scratch scratch;
  const auto report = [&](const std::string& name, int threads, const std::vector<double>& medians) {
    json figures;
    for (const double median : medians)
      figures.push_back({{"subject", "cpu"},
                         {"measure", std::to_string(figures.size())},
                         {"unit", "ms"},
                         {"median", median},
                         {"min", 1},
                         {"p95", 99},
                         {"spread", 0.05},
                         {"count", 9}});
    const json machine{
        {"cpu", "a"}, {"threads", threads}, {"simd", "b"}, {"gpu", nullptr}, {"gpu_unavailable", "none"}};
    return scratch.write(name,
                         json{{"format", 1},
                              {"machine", machine},
                              {"workloads", {{{"name", "w"}, {"description", "d"}, {"figures", figures}}}}}
                             .dump());
  };
  const std::string before = report("a.json", 2, {10, 10, 10, 10});
  const json found =
      json::parse(bench({"--compare", before, report("b.json", 4, {5, 10.9, 11.1}), "--json"}).out);
  std::vector<std::string> verdicts;
  for (const json& change : found.at("changes")) verdicts.push_back(change.at("verdict"));
  EXPECT_THAT(verdicts, testing::ElementsAre("better", "within noise", "worse"));
  EXPECT_EQ(found["changes"][0].at("ratio"), 0.5);
  EXPECT_THAT(found.at("warnings").get<std::vector<std::string>>(),
              testing::ElementsAre(HasSubstr("different hardware"), HasSubstr("1 figure")));
  for (const char* wrong : {"{\"format\": 1}", "[1", "{\"format\": 2}"}) {
    const Finished run = bench({"--compare", before, scratch.write("c.json", wrong)});
    EXPECT_EQ(run.exitCode, 1);
    EXPECT_THAT(run.err, HasSubstr("c.json: it "));
  }
}

TEST(Targets, AreJudgedOnlyWhereTheirFiguresWereMeasured) {
  WorkloadResult room{"normals/room"};
  room.add("cuda", "device", summarise({0.03}));
  room.add("cuda-basic", "device", summarise({0.48}));
  room.add("pcl", "total", summarise({30}));
  const std::vector<TargetResult> targets = checkTargets({{}, {room}});
  ASSERT_EQ(targets.size(), 2);
  EXPECT_DOUBLE_EQ(targets[0].value, 16);
  EXPECT_TRUE(targets[0].met());
  EXPECT_DOUBLE_EQ(targets[1].value, 30);
  EXPECT_FALSE(targets[1].met());
}

TEST(CliBench, WarnsOfFiguresTimedOnceAndOfSavedFaults) {
  const Scratch scratch;
  json report = json::parse(bench({"image/1080p", "--backend=cpu", "--iterations=1", "--json"}).out);
  const std::string before = scratch.write("a.json", report.dump());
  report["warnings"].push_back(report.at("workloads").at(0).at("name").get<std::string>() +
                               ": wrong pixels.");
  EXPECT_THAT(bench({"--compare", before, scratch.write("b.json", report.dump())}).err,
              testing::AllOf(HasSubstr("under three times"), HasSubstr("wrong pixels")));
}

}  // namespace
}  // namespace voxelscope::test
