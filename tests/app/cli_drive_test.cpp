// The commands on recordings, folders and pairs of clouds.

#include "core/io/drive/trajectory.hpp"
#include "core/io/folder.hpp"
#include "tests/support/drives.hpp"
#include "tests/support/writers.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

Finished cli(Words arguments) {
  arguments.insert(arguments.begin(), builtProgram("voxelscope-cli"));
  return runProgram(std::move(arguments));
}

json jsonOf(Words arguments) {
  arguments.emplace_back("--json");
  const Finished run = cli(std::move(arguments));
  EXPECT_EQ(run.exitCode, 0) << run.err;
  return json::parse(run.out);
}

class CliDrive : public testing::Test {
protected:
  Scratch m_scratch;
  std::string m_sweeps = writeSweeps(m_scratch, "sweeps", 4);
  std::string m_poses = writePoses(m_scratch, 4);
};

TEST_F(CliDrive, InfoListsTopicsAndFramesAndOtherCommandsAskForOne) {
  REQUIRE_MODULE("rosbags");
  const json one =
      jsonOf({"info", "-i", writeRecording(m_scratch, "drive", "mcap"), "--frame", "2"})["input"];
  EXPECT_EQ(json({one["frames"], one["points"], one["topics"].size()}), json({5, 3002, 5}));
  const std::string several = writeRecording(m_scratch, "layouts", "bag");
  EXPECT_THAT(jsonOf({"info", "-i", several})["input"]["topics"].dump(),
              HasSubstr(R"({"frames":1,"name":"/livox")"));
  const Finished listed = cli({"info", "-i", several});
  EXPECT_THAT(listed.out + listed.err,
              testing::AllOf(HasSubstr("<b>=1+1"), HasSubstr("--topic"), testing::Not(HasSubstr("\x1b"))));
  const Finished refused = cli({"normals", "-i", several});
  EXPECT_EQ(refused.exitCode, 1);
  EXPECT_THAT(refused.err, HasSubstr("--topic"));
  EXPECT_EQ(jsonOf({"info", "-i", m_sweeps})["input"]["frames"], 4);
}

TEST_F(CliDrive, ASequencesRowsAreWhatEachFrameGivesAlone) {
  struct Case {
    Words command;
    std::string inRow;
    std::string alone;
  };
  for (const auto& [command, inRow, alone] :
       std::vector<Case>{{{"normals", "--voxel=0.2"}, "/valid_normals", "/runs/0/valid_normals"},
                         {{"bev", "--range=8", "--cell=0.1"}, "/filled_cells", "/runs/0/filled_cells"},
                         {{"sparse", "--voxel=0.2"}, "/sites/2", "/layers/2/sites"}}) {
    SCOPED_TRACE(command[0]);
    const auto run = [&, words = command](const Words& more) {
      Words all = words;
      all.insert(all.end(), {"-i", m_sweeps, "--iterations=1", "--warmup=0"});
      all.insert(all.end(), more.begin(), more.end());
      return jsonOf(all);
    };
    const json drive = run({"--sequence", "--frames=1:", "--save-report", m_scratch.path("frames.csv")});
    ASSERT_EQ(drive["frames"].size(), 3);
    std::vector<int> values;
    for (const json& row : drive["frames"]) {
      values.push_back(row.at(json::json_pointer(inRow)));
      EXPECT_EQ(values.back(), run({"--frame", row["frame"].dump()}).at(json::json_pointer(alone)));
    }
    std::ranges::sort(values);
    const json& over = drive["sequence"].at(json::json_pointer(inRow));
    EXPECT_EQ(json({over["min"], over["median"], over["max"]}), json(values));
    EXPECT_THAT(readFile(m_scratch.path("frames.csv")), HasSubstr("\n3," + m_sweeps + "/000003.bin,"));
  }
}

