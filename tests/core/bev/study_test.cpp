// Requests, their answers, and the studies that keep them.

#include "core/normals/study/study.hpp"

#include "core/base/random.hpp"
#include "core/bev/map_file.hpp"
#include "core/bev/opening.hpp"
#include "core/bev/report/json.hpp"
#include "core/bev/report/page.hpp"
#include "core/bev/study/study.hpp"
#include "core/bev/traits.hpp"
#include "core/io/npy.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rigs.hpp"

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class BevStudies : public testing::Test {
protected:
  BevStudies() { saveNpy(*randomTensor({2, 3, 4, 6}, 1), m_request.sources.features); }

  BevReport answered(const BevReportPtr& earlier = {}, std::size_t soakFrames = 0) const {
    BevReport report = BevReport::blank(describeMachine({"none"}), m_input, m_request,
                                        earlier ? earlier->files : TensorFiles());
    report.soakFrames = soakFrames;
    if (earlier) report.earlierFrame = {earlier, &earlier->frame};
    BevEvaluator(bevBackends(), 1).answer(report, {.warmup = 0, .iterations = 2});
    return report;
  }

  Scratch m_scratch;
  BevInput m_input{randomRig(3, 2)};
  BevRequest m_request{{.range = 8, .cell = 1, .depths = {{0, 10, 8}}},
                       {m_scratch.path("<b>features.npy")},
                       {{.yawDegrees = 9}, {}},
                       {"cpu", "reference"}};
};

TEST_F(BevStudies, SideBWithoutTheNudgesIsTheRigAsOpened) {
  EXPECT_EQ(answered().difference->differingCells, 0);
  for (const BevMethod method : {BevMethod::LiftMax, BevMethod::LiftSum}) {
    m_request.settings.method = method;
    m_request.bUnnudged = true;
    m_request.nudges[0].yawDegrees = 9;
    const BevReport nudged = answered();
    EXPECT_GT(nudged.difference->differingCells, 0);
    m_request.nudges[0] = {};
    EXPECT_EQ(nudged.map(1)->features.values, answered().map(1)->features.values);
  }
}

TEST_F(BevStudies, ASideThatFailsLeavesTheOther) {
  m_request.sides[1] = m_scratch.write("bad.npy", "no");
  m_request.fuseWith = m_scratch.path("coarse.npy");
  saveNpy(*randomTensor({1, 4, 4}, 1), m_request.fuseWith);
  const BevReport report = answered();
  EXPECT_TRUE(report.run(0)->timings);
  EXPECT_THAT(report.refusals(), ElementsAre(HasSubstr("bad.npy: "),
                                             HasSubstr("coarse.npy: the maps cannot be fused, since their "
                                                       "grids differ: 16 x 16 cells against 4 x 4")));
  EXPECT_THAT(messageOf<Error>([&] { saveMap(report, m_scratch.path("map.npy")); }),
              HasSubstr("cannot be fused"));
}

TEST_F(BevStudies, ComeBackWholeAndRunAgainWithTheirFilesGone) {
  m_request.sides[1] = m_scratch.path("mine.npy");
  m_request.fuseWith = kFuseLidar;
  saveNpy(*randomTensor({7, 16, 16}, 2), m_request.sides[1]);
  const BevStudy saved{
      answered({}, 5),
      BevStudyView{.choices = {.look = MapLook::Norm, .pinned = Vec3d{1, 2, 0}, .enlarged = true}}};
  ASSERT_THAT(saved.report.refusals(), IsEmpty());
  const std::string path = m_scratch.path("study.vxs");
  saveBevStudy(saved, path);
  std::filesystem::remove(m_request.sources.features);
  std::filesystem::remove(m_request.sides[1]);

  const BevStudy loaded = loadBevStudy(path);
  EXPECT_EQ(bevJson(loaded.report), bevJson(saved.report));
  EXPECT_EQ(commandFor(loaded.report), commandFor(saved.report));
  EXPECT_EQ(loaded.report.fused->features.values, saved.report.fused->features.values);
  EXPECT_EQ(loaded.view.value_or(BevStudyView()).choices, saved.view.value_or(BevStudyView()).choices);

  m_input = loaded.report.input;
  const BevReport again = answered(std::make_shared<const BevReport>(loaded.report));
  EXPECT_EQ(again.difference->largest, saved.report.difference->largest);
  EXPECT_THAT(again.warnings(), testing::IsSupersetOf({HasSubstr("features.npy is not there"),
                                                       HasSubstr("mine.npy is not there")}));
  EXPECT_THAT(messageOf<Error>([&] { answered(); }), HasSubstr("features.npy"));
}

