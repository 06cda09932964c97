#include "core/io/npy.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

Finished sparse(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {builtProgram("voxelscope-cli"), "sparse", "--iterations", "1"});
  return runProgram(arguments);
}

TEST(CliSparse, SecondEndsAsTheRealOneDoesOnKittisRange) {
  const Finished run = sparse({"--input", "sample:street?points=2000", "--net", "preset:second", "--voxel",
                               "0.05,0.05,0.1", "--range", "0,-40,-3,70.4,40,1", "--json"});
  ASSERT_EQ(run.exitCode, 0) << run.err;
  EXPECT_EQ(json::parse(run.out).at("layers").back().at("shape"), json({2, 200, 176}));
}

TEST(CliSparse, RefusesANetWithWeightsForOnlySomeLayers) {
  const Scratch scratch;
  saveNpy({{1, 1, 1, 1, 3}, {1, 2, 3}}, scratch.path("w.npy"));
  const std::string layer = R"({"type": "subm", "kernel": 1, "out_channels": 1)";
  const Finished run = sparse(
      {"--input", scratch.write("a.xyz", "1 2 3\n4 5 6\n"), "--net",
       scratch.write("net.json", R"({"layers": [)" + layer + R"(, "weights": "w.npy"}, )" + layer + "}]}")});
  EXPECT_EQ(run.exitCode, 1);
  EXPECT_THAT(run.err, HasSubstr("no weights for layer 2"));
}

TEST(CliSparse, RunsANetSavesItAndGatesAgainstTheSavedOutput) {
  const Scratch scratch;
  const std::string indices = scratch.path("i.npy");
  const std::string features = scratch.path("f.npy");
  const Finished first = sparse({"--input",
                                 "sample:room?points=3000",
                                 "sample:room?points=2000&seed=2",
                                 "--voxel",
                                 "0.2,0.2,0.4",
                                 "--range",
                                 "-9,-9,-4,9,9,4",
                                 "--against",
                                 "cpu-dense",
                                 "--max-relative",
                                 "1e-4",
                                 "--save-indices",
                                 indices,
                                 "--save-features",
                                 features,
                                 "--save-bev",
                                 scratch.path("bev.npy"),
                                 "--save-net",
                                 scratch.path("net.json"),
                                 "--json"});
  ASSERT_EQ(first.exitCode, 0) << first.err;
  const json report = json::parse(first.out);
  EXPECT_EQ(report.at("input").at("points"), 5000);
  EXPECT_EQ(report.at("input").at("shape"), json({20, 90, 90}));
  EXPECT_EQ(report.at("comparison").at("matched"), report.at("runs").at(0).at("voxels"));
  EXPECT_GT(report.at("runs").at(0).at("layers").at(0).at("rule_book_ms").at("median"), 0);
  EXPECT_THAT(readFile(indices), HasSubstr("'<i4'"));
  EXPECT_THAT(peekNpyShape(scratch.path("bev.npy")), testing::ElementsAre(2, 32, 22, 22));

  const auto again = [&](const std::string& type) {
    return sparse({"--indices", indices, "--features", features, "--shape", "5,22,22", "--net",
                   R"({"layers": [{"type": ")" + type + "\"}]}", "--against", features, "--max-relative",
                   "0"});
  };
  EXPECT_EQ(again("relu").exitCode, 0);  // A pool's output is never negative.
  EXPECT_EQ(again("subm").exitCode, 3);
  const Finished small = sparse({"--indices", indices, "--features", features, "--shape", "5,2,2"});
  EXPECT_EQ(small.exitCode, 1);
  EXPECT_THAT(small.err, HasSubstr("i.npy: row 0"));
}

TEST(CliSparse, ReportsAnEmptyResultADeclinedRivalAndWrongUsage) {
  const std::string room = "--input=sample:room?points=500";
  const Finished empty = sparse({room, "--range", "50,50,50,60,60,60", "--json"});
  EXPECT_EQ(empty.exitCode, 0);
  EXPECT_THAT(json::parse(empty.out).at("warnings").dump(),
              HasSubstr("all 500 points lie outside the range"));
  const Finished declined = sparse({room, "--voxel", "0.0001", "--against", "cpu-dense", "--json"});
  EXPECT_EQ(declined.exitCode, 1);
  EXPECT_THAT(json::parse(declined.out).at("declined").dump(), HasSubstr("GB of memory"));
  for (const char* mistake : {"--voxel=0", "--voxel=1,2", "--range=1,1,1,0,2,2", "--net=preset:big",
                              "--backend=pcl", "--shape=1,2,3", "--max-relative=1", "--save-features=f.txt"})
    EXPECT_EQ(sparse({room, mistake}).exitCode, 2) << mistake;
  EXPECT_EQ(sparse({}).exitCode, 2);
}

TEST(CliSparse, PutsItsGateInTheJson) {
  const Finished run =
      sparse({"--input=sample:room?points=500", "--against=reference", "--max-relative=0.01", "--json"});
  EXPECT_EQ(json::parse(run.out).at("gate"), (json{{"passed", true}, {"failures", json::array()}}));
}

}  // namespace
}  // namespace voxelscope::test
