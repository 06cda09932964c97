#include "core/base/random.hpp"
#include "core/io/folder.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/sides/given_normals.hpp"
#include "core/normals/traits.hpp"
#include "core/normals/writer.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <fmt/core.h>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

const NormalsSettings kSettings{0.1, 0.3};

class Sides : public testing::Test {
protected:
  NormalsSide fileOf(const std::string& name, const std::string& bytes) const {
    return sideOf(m_scratch.write(name, bytes), kSettings);
  }

  Scratch m_scratch;
  CloudPtr m_cloud = cloudOf(mixedScene(4000, 3));
};

TEST_F(Sides, AverageStoredNormalsWhateverTheirSignsAndDoubtAnEdge) {
  const CloudPtr cloud =
      openCloud({m_scratch.write("n.csv",
                                 "x,y,z,NX,NY,NZ\n"
                                 ".1,.1,.1,0,.1,1\n.2,.2,.2,0,.2,-2\n.3,.3,.3,0,0,0\n.4,.4,.4,0,0,1\n"
                                 "1.1,.1,.1,1,0,0\n1.2,.1,.1,0,1,0\n"
                                 "2.1,.1,.1,nan,0,0\n")});
  const auto result = averageInVoxels(*cloud, 1);
  ASSERT_EQ(result->voxels.size(), 3);
  EXPECT_LT(length(result->voxels[0].normal - Vec3f{0, 0, 1}), 1e-6);
  EXPECT_EQ(result->voxels[0].status(), Status::Ok);
  EXPECT_EQ(result->voxels[1].status(), Status::Unstable);
  EXPECT_FALSE(result->voxels[2].hasNormal());
}

TEST_F(Sides, OfferTheTruthOfASampleAlone) {
  const NormalsReport sample = reportOn(openCloud({"sample:shapes?points=30000"}),
                                        sideOf("cpu", {0.02, 0.04}), sideOf("truth", {0.02, 0.04}));
  EXPECT_EQ(sample.comparison->matching, Matching::ByCell);
  EXPECT_EQ(sample.comparison->unmatched(), 0);
  EXPECT_LT(sample.comparison->stable.median, 0.1);
  EXPECT_GT(sample.comparison->all.max, 10);
  EXPECT_FALSE(sample.run(1)->timings);
  for (const char* name : {"truth", "stored"}) {
    const NormalsReport report = reportOn(m_cloud, sideOf("cpu", kSettings), sideOf(name, kSettings));
    EXPECT_THAT(report.warnings(), testing::Contains(HasSubstr(std::string(name) + " did not run")));
    EXPECT_TRUE(report.run(0)->timings);
  }
}

