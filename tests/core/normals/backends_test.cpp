// One suite for every backend on PCL's grid. Open3D has a grid of its own, and so a suite of its own too.

#include "core/base/random.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/compare/comparison.hpp"
#include "tests/core/normals/truth.hpp"
#include "tests/support/files.hpp"

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class EveryBackend : public BackendTest {
protected:
  /// These two sum in float32, and may decline what their method cannot do.
  static bool isBaseline() { return isPcl() || GetParam() == "cuda-basic"; }

  static void expectTruth(const Points& points, const NormalsResult& result) {
    expectTrueVoxels(points, result, isBaseline() ? 1e-5 : 1e-7);
    expectTrueNormals(result, isBaseline() ? 0.1 : 0.005);
  }
};

TEST_P(EveryBackend, MatchesBruteForceOnRandomScenes) {
  VoxelCounts seen;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Random random(seed);
    const double voxel = random.between(0.04F, 0.12F);
    const Points points = mixedScene(5000, seed);
    const auto result = run(cloudOf(points, {0.3, -2, 4}), {voxel, voxel * random.between(1.2F, 4)});
    expectTruth(points, *result);
    seen = {seen.ok + result->counts.ok, seen.unstable + result->counts.unstable,
            seen.none + result->counts.none};
  }
  EXPECT_THAT((std::array{seen.ok, seen.unstable, seen.none}), testing::Each(testing::Gt(10)));
}

TEST_P(EveryBackend, HandlesAnyRatioOfRadiusToVoxel) {
  const Points points = mixedScene(500, 7);
  for (const double ratio : {0.01, 0.7, 1.0, 6.0, 12.0, 12.5, 30.0, 38.0, 39.0, 500.0, 1e7}) {
    SCOPED_TRACE(ratio);
    const NormalsSettings settings{0.03, 0.03 * ratio};
    if (GetParam() == "cuda-basic" && ratio > 32) {
      EXPECT_THAT(messageOf<Declined>([&] { run(cloudOf(points), settings); }), HasSubstr("32 voxels"));
    } else {
      expectTruth(points, *run(cloudOf(points), settings));
    }
  }
}

TEST_P(EveryBackend, FindsExactPlanesOnEachAxisFacingTheViewpoint) {
  for (int axis = 0; axis < 3; ++axis) {
    std::array<Vec3f, 3> axes{};
    for (int k = 0; k < 3; ++k) axes[k][(axis + k) % 3] = 1;
    const Points plane =
        grid(axes[0] * 1.02F - (axes[1] + axes[2]) * 0.3F, axes[1] * 0.02F, axes[2] * 0.02F, 30);
    for (const double side : {-5.0, 5.0}) {
      const auto result = run(cloudOf(plane, axes[0].as<double>() * side), {0.05, 0.15});
      ASSERT_GT(result->voxels.size(), 100);
      for (const Voxel& voxel : result->voxels) {
        ASSERT_EQ(voxel.status(), Status::Ok);
        ASSERT_LT(length(voxel.normal - axes[0] * (side < 0 ? -1.0F : 1.0F)), 1e-4) << voxel.normal;
        ASSERT_LT(voxel.curvature, 1e-5);
      }
    }
  }
}