TEST_F(BevStudies, KeepRulesBoxesADiagnosisAndACheck) {
  m_request.settings = settingsOf(Convention::BevDet);
  m_request.settings.crop = {4, 20, 120, 64};
  m_request.boxes = {m_scratch.write(
      "boxes.json", R"([{"label": "car", "centre": [1, 0, 0], "size": [4, 4, 4], "yaw": 1}])")};
  m_request.sides[1] = m_scratch.path("theirs.npy");
  saveNpy(inAxes(answered().map(0)->features, MapAxes::XY), m_request.sides[1]);
  BevReport report = answered();
  report.diagnose({});
  report.alignments = checkAlignment(m_input, m_request.nudges, nullptr, {});
  EXPECT_THAT(bevJson(report),
              testing::AllOf(HasSubstr("transposed"), HasSubstr("car"), HasSubstr("calibration")));
  saveBevStudy({report}, m_scratch.path("study.vxs"));
  std::filesystem::remove(m_request.boxes[0]);

  const auto loaded = std::make_shared<const BevReport>(loadBevStudy(m_scratch.path("study.vxs")).report);
  EXPECT_EQ(bevJson(*loaded), bevJson(report));
  EXPECT_THAT(commandFor(*loaded), testing::AllOf(HasSubstr("--convention bevdet"),
                                                  HasSubstr("--crop 4,20,120,64"), HasSubstr("--boxes")));
  EXPECT_EQ(answered(loaded).boxes.at(0).boxes.at(0).points, report.boxes.at(0).boxes.at(0).points);
}

TEST_F(BevStudies, KeepAGoneFileThroughAMethodThatDoesNotUseIt) {
  const auto first = std::make_shared<const BevReport>(answered());
  std::filesystem::remove(m_request.sources.features);
  m_request.settings.method = BevMethod::Lidar;
  saveBevStudy({answered(first)}, m_scratch.path("study.vxs"));
  m_request.settings.method = BevMethod::LiftMax;
  const auto loaded = std::make_shared<const BevReport>(loadBevStudy(m_scratch.path("study.vxs")).report);
  EXPECT_EQ(answered(loaded).map(0)->features.values, first->map(0)->features.values);
}

TEST_F(BevStudies, ReadAFileAgainOnceItHasChangedAndWarnOfOddFeatures) {
  const auto first = std::make_shared<const BevReport>(answered());
  EXPECT_EQ(answered(first).frame.job.features, first->frame.job.features);
  Tensor changed = *randomTensor({2, 30, 40, 3}, 2);
  changed.values[7] = NAN;
  saveNpy(changed, m_request.sources.features);
  const BevReport again = answered(first);
  EXPECT_EQ(again.map(0)->channels(), 30);
  EXPECT_THAT(again.warnings(), ElementsAre(HasSubstr("looks channel-last"), HasSubstr("infinity in 1 value"),
                                            HasSubstr("stretched")));
}

TEST_F(BevStudies, SayWhichWorkspaceTheyAreOf) {
  const std::string path = m_scratch.path("study.vxs");
  saveBevStudy({answered()}, path);
  EXPECT_EQ(workspaceOfStudy(path), kBevWorkspace);
  EXPECT_EQ(workspaceOfStudy(fixturePath("study-1.vxs")), kNormalsWorkspace);
  EXPECT_EQ(workspaceOfStudy(m_scratch.write("cut.vxs", readFile(path).substr(0, 90))), "");
  EXPECT_THAT(messageOf<Error>([&] { loadStudy(path); }),
              HasSubstr("study.vxs: it is a study of the workspace"));
}

TEST_F(BevStudies, ReportsKeepAUsersTextAsText) {
  const std::string html = htmlText(pageOf(answered()), {});
  EXPECT_THAT(html, HasSubstr("&#60;b&#62;features.npy"));
  EXPECT_THAT(html, testing::Not(HasSubstr("<b>")));
  EXPECT_THAT(html, HasSubstr("lookup table, built once"));
}