TEST_F(Sides, MatchASavedResultByCellInEveryFormatAndFrame) {
  std::vector<Vec3d> far;
  for (const Vec3f& point : mixedScene(4000, 3))
    far.push_back(point.as<double>() + Vec3d{500'004.9, 5'400'005, 300});
  for (const CloudPtr& cloud : {m_cloud, cloudOfDoubles(far)}) {
    const auto result = normalsOf("cpu", cloud, kSettings);
    for (const char* name : {"n.pcd", "n.ply", "n.csv"}) {
      if (cloud != m_cloud && name == std::string("n.pcd")) continue;  // It cannot hold them.
      saveNormals(*result, m_scratch.path(name));
      const NormalsReport report =
          reportOn(cloud, sideOf("cpu", kSettings), sideOf(m_scratch.path(name), kSettings));
      EXPECT_EQ(report.comparison->matching, Matching::ByCell) << name;
      EXPECT_EQ(report.comparison->matched, result->voxels.size());
      EXPECT_EQ(report.comparison->stable.count, result->counts.ok);
      EXPECT_EQ(report.comparison->all.max, 0);
    }
  }
}

TEST_F(Sides, LeaveAMissingRowUnmatchedWhateverTheOrderAndScaleOfTheRest) {
  const auto result = normalsOf("cpu", m_cloud, kSettings);
  std::string rows;
  for (std::size_t i = result->voxels.size(); i-- > 0;) {
    const Voxel& v = result->voxels[i];
    if (i % 100 != 50)
      rows += fmt::format("{:.6f} {:.6f} {:.6f} {} {} {}\n", v.centroid.x, v.centroid.y, v.centroid.z,
                          -2 * v.normal.x, -2 * v.normal.y, -2 * v.normal.z);
  }
  NormalsSide file = fileOf("theirs.xyzn", rows);
  for (const double voxel : {0.1, 0.0}) {
    file.settings.voxel = voxel;
    const NormalsReport report = reportOn(m_cloud, sideOf("cpu", kSettings), file);
    EXPECT_EQ(report.comparison->matching, voxel > 0 ? Matching::ByCell : Matching::Nearest);
    EXPECT_EQ(report.comparison->onlyInA, (result->voxels.size() + 49) / 100);
    EXPECT_EQ(report.comparison->signFlips, report.comparison->all.count);
    EXPECT_LT(report.comparison->all.max, 1e-4);
  }
}

TEST_F(Sides, PairAFilesRowsOneToOneSoThatNoneGoesUnseen) {
  const NormalsResult ours = *normalsOf(
      "cpu", cloudOf({{0.099F, 0, 0}, {0.101F, 0, 0}, {0.25F, 0, 0}, {0.25F, 0.15F, 0}}), kSettings);
  NormalsResult file = ours;
  file.source = NormalsSource::File;
  file.voxels = {ours.voxels[1], ours.voxels[2], ours.voxels[2], ours.voxels[3]};
  file.gridCorner.reset();
  NormalsResult longer = ours;
  for (int i = 0; i < 60; ++i) {
    Voxel far = ours.voxels[3];
    far.centroid.z += static_cast<float>(i + 1);
    for (NormalsResult* result : {&longer, &file}) result->voxels.push_back(far);
  }
  const Comparison comparison = compareNormals(longer, file);
  EXPECT_EQ(comparison.voxels[0].match, kUnmatched);
  EXPECT_EQ(comparison.voxels[1].match, 0);
  EXPECT_THAT(comparison.onlyInB, testing::ElementsAre(2));
  EXPECT_EQ(compareNormals(file, file).unmatched(), 0);
}

TEST_F(Sides, RefuseToFitAtTheCentroidsOfAnotherScan) {
  saveNormals(*normalsOf("cpu", cloudOf(sphere({9, 0, 0}, 1, 2000, 1)), kSettings), m_scratch.path("n.ply"));
  const NormalsReport report =
      reportOn(m_cloud, sideOf("cpu", kSettings), sideOf(m_scratch.path("n.ply"), kSettings), true);
  EXPECT_FALSE(report.comparison);
  EXPECT_THAT(report.sides[1].refusal, HasSubstr("n.ply: it is not a result for this input"));
}

TEST_F(Sides, UseAFilesSavedRowsOnlyWhereItIsAbsentAndSaySo) {
  NormalsSide file = sideOf(m_scratch.path("gone.csv"), kSettings);
  file.savedRows = normalsOf("cpu", m_cloud, kSettings);
  EXPECT_THAT(reportOn(m_cloud, sideOf("cpu", kSettings), file).warnings(),
              testing::Contains(HasSubstr("gone.csv is not here")));
  m_scratch.write("gone.csv", "x,y\n");
  EXPECT_FALSE(reportOn(m_cloud, sideOf("cpu", kSettings), file).comparison);
}

TEST_F(Sides, FitAtTheCentroidsOfAFileOnAnotherGrid) {
  saveNormals(*normalsOf("reference", m_cloud, {0.083, 0.3}), m_scratch.path("n.ply"));
  const NormalsSide file = sideOf(m_scratch.path("n.ply"), kSettings);
  const NormalsReport apart = reportOn(m_cloud, sideOf("cpu", kSettings), file);
  EXPECT_EQ(apart.comparison->matching, Matching::Nearest);
  EXPECT_GT(apart.comparison->all.median, 0.3);
  for (const NormalsReport& report : {reportOn(m_cloud, sideOf("cpu", kSettings), file, true),
                                      reportOn(m_cloud, file, sideOf("cpu", kSettings), true)}) {
    EXPECT_EQ(report.comparison->matching, Matching::SameCentroids);
    EXPECT_EQ(report.comparison->unmatched(), 0);
    EXPECT_LT(report.comparison->stable.max, 0.005);
  }
}

TEST_F(Sides, GiveNoSpeedUpToASideThatWasGivenItsCentroids) {
  const NormalsSide a = sideOf("cpu", kSettings);
  const NormalsSide b = sideOf("pcl", {0.07, 0.3});
  EXPECT_THAT(speedups(reportOn(m_cloud, a, b)).at(0).verdict, HasSubstr("than pcl at voxel 0.07 m"));
  const NormalsReport shared = reportOn(m_cloud, a, b, true);
  EXPECT_THAT(speedups(shared), testing::IsEmpty());
  EXPECT_EQ(shared.comparison->meanDistance, 0);
  EXPECT_EQ(shared.comparison->neighboursDiffer, 0);
}

TEST_F(Sides, ReadTablesAsOtherToolsWriteThem) {
  for (const char* text : {"\xEF\xBB\xBFX;Y;Z;normal_x;normal_y;normal_z\r\n1,5;2;3;0;0;1\r\n;;;;;\r\n",
                           "//X,Y,Z,Nx,Ny,Nz\n1.5 , 2 , 3 , 0,0,1",
                           "# note\n,\"nz\",\"ny\",\"nx\",\"z\",\"y\",\"x\"\n0,1,0,0,3,2,1.5\n\n",
                           "x\ty\tz\tnx\tny\tnz\n1.5\t2\t3\t0\t0\t1\n"}) {
    const auto result = resultOfRows(*openCloud({m_scratch.write("t.CSV", text)}), 0);
    ASSERT_EQ(result->voxels.size(), 1) << text;
    EXPECT_EQ(result->position(result->voxels[0]), (Vec3d{1.5, 2, 3}));
    EXPECT_EQ(result->voxels[0].normal, (Vec3f{0, 0, 1}));
  }
  for (const auto& [text, cause] : {std::pair("a,b,c\n1,2,3\n", "--columns x,y,z"),
                                    {"x,y,z\n1,2\n", "line 2: it has 2 values"},
                                    {"x,y,z\n1,2,=A1\n", "is not a number"},
                                    {"", "empty"}}) {
    EXPECT_THAT(messageOf<Error>([this, bytes = text] { openCloud({m_scratch.write("t.csv", bytes)}); }),
                HasSubstr(cause));
  }
}

TEST(Sequence, ListsTheCommonestFormatInNumericOrder) {
  const Scratch scratch;
  EXPECT_THAT(messageOf<Error>([&] { listSequence(scratch.path("")); }), HasSubstr("no point clouds"));
  for (const char* name : {"s10.bin", "s9.BIN", "s100.bin", "poses.csv", "notes.txt", "._s9.bin"})
    scratch.write(name, "");
  EXPECT_THAT(
      listSequence(scratch.path("")),
      testing::ElementsAre(scratch.path("s9.BIN"), scratch.path("s10.bin"), scratch.path("s100.bin")));
}

TEST_F(Sides, KeepTheirResultsWhenOneFailsWhileItIsTimed) {
  class WorksOnce : public NormalsRunner {
  public:
    explicit WorksOnce(NormalsResultPtr answer) : m_answer(std::move(answer)) {}
    Lap run(const NormalsSettings&, const Task&) override {
      if (std::exchange(m_ran, true)) throw Error("worn out");
      return {1, {}};
    }
    NormalsResultPtr result(const Task&) override { return m_answer; }

  private:
    NormalsResultPtr m_answer;
    bool m_ran = false;
  };
  std::vector<NormalsBackend> list = hostNormalsBackends();
  list.push_back({{"frail", "", Processor::OneThread, [](const CloudPtr& cloud, int) {
                     return std::make_unique<WorksOnce>(normalsOf("cpu", cloud, kSettings));
                   }}});
  const NormalsBackends backends(list);
  NormalsReport report =
      NormalsReport::blank({}, {m_cloud, surveyCloud(*m_cloud)},
                           {sideOf("cpu", kSettings), {{Side::Kind::Backend, "frail"}, kSettings}});
  NormalsEvaluator(backends, 1).answer(report, Repetition::brief(), {});
  EXPECT_GT(report.totalMs(0), 0);
  EXPECT_TRUE(report.comparison);
  EXPECT_EQ(report.sides[1].refusal, "worn out");
}

TEST_F(Sides, CarryOnWithTheCpuUnderItsOwnNameWhenTheGpuIsLost) {
  const auto lost = std::make_shared<bool>(false);
  const auto fail = [lost](const CloudPtr&, int) -> std::unique_ptr<NormalsRunner> {
    *lost = true;
    throw GpuLost("The card is gone.");
  };
  std::vector<NormalsBackend> list = hostNormalsBackends();
  list.insert(list.begin(), {{"card", "", Processor::Gpu, fail, Purpose::Tuned,
                              [lost] { return std::string(*lost ? "it is gone" : ""); }}});
  const NormalsBackends backends(list);
  NormalsReport report =
      NormalsReport::blank({}, {m_cloud, surveyCloud(*m_cloud)},
                           {{{Side::Kind::Backend, "card"}, kSettings}, sideOf("reference", kSettings)});
  NormalsEvaluator(backends, 1).answer(report, Repetition::brief());
  EXPECT_EQ(report.label(0), "cpu");
  EXPECT_GT(report.totalMs(0), 0);
  EXPECT_TRUE(report.comparison);
  EXPECT_THAT(report.refusals(), testing::ElementsAre("The card is gone."));
}

TEST_F(Sides, KeepTheColdFirstCallOnRecordWhileTheirRunnerIsReused) {
  NormalsHarness harness(normalsBackends().require("cpu"), 1);
  const double cold = harness.compute({m_cloud, kSettings}).firstCallMs;
  EXPECT_GT(cold, 0);
  EXPECT_EQ(harness.compute({m_cloud, {0.2, 0.5}}).firstCallMs, cold);
}

}  // namespace
}  // namespace voxelscope::test