TEST_P(EveryBackend, FindsTheNormalsOfASphere) {
  const Vec3f centre{3, -2, 1};
  const auto result = run(cloudOf(sphere(centre, 1, 60'000, 1), centre.as<double>()), {0.05, 0.15});
  ASSERT_EQ(result->counts.ok, result->voxels.size());
  for (const Voxel& voxel : result->voxels)
    ASSERT_GT(dot(voxel.normal, normalized(centre - voxel.centroid)), std::cos(0.04));
}

TEST_P(EveryBackend, NeedsThreeNeighboursStrictlyInsideTheRadius) {
  const Points corner{{0, 0, 1}, {0.5F, 0, 1}, {0, 0.5F, 1}};
  EXPECT_EQ(run(cloudOf(corner), {0.25, 0.5})->counts.none, 3);
  const auto result = run(cloudOf(corner), {0.25, 0.501});
  EXPECT_EQ(result->counts.validNormals, 1);
  EXPECT_EQ(result->voxels[0].neighbours(), 3);
  EXPECT_NEAR(result->voxels[0].normal.z, -1, 1e-6);
  EXPECT_EQ(result->voxels[1].neighbours(), 2);
  EXPECT_FALSE(result->voxels[1].hasNormal());
}

TEST_P(EveryBackend, CallsALineUnstable) {
  const Vec3f along = normalized(Vec3f{1, 2, 3});
  Points line(200);
  for (std::size_t i = 0; i < line.size(); ++i)
    line[i] = Vec3f{1, 0, 0} + along * (0.01F * static_cast<float>(i));
  const auto result = run(cloudOf(line), {0.05, 0.2});
  EXPECT_EQ(result->counts.unstable, result->voxels.size());
  EXPECT_THAT(resultWarnings(*result), testing::ElementsAre(HasSubstr("unstable")));
  if (isPcl()) return;  // PCL 1.13 gives NaN for some of these.
  for (const Voxel& voxel : result->voxels) EXPECT_NEAR(dot(voxel.normal, along), 0, 1e-3);
}

TEST_P(EveryBackend, UsesPclsCellRuleOnCellBorders) {
  const Points points = grid({-1, -1, 0.3F}, {0.1F, 0, 0}, {0, 0.1F, 0.1F}, 21);
  expectTrueVoxels(points, *run(cloudOf(points), {0.1, 0.3}), 1e-6);
}

TEST_P(EveryBackend, CountsAndSkipsNonFinitePoints) {
  Points points = mixedScene(3000, 3);
  for (std::size_t i = 0; i < points.size(); i += 6)
    points[i][static_cast<int>(i % 5 % 3)] = i % 4 == 0 ? NAN : -INFINITY;
  const auto result = run(cloudOf(points), {0.1, 0.3});
  expectTruth(points, *result);
  EXPECT_EQ(result->points.nonFinite, 500);
  EXPECT_EQ(result->points.used, 2500);
  EXPECT_EQ(result->points.outOfRange, 0);
}

TEST_P(EveryBackend, CopesWithNoPointsAndWithOne) {
  for (const Points& nothing : {Points{}, Points{{NAN, 0, 0}}}) {
    if (isPcl()) {
      EXPECT_THROW(run(cloudOf(nothing), {}), Declined);
    } else {
      EXPECT_TRUE(run(cloudOf(nothing), {})->voxels.empty());
    }
  }
  const Points duplicates(64, {-1.5F, 2.25F, 3});
  const auto result = run(cloudOf(duplicates), {});
  ASSERT_EQ(result->voxels.size(), 1);
  EXPECT_EQ(result->voxels[0].centroid, duplicates[0]);
  EXPECT_EQ(result->voxels[0].points, 64);
  EXPECT_EQ(result->voxels[0].status(), Status::None);
}

TEST_P(EveryBackend, IsUnaffectedByFarOutliersOrDeclines) {
  for (const Vec3f outlier : {Vec3f{1e6F, 0, 0}, Vec3f{-1e6F, 1e6F, -1e6F}, Vec3f{1e9F, -1e9F, 1e9F}}) {
    SCOPED_TRACE(outlier);
    Points points = mixedScene(2000, 5);
    points.insert(points.begin() + 700, {outlier, outlier, outlier * 1.0000001F});
    if (isBaseline()) {
      EXPECT_THAT(messageOf<Declined>([&] {
                    run(cloudOf(points), {0.1, 0.3});
                  }),
                  HasSubstr(isPcl() ? "overflows" : "keys"));
    } else {
      expectTruth(points, *run(cloudOf(points), {0.1, 0.3}));
    }
  }
}

TEST_P(EveryBackend, KeepsMillimetresAtUtmCoordinates) {
  const Vec3d corner{500'003.012, 5'400'007.013, 301.014};
  const Vec3d normal = normalized(Vec3d{-0.3, -0.1, 1});
  std::vector<Vec3d> plane;
  for (const Vec3f& p : grid({}, {0.07F, 0, 0}, {0, 0.07F, 0}, 50))
    plane.push_back(corner + Vec3d{p.x, p.y, 0.3 * p.x + 0.1 * p.y});
  const auto result = run(cloudOfDoubles(plane), {0.3, 0.9});
  ASSERT_GT(result->voxels.size(), 100);
  std::set<std::array<double, 3>> cells;
  for (const Vec3d& p : plane)
    cells.insert({std::floor(p.x / 0.3), std::floor(p.y / 0.3), std::floor(p.z / 0.3)});
  EXPECT_EQ(result->voxels.size(), cells.size()) << "the lattice must stay anchored at the file's zero";
  for (const Voxel& voxel : result->voxels) {
    ASSERT_NEAR(dot(result->position(voxel) - corner, normal), 0, 1e-4);
    ASSERT_LT(signFreeAngle(voxel.normal, normal.as<float>()), 0.02);
  }
}

TEST_P(EveryBackend, RemembersNothingBetweenRuns) {
  const CloudPtr cloud = cloudOf(mixedScene(4000, 9));
  const auto runner = normalsBackends().require(GetParam()).prepare(cloud, 2);
  for (const NormalsSettings& settings :
       {NormalsSettings{0.2, 0.5}, {0.004, 0.012}, {0.05, 0.7}, {0.02, 0.06}, {0.2, 0.5}}) {
    runner->run(settings, {});
    EXPECT_TRUE(sameBits(*runner->result({}), *run(cloud, settings))) << settings.voxel;
  }
}

TEST_P(EveryBackend, StopsWhenCancelledAndWorksAfterwards) {
  const CloudPtr cloud = cloudOf(mixedScene(2000, 2));
  const auto runner = normalsBackends().require(GetParam()).prepare(cloud, 2);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(runner->run({}, {stop.get_token(), {}}), Cancelled);
  runner->run({}, {});
  EXPECT_TRUE(sameBits(*runner->result({}), *run(cloud, {})));
}

TEST_P(EveryBackend, AgreesWithPclOnTheRealRoom) {
  REQUIRE_DATA(kRoomScan);
  const CloudPtr cloud = openCloud({dataPath(kRoomScan)});
  const auto result = run(cloud, {0.05, 0.15});
  EXPECT_EQ(result->voxels.size(), 4801);
  EXPECT_EQ(result->counts.validNormals, 4801);
  const Comparison comparison = compareNormals(*result, *normalsOf("pcl", cloud, {0.05, 0.15}));
  EXPECT_EQ(comparison.matched, 4801);
  EXPECT_GE(comparison.tiePairs, 1);
  EXPECT_GE(comparison.sameNeighbours.count, 4799);
  EXPECT_LE(comparison.sameNeighbours.mean, 0.0002);
  EXPECT_LE(comparison.sameNeighbours.p95, 0.0002);
  EXPECT_LE(comparison.sameNeighbours.max, 0.05);
}

TEST_P(EveryBackend, CountsTheVoxelsOfTheRealKittiScan) {
  REQUIRE_DATA(kKittiScan);
  EXPECT_EQ(run(openCloud({dataPath(kKittiScan)}), {0.2, 0.6})->voxels.size(), 37'869);
}

std::vector<std::string> backendsOnPclsGrid() {
  std::vector<std::string> names = normalsBackends().names();
  std::erase(names, "open3d");
  return names;
}

INSTANTIATE_TEST_SUITE_P(Normals, EveryBackend, testing::ValuesIn(backendsOnPclsGrid()), backendTestName);

}  // namespace
}  // namespace voxelscope::test
