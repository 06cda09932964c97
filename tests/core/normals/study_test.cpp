#include "core/normals/study/study.hpp"

#include "core/base/random.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/lattice.hpp"
#include "core/normals/report/command.hpp"
#include "core/normals/report/data_tables.hpp"
#include "core/normals/report/document.hpp"
#include "core/normals/report/json.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kAwkwardName = "=it's <b>|a, \"scan\" $(x).pcd";

class Studies : public testing::Test {
protected:
  /// With something in every part.
  Study fullStudy() const {
    std::string rows =
        "FIELDS x y z rgb time\nTYPE F F F U F\nSIZE 8 8 8 4 8\nPOINTS 61\nDATA ascii\nnan 0 0 0 0\n";
    for (const Vec3f& p : mixedScene(60, 1))
      rows += std::to_string(p.x + 5e5) + " " + std::to_string(p.y + 4e6) + " " + std::to_string(p.z) +
              " 255 1e15\n";
    const CloudPtr cloud = openCloud({m_scratch.write(kAwkwardName, rows)});
    const auto pinned =
        std::make_shared<NormalsReport>(reportOn(cloud, sideOf("cpu", {0.3, 0.9}), sideOf("truth", {})));
    Study study{std::make_shared<NormalsReport>(reportOn(
                    cloud, sideOf(normalsBackends().fastest().name, settingsFor(Method::Capped, 0.2, 0.7)),
                    sideOf("pcl", {0.3, 0.9}), true)),
                {pinned}};
    study.history.push_back(study.report);
    study.sweep = {study.report->machine, "cpu", Measure::HeldOut, {0.2}, {0.01, 0.9}, {}};
    study.sweep->plan({});
    runSweep(*study.sweep, study.report->input, normalsBackends().require("cpu"), 1, Repetition::brief(), {});
    study.scaling = {
        study.report->machine, {}, {10, 60}, {{"cuda", true, {1, 2}}, {"cpu", false, {3}, "why"}}};
    study.sequence = Sequence{{"drive"},
                              {.frames = {2, 9, 3}},
                              {{"a.bin", {1, NAN}}, {"b.bin", {NAN, NAN}, "why"}},
                              1,
                              {{{"voxels", "voxels"}, {7, NAN}}}};
    study.view = {{UpAxis::MinusY, {1, 2, 3}, 4, 0.5, 0.6},
                  {3, false},
                  {.glyph = Glyph::Cubes, .highlight = AngleRange{1, INFINITY}},
                  Vec3d{7, 8, 9},
                  0.4,
                  "sweep",
                  "display"};
    return study;
  }

  Scratch m_scratch;
  std::string m_path = m_scratch.path("s.vxs");
};

TEST_F(Studies, ComeBackWholeWithoutTheirInput) {
  const Study saved = fullStudy();
  saveStudy(saved, m_path);
  std::filesystem::remove(m_scratch.path(kAwkwardName));
  const Study loaded = loadStudy(m_path);
  EXPECT_EQ(normalsJson(*loaded.report), normalsJson(*saved.report));
  EXPECT_EQ(csvText(studyTables(loaded)), csvText(studyTables(saved)));
  EXPECT_TRUE(sameBits(*loaded.report->run(0)->result, *saved.report->run(0)->result));
  EXPECT_EQ((*loaded.report->input.cloud->field("time"))[5], 1e15);
  EXPECT_EQ(loaded.history.at(1), loaded.report);
  EXPECT_EQ(loaded.history.at(0)->input.cloud, loaded.report->input.cloud);
  EXPECT_EQ(loaded.view.value_or(StudyView()).choices, saved.view.value_or(StudyView()).choices);
  saveStudy(loaded, m_scratch.path("again.vxs"));
  EXPECT_TRUE(readFile(m_scratch.path("again.vxs")) == readFile(m_path));
}

TEST(StudyFormat, VersionOneStillOpensWhole) {
  const Study study = loadStudy(fixturePath("study-1.vxs"));
  const NormalsReport& report = *study.report;
  EXPECT_EQ(report.machine.gpu.name, "NVIDIA H100 80GB HBM3");
  EXPECT_EQ(report.input.cloud->colours.size(), 500);
  EXPECT_EQ(report.comparison->matched, 86);
  EXPECT_NEAR(report.comparison->all.mean, 1.82905e-5, 1e-10);
  EXPECT_NEAR(report.run(0)->timings.value_or(Timings()).gpu.value_or(GpuTimings()).device.median, 0.025664,
              1e-6);
  EXPECT_EQ(study.history.at(0)->comparison->matching, Matching::SameCentroids);
  EXPECT_THAT(study.history.at(0)->sides[0].side.phrases("m"),
              testing::IsSupersetOf({"9 nearest", "facing +z"}));
  EXPECT_NEAR(study.sweep.value_or(Sweep()).tiles.at(3).score.mean, 29.90599, 1e-5);
  EXPECT_EQ(study.scaling.value_or(Scaling()).series.at(0).totalMs.size(), 5);
  const Sequence sequence = study.sequence.value_or(Sequence());
  ASSERT_EQ(sequence.frames.size(), 2);
  EXPECT_THAT(sequence.inputs, testing::ElementsAre(sequence.frames[0].name, sequence.frames[1].name));

  EXPECT_EQ(study.view.value_or(StudyView()).choices.glyph, Glyph::Cubes);

  EXPECT_EQ(report.sides[0].side.settings.orientation, Orientation());
  EXPECT_EQ(report.run(0)->result->facing().rule, FacingRule::Viewpoint);
  EXPECT_THAT(commandFor(report), HasSubstr("--orient viewpoint"));
}