TEST(BevStudyFormat, RefusesAZoomThatScrollingCannotReach) {
  EXPECT_THAT(messageOf<Error>([] { loadBevStudy(fixturePath("../fuzz/inputs/study/found-zoom")); }),
              testing::HasSubstr("the map's zoom is not valid"));
}

TEST(BevStudyFormat, VersionOneStillOpensWhole) {
  const BevStudy study = loadBevStudy(fixturePath("bev-study-1.vxs"));
  const BevReport& report = study.report;
  EXPECT_EQ(report.input.rig->cameras.at(0).image->width, 16);
  EXPECT_EQ(report.input.rig->cameras.at(0).optics.lens.k1, -0.1);
  EXPECT_EQ(report.input.rig->sweep->points.size(), 300);
  EXPECT_EQ(report.request.nudges.at(0).yawDegrees, 5);
  EXPECT_EQ(report.frame.job.settings.method, BevMethod::LiftSum);
  EXPECT_THAT(report.fused->features.shape, ElementsAre(7, 10, 10));
  EXPECT_GT(report.difference->differingCells, 0);
  EXPECT_EQ(report.run(0)->soak.value_or(Soak()).latenciesMs.size(), 1000);
  EXPECT_EQ(study.view.value_or(BevStudyView()).resultsTab, "soak");
  EXPECT_EQ(mapOf("reference", report.job(1)).features.values, report.map(1)->features.values);
}

TEST(BevRequests, SettingsFollowTheMethodUntilTheyAreChanged) {
  const RigPtr rig = randomRig(1, 1);
  BevRequest request = suggestRequest(*rig, BevMethod::FastBev);
  EXPECT_EQ(withMethod(request, *rig, BevMethod::LiftMax).settings.grid().columns, 200);
  EXPECT_FALSE(withMethod(request, *rig, BevMethod::LiftMax).sources.colourAlone);
  request.settings.range = 7;
  EXPECT_EQ(withMethod(request, *rig, BevMethod::LiftMax).settings.range, 7);
}

TEST(BevRequests, DepthSegmentsShareAnyCountAndNudgesRoundTrip) {
  EXPECT_EQ(depthsText(withSampleCount(BevSettings().depths, 10)), "0:50:8,50:100:2");
  Random random(5);
  for (int trial = 0; trial < 200; ++trial) {
    BevSettings settings{
        .depths = {{0, 1, 1 + random.below(99)}, {1, 2, 1 + random.below(9)}, {2, 3, 1 + random.below(99)}}};
    const std::size_t wanted = 3 + random.below(60);
    settings.depths = withSampleCount(settings.depths, wanted);
    validate(settings);
    ASSERT_EQ(settings.depthSamples().size(), wanted);
  }
  const Rig rig{"rig", {{"a:b", {}}, {"c", {}}}};
  const std::vector<Nudge> nudges{{0.1, 0, -3, {0, 1e-3, 0}}, {}};
  std::vector<Nudge> parsed(2);
  for (const std::string& text : nudgeTexts(rig, nudges)) parseNudge(text, rig, parsed);
  EXPECT_EQ(parsed, nudges);
}

TEST_F(BevStudies, FilesPickedTogetherAreSortedByKind) {
  const std::string map = m_scratch.path("wide.npy");
  saveNpy(*randomTensor({1, 2, 10, 20}, 1), map);
  const BevOpening alone = openTogether({map});
  EXPECT_TRUE(alone.input.empty());
  std::vector<std::string> warnings;
  const BevGrid grid = finishedMap(readMapTensor(alone.maps.at(0), warnings), {}).grid;
  EXPECT_EQ(std::tuple(grid.cell, grid.xMin, grid.yMin), std::tuple(0.5, -5, -2.5));
  EXPECT_EQ(openTogether({map, "sample:room?points=500"}).input.rig->sweep->points.size(), 500);
  EXPECT_THAT(messageOf<Error>([&] { openTogether({m_request.sources.features}); }),
              HasSubstr("features.npy: its shape is [2, 3, 4, 6]"));
  EXPECT_THAT(messageOf<Error>([&] {
                openTogether({"a.pcd", "b.pcd"});
              }),
              HasSubstr("b.pcd: a BEV frame has one rig and one sweep"));
  EXPECT_THAT(messageOf<Error>([&] { openTogether({"a.png"}); }), HasSubstr("a.png: an image needs a rig"));
}

}  // namespace
}  // namespace voxelscope::test
