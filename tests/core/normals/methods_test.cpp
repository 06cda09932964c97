// Every method and orientation, on every backend that has it.

#include "core/base/random.hpp"
#include "core/io/open_cloud.hpp"
#include "tests/core/normals/truth.hpp"
#include "tests/support/files.hpp"

namespace voxelscope::test {
namespace {

class EveryMethod : public BackendTest {
protected:
  static bool has(Method method) { return normalsBackends().require(GetParam()).has(method); }
  static bool isOurs() { return has(Method::MultiScale); }
  /// PCL's float32 solver is off by over a tenth of a degree where neighbours nearly fill a ball.
  static double degrees() { return isOurs() ? 0.005 : 0.2; }
};

TEST_P(EveryMethod, MatchesBruteForceOrIsDeclined) {
  for (const MethodInfo& info : kPlainMethods) {
    for (std::uint64_t seed = 1; seed <= 2; ++seed) {
      SCOPED_TRACE(info.key);
      Random random(seed + 10 * static_cast<std::uint64_t>(info.value));
      NormalsSettings settings =
          settingsFor(info.value, random.between(0.05F, 0.1F), random.between(0.1F, 0.2F));
      settings.neighbours = static_cast<double>(4 + random.below(20));
      const CloudPtr cloud = cloudOf(mixedScene(2500, seed), {0.3, -2, 4});
      if (has(info.value)) {
        expectTrueNormals(*run(cloud, settings), degrees());
      } else {
        EXPECT_THROW(run(cloud, settings), Declined);
      }
    }
  }
}

TEST_P(EveryMethod, TakesAllWhereThereAreFewerThanK) {
  if (!has(Method::Nearest)) GTEST_SKIP() << "it has no k nearest";
  const NormalsSettings settings{.voxel = 0.1, .method = Method::Nearest, .neighbours = kMostNearest};
  EXPECT_EQ(run(cloudOf({{0, 0, 1}, {9, 0, 1}}), settings)->counts.none, 2);
  expectTrueNormals(*run(cloudOf(mixedScene(40, 1)), settings), degrees());
  expectTrueNormals(*run(cloudOf(mixedScene(500, 1)), settings), degrees());
}

TEST_P(EveryMethod, CopesWithOutliersWideSpheresAndNoPoints) {
  if (!isOurs()) GTEST_SKIP() << "it declines these";
  Points points = mixedScene(700, 5);
  points.insert(points.begin() + 70, {{1e9F, -1e9F, 1e9F}, {-1e6F, 0, 0}, {NAN, 0, 0}});
  for (const MethodInfo& info : kPlainMethods) {
    SCOPED_TRACE(info.key);
    NormalsSettings settings = settingsFor(info.value, 0.004, 0.17);
    settings.growth = 1;
    expectTrueNormals(*run(cloudOf(points, {0, 0, 1}), settings), degrees());
    EXPECT_TRUE(run(cloudOf({}), settings)->voxels.empty());
  }
}

TEST_P(EveryMethod, FacesAChosenPointOrAxis) {
  for (const char* target : {"0,0,0.2", "-x", "up"}) {
    const auto result = run(cloudOf(sphere({}, 1, 2000, 1), {9, 9, 9}),
                            {.voxel = 0.2, .radius = 0.5, .orientation = parseOrientation(target)});
    ASSERT_EQ(result->counts.ok, result->voxels.size());
    for (const Voxel& voxel : result->voxels) {
      const float facing = target[0] == '0' ? -dot(voxel.normal, voxel.centroid)
                                            : (target[0] == '-' ? -voxel.normal.x : voxel.normal.z);
      ASSERT_GE(facing, 0) << target << voxel.centroid;
    }
  }
}

TEST_P(EveryMethod, KeepsGivenCentroidsEvenInOneCell) {
  const Points points = mixedScene(900, 6);
  const NormalsSettings settings{.voxel = 0.2, .radius = 0.3, .keepsPoints = true};
  if (GetParam() == "cuda-basic") {
    EXPECT_THROW(run(cloudOf(points), settings), Declined);
    return;
  }
  const auto result = run(cloudOf(points), settings);
  ASSERT_EQ(result->voxels.size(), points.size());
  for (const Voxel& voxel : result->voxels) ASSERT_EQ(std::ranges::count(points, voxel.centroid), 1);
  expectTrueNormals(*result, degrees());
}

TEST_P(EveryMethod, AgreesWithPclOnTheNearestOfARealScan) {
  REQUIRE_DATA(kRoomScan);
  if (!has(Method::Nearest)) GTEST_SKIP() << "it has no k nearest";
  const NormalsSettings settings{.voxel = 0.05, .method = Method::Nearest};
  const NormalsReport report = reportOn(openCloud({dataPath(kRoomScan)}), sideOf("pcl", settings),
                                        sideOf(GetParam(), settings), GetParam() == "open3d");
  ASSERT_TRUE(report.comparison);
  EXPECT_GE(report.comparison->sameNeighbours.count, 4790);
  EXPECT_LE(report.comparison->sameNeighbours.p95, 0.0002);
  EXPECT_LE(report.comparison->sameNeighbours.max, 0.05);
}

INSTANTIATE_TEST_SUITE_P(Normals, EveryMethod, testing::ValuesIn(normalsBackends().names()), backendTestName);

TEST(MultiScale, StaysSmallBesideAnEdgeAndGrowsWhereThePointsAreSparse) {
  Points points = grid({0.01F, 0.01F, 0.01F}, {0.02F, 0, 0}, {0, 0.02F, 0}, 30);
  for (const Vec3f& point : grid({0.01F, 0.01F, 0.03F}, {0, 0, 0.02F}, {0, 0.02F, 0}, 30))
    points.push_back(point);
  for (const Vec3f& point : grid({5, 0, 0}, {0.09F, 0, 0}, {0, 0.09F, 0}, 9)) points.push_back(point);
  const auto result =
      normalsOf("cpu", cloudOf(points), {.voxel = 0.02, .radius = 0.05, .method = Method::MultiScale});
  for (const Voxel& voxel : result->voxels) {
    if (voxel.centroid.x < 0.068F) continue;
    ASSERT_LT(signFreeAngle(voxel.normal, {0, 0, 1}), 0.01) << voxel.centroid;
  }
}

TEST(GrowingRadius, WarnsWhereTheSensorIsSoFarThatItCannotGrow) {
  const auto warningsFrom = [](Vec3d sensor) {
    return resultWarnings(
        *normalsOf("cpu", cloudOf(mixedScene(2000, 1), sensor), settingsFor(Method::Growing, 0.1, 0.2)));
  };
  EXPECT_THAT(warningsFrom({0, 0, 2}), testing::IsEmpty());
  EXPECT_THAT(warningsFrom({0, 0, 5000}), testing::ElementsAre(testing::HasSubstr("at its limit of 2 m")));
}

TEST(FarVoxels, AreWarnedOfWhetherOrNotTheResultHasCountedThem) {
  std::vector<Vec3f> points = grid({0, 0, 0}, {0.1F, 0, 0}, {0, 0.1F, 0}, 200);
  points.insert(points.end(), {{30'000, 0, 0}, {0, 0, -30'000}, {0, 20'000, 0}});
  NormalsResult result = *normalsOf("cpu", cloudOf(points), {.voxel = 0.1, .radius = 0.3});
  const auto twoVoxels = testing::ElementsAre(testing::HasSubstr("resolve a 0.1 m cell well: 2 voxels"));
  EXPECT_THAT(resultWarnings(result), twoVoxels);
  result.doubtful.reset();
  EXPECT_THAT(resultWarnings(result), twoVoxels);
}

TEST(Orientation, ReadsWhatItWrites) {
  for (const char* text : {"viewpoint", "+x", "-z", "1.5,-2,5400000.125"})
    EXPECT_EQ(orientationText(parseOrientation(text)), text);
  for (const char* text : {"", "down", "1,2", "1,2,nan", "1,2,3,4"})
    EXPECT_THROW(parseOrientation(text), UsageError) << text;
}

}  // namespace
}  // namespace voxelscope::test