TEST(StudyFormat, VersionTwoStillOpensWhole) {
  const Study study = loadStudy(fixturePath("study-2.vxs"));
  const Cloud& cloud = *study.report->input.cloud;
  EXPECT_EQ(cloud.coordinates.unit, LengthUnit::Metre);
  EXPECT_EQ(cloud.coordinates.workingSystem, "EPSG:32632");
  EXPECT_EQ(cloud.leftOut.withheld, 20);
  EXPECT_EQ(study.report->run(0)->result->facing().rule, FacingRule::Up);
  EXPECT_EQ(study.report->run(0)->result->coordinates.turn, cloud.coordinates.turn);
  EXPECT_THAT(commandFor(*study.report), Not(HasSubstr("--orient")));
}

TEST_F(Studies, AreRefusedWhenDamagedOrFromALaterVersion) {
  saveStudy(fullStudy(), m_path);
  const std::string whole = readFile(m_path);
  const auto messageFor = [&](const std::string& bytes) {
    return messageOf<Error>([&] { loadStudy(m_scratch.write("bad.vxs", bytes)); });
  };
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    std::string bytes = whole;
    bytes[20 + random.below(bytes.size() - 20)] ^= 0x10;
    EXPECT_THAT(messageFor(bytes), HasSubstr("bad.vxs: the study is truncated or damaged"));
    EXPECT_THAT(messageFor(whole.substr(0, 16 + random.below(whole.size() - 16))), HasSubstr("truncated"));
  }
  EXPECT_THAT(messageFor(whole.substr(0, 16) + bytesOf(kStudyFormat + 1) + whole.substr(20)),
              HasSubstr("upgrade"));
  EXPECT_THAT(messageFor("ply\n"), HasSubstr("not a Voxelscope study"));
}

TEST_F(Studies, HoldTheFarthestCellAndNoneBeyondIt) {
  const auto saveWith = [&](Cell cell) {
    NormalsReport report = *fullStudy().report;
    NormalsRun run = *report.run(0);
    const auto result = std::make_shared<NormalsResult>(*run.result);
    result->voxels[0].cell = cell;
    run.result = result;
    report.sides[0].run = run;
    saveStudy({std::make_shared<NormalsReport>(report), {}}, m_path);
  };
  const std::int32_t last = cellFromIndex(kFarthestCell);
  saveWith({last, 0, -last});
  EXPECT_EQ(loadStudy(m_path).report->run(0)->result->voxels[0].cell, (Cell{last, 0, -last}));
  for (const Cell cell : {Cell{last + 1, 0, 0}, Cell{0, 0, INT32_MIN}}) {
    saveWith(cell);
    EXPECT_THAT(messageOf<Error>([&] { loadStudy(m_path); }), HasSubstr("a voxel"));
  }
}

TEST_F(Studies, LeaveTheOldFileWholeIfSavingStops) {
  m_scratch.write("s.vxs", "old");
  std::stop_source stop;
  const Task task{stop.get_token(), [&](const std::string&, double done) {
                    if (done > 0) stop.request_stop();
                  }};
  EXPECT_THROW(saveStudy(fullStudy(), m_path, task), Cancelled);
  EXPECT_EQ(readFile(m_path), "old");
}

TEST_F(Studies, KeepAFileNameAsTextInEveryExport) {
  const Study study = fullStudy();
  EXPECT_THAT(csvText(studyTables(study)), HasSubstr("\n\"'=it's <b>|a, \"\"scan\"\" $(x).pcd\","));
  EXPECT_THAT(markdownText(studyTables(study)), HasSubstr("| =it's \\<b\\>\\|a"));
  const std::string html = htmlText(pageOf(study), "Voxelscope");
  EXPECT_THAT(html, testing::AllOf(Not(HasSubstr("<b>")), Not(HasSubstr("http")), HasSubstr("<svg"),
                                   HasSubstr("base64,Vm94ZWxzY29wZQ==\"")));
}

TEST_F(Studies, GiveACommandThatAShellRunsToTheSameAnswer) {
  const Study study = fullStudy();
  const auto runCommand = [](const std::string& command) {
    const Finished run =
        runProgram({"sh", "-c", shellWord(builtProgram("")) + command + " --json --iterations 1"});
    EXPECT_EQ(run.exitCode, 0) << command << run.err;
    return nlohmann::json::parse(run.out);
  };
  const auto expected = nlohmann::json::parse(normalsJson(*study.report));
  const auto again = runCommand(commandFor(*study.report));
  EXPECT_EQ(again.at("comparison"), expected.at("comparison"));
  EXPECT_EQ(again.at("parameters"), expected.at("parameters"));
  const Sweep sweep = study.sweep.value_or(Sweep());
  EXPECT_EQ(runCommand(commandFor(sweep)).at("runs").at(1).at("error_deg"), sweep.tiles.at(1).score.mean);
}

}  // namespace
}  // namespace voxelscope::test