TEST_F(CliDrive, ARecordingPlaysInEveryCommandAndKeepsItsOwnFiles) {
  REQUIRE_MODULE("rosbags");
  const std::string bag = writeRecording(m_scratch, "drive", "db3");
  const json normals = jsonOf({"normals", "-i", bag, "--sequence", "--voxel=0.3"})["frames"];
  EXPECT_TRUE(normals[0]["stability_deg"].is_null());
  EXPECT_LT(normals[4]["stability_deg"].get<double>(), 10);
  EXPECT_EQ(
      jsonOf({"bev", "--rig", bag, "--sequence", "--size=4x4"})["frames"][4]["image_offset_milliseconds"],
      12);
  EXPECT_EQ(jsonOf({"sparse", "-i", bag, "--sequence"})["frames"][4]["points"], 3004);
  EXPECT_EQ(cli({"image", "-i", bag, "--frame=4", "--iterations=1"}).exitCode, 0);
  EXPECT_EQ(jsonOf({"info", "-i", bag, "--accumulate"})["input"]["points"], 15'010);
  EXPECT_EQ(jsonOf({"normals", "-i", bag, "--frames=3:", "--save-points", m_scratch.path("out/")})["saved"],
            2);
  EXPECT_THAT(filesIn(m_scratch.path("out")),
              ElementsAre(testing::EndsWith("drive_000003.pcd"), testing::EndsWith("drive_000004.pcd")));
  EXPECT_EQ(cli({"register", bag, "--save-transform", bag + "/drive.db3"}).exitCode, 2);
}

TEST_F(CliDrive, PosesMakeOneMapOrASideB) {
  const std::string map = m_scratch.path("map.ply");
  const std::size_t points = sweepOfRoom(0).points.size() + sweepOfRoom(1).points.size();
  EXPECT_EQ(jsonOf({"normals", "-i", m_sweeps, "--poses", m_poses, "--frames=:1", "--iterations=1",
                    "--save-points", map})["input"]["points"],
            points);
  EXPECT_EQ(jsonOf({"info", "-i", map})["input"]["points"], points);
  EXPECT_LT(jsonOf({"normals", "-i", m_sweeps, "--poses", m_poses, "--against=previous", "--voxel=0.2",
                    "--iterations=1"})["comparison"]["median_deg"]
                .get<double>(),
            0.01);
  const json sweep = jsonOf({"sweep", "-i", m_sweeps, "--poses", m_poses, "--measure=registration",
                             "--voxel=0.2", "--normal-radius=0.6"});
  EXPECT_LT(sweep["runs"][0]["error"].get<double>(), 0.01);
  EXPECT_FALSE(sweep["runs"][0].contains("error_deg"));
  for (const Words& wrong : {Words{"--frames=0:1"},
                             {"--frame=-1"},
                             {"--frame=1", "--sequence"},
                             {"--sequence", "--save-normals", map},
                             {"--depth-scale=0"}}) {
    Words words{"normals", "-i", m_sweeps};
    words.insert(words.end(), wrong.begin(), wrong.end());
    EXPECT_EQ(cli(words).exitCode, 2) << wrong.back();
  }
}

TEST_F(CliDrive, RegisterGivesTheTransformFromTheSourceToTheTarget) {
  const std::string saved = m_scratch.path("motion.txt");
  const json pair = jsonOf({"register", m_sweeps + "/000002.bin", m_sweeps + "/000000.bin", "--against=pcl",
                            "--save-transform", saved});
  EXPECT_TRUE(pair["converged"]);
  EXPECT_NEAR(pair["transform"][0][3].get<double>(), 0.6, 0.01);
  EXPECT_LT(pair["rmse"].get<double>(), pair["before"]["rmse"].get<double>() / 3);
  EXPECT_LT(pair["pcl"]["difference"].get<double>(), 0.02);
  EXPECT_TRUE(isNear(openTrajectory(saved).poses.at(0), poseAtFrame(2), 0.01, 0.1));
  EXPECT_LT(jsonOf({"register", m_sweeps + "/000002.bin", m_sweeps + "/000000.bin", "--start", saved,
                    "--reach=0.3"})["before"]["rmse"]
                .get<double>(),
            0.05);
  EXPECT_LT(
      jsonOf({"register", m_sweeps, "--frame=3", "--poses", m_poses})["poses"]["difference"].get<double>(),
      0.01);
}

TEST_F(CliDrive, RegisterSaysWhenItCannotBeTrusted) {
  const auto floorAt = [&](const std::string& name, double height) {
    return m_scratch.write(name, pcdText(Scene().addFace({0, 0, height}, {4, 0, 0}, {0, 4, 0}, 0.05).points));
  };
  const json flat = jsonOf({"register", floorAt("a.pcd", 1.1), floorAt("b.pcd", 1)});
  EXPECT_EQ(flat["unconstrained"].size(), 3);
  EXPECT_THAT(flat["warnings"].dump(), HasSubstr("3 directions unconstrained"));
  const Finished apart = cli({"register", floorAt("a.pcd", 50), m_scratch.path("b.pcd"), "--json",
                              "--save-transform", m_scratch.path("never.txt")});
  EXPECT_EQ(apart.exitCode, 1);
  EXPECT_FALSE(json::parse(apart.out)["converged"]);
  EXPECT_THAT(apart.err, HasSubstr("too far apart"));
  EXPECT_FALSE(std::filesystem::exists(m_scratch.path("never.txt")));
}

}  // namespace
}  // namespace voxelscope::test
