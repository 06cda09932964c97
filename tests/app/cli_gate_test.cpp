// What a gate makes of normals that face the other way.

#include "core/normals/writer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenes.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class CliGate : public testing::Test {
protected:
  /// The normals of the input under `orientation`, with the first `tenths` of every ten flipped.
  std::string resultFile(const char* orientation, std::size_t tenths = 0) const {
    NormalsResult result =
        *normalsOf("cpu", cloudOfDoubles(m_torus.points),
                   {.voxel = 0.0625, .radius = 0.1875, .orientation = parseOrientation(orientation)});
    for (std::size_t i = 0; i < result.voxels.size(); ++i) {
      if (i % 10 < tenths) result.voxels[i].normal = -result.voxels[i].normal;
    }
    std::string path = m_scratch.path(orientation + std::to_string(tenths) + ".pcd");
    saveNormals(result, path);
    return path;
  }

  static Finished gate(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), builtProgram("voxelscope-cli"));
    arguments.insert(arguments.end(),
                     {"--voxel", "0.0625", "--max-mean-deg", "0.1", "--iterations", "1", "--json"});
    return runProgram(arguments);
  }

  Finished against(const std::string& side, std::vector<std::string> flags = {}) const {
    flags.insert(flags.begin(), {"normals", "--input", m_input, "--against", side});
    return gate(flags);
  }

  Scratch m_scratch;
  Scene m_torus = Scene().addTorus({3, 1, 0.5}, 1, 0.35, 0.04);
  std::string m_input = m_scratch.write("torus.pcd", pcdText(m_torus.points));
};

TEST_F(CliGate, FailsOnFlipsUnlessSignsAreIgnored) {
  EXPECT_EQ(against(resultFile("auto")).exitCode, 0);
  for (const auto& [orientation, tenths] :
       {std::pair("auto", 1), {"auto", 8}, {"auto", 10}, {"viewpoint", 1}, {"viewpoint", 10}}) {
    const Finished run = against(resultFile(orientation, tenths));
    EXPECT_EQ(run.exitCode, 3) << orientation << tenths;
    EXPECT_THAT(run.err, HasSubstr("--ignore-signs"));
    EXPECT_EQ(against(resultFile(orientation, tenths), {"--ignore-signs"}).exitCode, 0);
  }
  EXPECT_EQ(against(resultFile("auto", 1), {"--max-flips", "11"}).exitCode, 0);
  EXPECT_EQ(gate({"compare", resultFile("auto"), resultFile("auto", 8)}).exitCode, 3);
}

TEST_F(CliGate, CountsWhatAFileLeavesOutAndSavesItsVerdict) {
  const std::string whole = resultFile("viewpoint");
  NormalsResult half = *normalsOf("cpu", cloudOfDoubles(m_torus.points), {.voxel = 0.0625, .radius = 0.1875});
  half.voxels.resize(half.voxels.size() / 2);
  saveNormals(half, m_scratch.path("half.pcd"));
  const auto atItsCentroids = [&](const std::string& file) {
    return gate({"normals", "--input", m_input, "--against", file, "--same-centroids", "--ignore-signs",
                 "--save-report", m_scratch.path("report.html")});
  };
  EXPECT_EQ(atItsCentroids(whole).exitCode, 0);
  EXPECT_THAT(readFile(m_scratch.path("report.html")), HasSubstr("The gate passed."));
  EXPECT_EQ(atItsCentroids(m_scratch.path("half.pcd")).exitCode, 3);
  EXPECT_THAT(readFile(m_scratch.path("report.html")), HasSubstr("Left out of the file"));
}

TEST_F(CliGate, PassesAFileThatFollowsPclsRuleAndSaysSo) {
  for (const Finished& run :
       {against(resultFile("viewpoint")),
        gate({"compare", resultFile("viewpoint"), resultFile("auto"), "--input", m_input})}) {
    ASSERT_EQ(run.exitCode, 0) << run.err;
    const auto comparison = nlohmann::json::parse(run.out).at("comparison");
    EXPECT_EQ(comparison.at("sign_flips"), 0);
    EXPECT_GT(comparison.at("opposite_signs"), comparison.at("matched").get<int>() / 3);
    EXPECT_FALSE(comparison.at("follows_pcl_rule").is_null());
  }
  EXPECT_EQ(against(resultFile("viewpoint"), {"--orient", "outward"}).exitCode, 3);
}

TEST_F(CliGate, OrientsBothBackendsAlikeAndNamesTheRule) {
  const Finished run = against("pcl");
  ASSERT_EQ(run.exitCode, 0) << run.err;
  const auto report = nlohmann::json::parse(run.out);
  EXPECT_EQ(report.at("comparison").at("sign_flips"), 0);
  EXPECT_EQ(report.at("orientation").at("rule"), "outward");
  EXPECT_EQ(report.at("runs").at(1).at("orientation"), report.at("orientation"));
}

}  // namespace
}  // namespace voxelscope::test
