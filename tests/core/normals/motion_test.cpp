// Registration and stability, against motions that are known.

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/normals/motion/registration.hpp"
#include "core/normals/motion/stability.hpp"
#include "core/normals/sweep/sweep.hpp"
#include "core/normals/traits.hpp"
#include "tests/support/drives.hpp"
#include "tests/support/writers.hpp"

#include <numbers>
#include <sstream>

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr NormalsSettings kSettings{.voxel = 0.15, .radius = 0.45};

NormalsResultPtr voxelsOf(std::vector<Vec3d> points, const Pose& pose = {}, double noise = 0,
                          std::uint64_t seed = 1, const std::string& backend = "cpu") {
  Random random(seed);
  for (Vec3d& point : points)
    point = pose(point) + Vec3d{random.gaussian(), random.gaussian(), random.gaussian()} * noise;
  return normalsOf(backend, cloudOfDoubles(points), kSettings);
}

std::vector<std::string> looseIn(const Registration& found) {
  std::vector<std::string> texts;
  std::ranges::transform(found.unconstrained, std::back_inserter(texts), looseText);
  return texts;
}

class Registering : public BackendTest {};

TEST_P(Registering, RecoversAKnownMotionFromTheNormalsOfAnyBackend) {
  const Registration found = registerVoxels(*voxelsOf(sweepOfRoom(2).points, {}, 0.005, 1, GetParam()),
                                            *voxelsOf(sweepOfRoom(0).points, {}, 0.005, 2, GetParam()));
  EXPECT_TRUE(found.converged);
  EXPECT_TRUE(isNear(found.transform, poseAtFrame(2), 0.005, 0.05));
  EXPECT_THAT(looseIn(found), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(All, Registering, testing::ValuesIn(normalsBackends().names()), backendTestName);

TEST(Registration, RecoversRandomMotionsWhateverElseHasMoved) {
  Random random(5);
  const NormalsResultPtr target = voxelsOf(sweepOfRoom(0).points, {}, 0.005);
  for (int trial = 0; trial < 6; ++trial) {
    const Vec3d axis{random.gaussian(), random.gaussian(), random.gaussian()};
    Pose motion = Pose::rotation(axis / length(axis), random.between(0, 0.15F));
    motion.translation = {random.between(-0.5F, 0.5F), random.between(-0.5F, 0.5F),
                          random.between(-0.3F, 0.3F)};
    // A lorry that only the source has, close enough to a wall to pair with it.
    const Scene source =
        Scene().addBox({-4, -3, -1}, {6, 3, 2}, 0.14).addFace({0, 2.6, -1}, {4, 0, 0}, {0, 0, 2}, 0.1);
    const Registration found =
        registerVoxels(*voxelsOf(source.points, motion.inverse(), 0.005, trial + 2), *target);
    EXPECT_TRUE(isNear(found.transform, motion, 0.01, 0.1)) << trial;
  }
}

TEST(Registration, KeepsItsPrecisionAtMapCoordinatesAndOnAnyNumberOfThreads) {
  const Pose toMap{.translation = {512'345, 5'403'210, 300}};
  const NormalsResultPtr source = voxelsOf(sweepOfRoom(1).points, toMap);
  const NormalsResultPtr target = voxelsOf(sweepOfRoom(0).points, toMap);
  const Pose found = registerVoxels(*source, *target).transform;
  EXPECT_TRUE(isNear(toMap.inverse().after(found).after(toMap), poseAtFrame(1), 0.005, 0.05));
  ThreadLimit(1).run([&] { EXPECT_TRUE(registerVoxels(*source, *target).transform == found); });
}

TEST(Registration, NamesTheMotionsThatTheGeometryLeavesFreeAndMakesNoneOfThem) {
  const auto registered = [](const std::function<Scene(double spacing)>& scene) {
    return registerVoxels(*voxelsOf(scene(0.07).points, {.translation = {0, 0, 0.1}}, 0.015, 1),
                          *voxelsOf(scene(0.08).points, {}, 0.015, 2));
  };
  const auto floor = [](double spacing) {
    return Scene().addFace({-6, -1.5, 0}, {12, 0, 0}, {0, 3, 0}, spacing);
  };
  const auto corridor = [&](double spacing) {
    return floor(spacing)
        .addFace({-6, -1.5, 0}, {12, 0, 0}, {0, 0, 2}, spacing)
        .addFace({-6, 1.5, 0}, {12, 0, 0}, {0, 0, 2}, spacing);
  };
  const Registration onFloor = registered(floor);
  EXPECT_THAT(looseIn(onFloor), testing::UnorderedElementsAre("along x", "along y", "about z"));
  EXPECT_TRUE(isNear(onFloor.transform, {.translation = {0, 0, -0.1}}, 0.003, 0.1));
  EXPECT_THAT(looseIn(registered(corridor)), ElementsAre("along x"));
  EXPECT_THAT(looseIn(registered([&](double spacing) {
                return corridor(spacing).addFace({6, -1.5, 0}, {0, 3, 0}, {0, 0, 2}, spacing);
              })),
              testing::IsEmpty());
  EXPECT_THAT(looseIn(registered([](double spacing) {
                return Scene().addTorus({1, 2, 3}, 3, 1, spacing);
              })),
              ElementsAre("about z"));
}

TEST(Registration, DoesNotConvergeOnCloudsThatNeverMeet) {
  const NormalsResultPtr target = voxelsOf(sweepOfRoom(0).points);
  const Pose away{.translation = {100, 0, 0}};
  const NormalsResultPtr source = voxelsOf(sweepOfRoom(1).points, away);
  EXPECT_FALSE(registerVoxels(*source, *target).converged);
  EXPECT_FALSE(registerVoxels(*voxelsOf({{1, 2, 3}}), *target).converged);
  EXPECT_TRUE(isNear(registerVoxels(*source, *target, {away.inverse()}).transform.after(away), poseAtFrame(1),
                     0.005, 0.05));
}

TEST(Registration, ResidualsAreDistancesFromTheTargetsPlanes) {
  const NormalsResultPtr floor = voxelsOf(Scene().addFace({0, 0, 0}, {4, 0, 0}, {0, 4, 0}, 0.05).points);
  const Residuals residuals = residualsOf(*floor, *floor, {.translation = {2.3, 0, 0.07}}, 0.3);
  EXPECT_NEAR(residuals.rmse, 0.07, 1e-6);
  EXPECT_NEAR(residuals.paired, 0.5, 0.04);
}

TEST(Registration, AgreesWithOpen3dOnRealSweeps) {
  REQUIRE_DATA("kitti_sequence/000002.bin");
  REQUIRE_MODULE("open3d");
  const std::string first = dataPath("kitti_sequence/000000.bin");
  for (const char* name : {"kitti_sequence/000001.bin", "kitti_sequence/000002.bin"}) {
    std::istringstream theirs(runWriter("open3d", "open3d_icp.py", {dataPath(name), first}));
    Pose expected;
    theirs >> expected.x.x >> expected.x.y >> expected.x.z >> expected.translation.x >> expected.y.x >>
        expected.y.y >> expected.y.z >> expected.translation.y >> expected.z.x >> expected.z.y >>
        expected.z.z >> expected.translation.z;
    RegistrationReport report = RegistrationReport::against(first, {}, {}, openInput({dataPath(name)}));
    report.settings = suggestSettings(report.source);
    report.answer(normalsBackends().fastest(), availableThreads(), {0, 1});
    EXPECT_GT(expected.translation.x, 0.6);
    EXPECT_TRUE(isNear(report.found.transform, expected, 0.03, 0.1)) << name;
    EXPECT_THAT(report.doubts(), testing::IsEmpty());
  }
}

TEST(Stability, IsTheAngleBetweenTwoFramesNormalsOnOneSurface) {
  const std::vector<Vec3d> floor = Scene().addFace({-0.5, -0.5, 0}, {1, 0, 0}, {0, 1, 0}, 0.02).points;
  const Pose motion = Pose::rotation({0, 1, 0}, 1).after(poseAtFrame(9));
  const Pose tilt = Pose::rotation({1, 0, 0}, 5 * std::numbers::pi / 180);
  EXPECT_LT(stabilityOf(*voxelsOf(floor), *voxelsOf(floor, motion), motion).max, 0.01);
  EXPECT_NEAR(stabilityOf(*voxelsOf(floor), *voxelsOf(floor, motion.after(tilt)), motion).mean, 5, 0.01);
  EXPECT_EQ(stabilityOf(*voxelsOf(floor), *voxelsOf(floor, {.translation = {0, 0, 0.2}}), {}).count, 0);
}

class OnADrive : public testing::Test {
protected:
  Input frame(std::size_t number, const std::string& poses) const {
    return openInput({m_sweeps}, {.task = {}, .import = {.frame = number, .poses = poses}});
  }

  static Sweep swept(const Input& input, Measure measure, std::vector<double> radii) {
    Sweep sweep{{}, "cpu", measure, {0.15}, std::move(radii), {}};
    sweep.plan(kSettings);
    runSweep(sweep, input, normalsBackends().require("cpu"), 1, {0, 1}, {});
    return sweep;
  }

  Scratch m_scratch;
  std::string m_sweeps = writeSweeps(m_scratch, "sweeps", 4);
  std::string m_poses = writePoses(m_scratch, 4);
};

TEST_F(OnADrive, TheFrameBeforeIsASideB) {
  NormalsEvaluator evaluator(normalsBackends(), 1);
  const auto against = [&](const Input& input) {
    NormalsReport report =
        NormalsReport::blank({}, input, {sideOf("cpu", kSettings), sideOf("previous", kSettings)});
    evaluator.answer(report, {.answerAlone = true});
    return report;
  };
  for (const std::size_t number : {2, 3, 0, 1}) {
    const NormalsReport report = against(frame(number, m_poses));
    ASSERT_TRUE(report.comparison) << report.sides[1].refusal;
    // Without the turn of the poses, walls would be 2 degrees apart.
    EXPECT_LT(report.comparison->all.median, 0.01);
    EXPECT_GT(report.comparison->all.count, report.run(0)->result->voxels.size() / 2);
    EXPECT_LT(report.comparison->wrongWayShare(), 0.01);
    EXPECT_EQ(report.warnings().size(), number == 0 ? 1 : 0);
  }
  EXPECT_THAT(against(frame(1, "")).sides[1].refusal, HasSubstr("--poses"));
  EXPECT_THAT(against(openInput({m_sweeps + "/000001.bin"})).sides[1].refusal,
              HasSubstr("no frame of a folder"));
}

TEST_F(OnADrive, ASweepMeasuresStabilityAndRegistration) {
  const Sweep steady = swept(frame(0, m_poses), Measure::Stability, {0.45});
  EXPECT_THAT(steady.tiles[0].score.mean, testing::AllOf(testing::Gt(0.1), testing::Lt(4)));
  EXPECT_THAT(steady.definition(), HasSubstr("frames 1, 2 and 3"));
  EXPECT_THAT(messageOf([&] { swept(frame(0, ""), Measure::Stability, {0.45}); }), HasSubstr("--poses"));

  EXPECT_LT(swept(frame(0, m_poses), Measure::Registration, {0.45}).tiles[0].score.mean, 0.005);
  std::string off;
  for (const int number : {0, 1, 2, 3})
    off += poseRow(Pose{.translation = {0, 0, 0.1 * number}}.after(poseAtFrame(number)));
  EXPECT_NEAR(
      swept(frame(0, m_scratch.write("off.txt", off)), Measure::Registration, {0.45}).tiles[0].score.mean,
      0.1, 0.005);

  const Sweep halves = swept(frame(0, ""), Measure::Registration, {0.01, 0.6});
  EXPECT_THAT(halves.definition(), HasSubstr("half of the points"));
  EXPECT_THAT(contenders(halves), ElementsAre(1));
  EXPECT_LT(halves.tiles[1].score.mean, 0.01);
}

}  // namespace
}  // namespace voxelscope::test
