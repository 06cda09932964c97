#include "core/base/random.hpp"
#include "core/normals/inspect/inspection.hpp"
#include "tests/support/clouds.hpp"

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

/// Of the centroid nearest `at`, with voxels of 0.05, a radius of 0.16 and a millimetre of noise.
Diagnosis verdictAt(Vec3d at, const std::vector<Points>& parts, std::uint64_t seed) {
  Random random(seed);
  Points points;
  for (const Points& part : parts) {
    for (const Vec3f& point : part)
      points.push_back(point + Vec3f{random.gaussian(), random.gaussian(), random.gaussian()} * 0.001F);
  }
  const NormalsReport report =
      reportOn(cloudOf(points), sideOf("cpu", {0.05, 0.16}), sideOf("cpu", {0.05, 0.16}));
  return inspect(report, voxelNear(*report.run(0)->result, at).value_or(0)).verdict;
}

TEST(Inspection, NamesTheShapeThatWasBuilt) {
  const Vec3f corner{0.012F, 0.012F, 0.012F};
  const Vec3f x{0.01F, 0, 0};
  const Vec3f y{0, 0.01F, 0};
  const Vec3f z{0, 0, 0.01F};
  const Points floor = grid(corner, x, y, 70);
  const Points wall = grid(corner, y, z, 70);
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Random random(seed);
    Points bush(4000);
    for (Vec3f& point : bush) point = Vec3f{random.unit(), random.unit(), random.unit()} * 0.7F;
    EXPECT_EQ(verdictAt({0.35, 0.35, 0}, {floor}, seed).cause, Cause::Flat);
    EXPECT_EQ(verdictAt({0.02, 0.35, 0}, {floor}, seed).cause, Cause::Border);
    EXPECT_EQ(verdictAt({0.35, 0, 0}, {grid(corner, x, {}, 70)}, seed).cause, Cause::Line);
    EXPECT_EQ(verdictAt({2, 2, 2}, {floor, {{2, 2, 2}}}, seed).cause, Cause::TooFew);
    EXPECT_EQ(verdictAt({0, 0, 0}, {grid(corner, x * 10, y * 10, 2)}, seed).cause, Cause::Sparse);
    EXPECT_EQ(verdictAt({0.35, 0.35, 0.35}, {bush}, seed).cause, Cause::Scatter);
    EXPECT_EQ(verdictAt({0.35, 0.35, 0}, {floor, grid(corner + z * 7, x, y, 70)}, seed).cause, Cause::Layers);
    EXPECT_EQ(verdictAt({0.02, 0.02, 0.02}, {floor, wall, grid(corner, x, z, 70)}, seed).cause,
              Cause::Corner);
    for (const double away : {0.02, 0.07}) {
      const Diagnosis edge = verdictAt({away, 0.35, 0}, {floor, wall}, seed);
      EXPECT_EQ(edge.cause, Cause::Edge);
      EXPECT_THAT(edge.sentence, testing::ContainsRegex("about (85|90)°"));
    }
  }
}

TEST(Inspection, BlamesANeighbourOnTheRadiusWhereTheSidesDisputeIt) {
  const auto resultWith = [](float z) {
    return normalsOf("cpu", cloudOf({{0, 0, 0}, {0.6F, 0, 0}, {0, 0.6F, 0}, {0, 0, z}}), {0.25, 1});
  };
  NormalsReport report = NormalsReport::blank({}, {cloudOf({{0, 0, 0}}), {}}, std::vector<NormalsSide>(2));
  report.sides[0].run = NormalsRun{{"a", 1}, resultWith(-0.9999999F)};
  report.sides[1].run = NormalsRun{{"b", 1}, resultWith(-1)};
  report.compare({});
  const Diagnosis verdict = inspect(report, worstVoxels(*report.comparison, 1).at(0)).verdict;
  EXPECT_EQ(verdict.cause, Cause::Tie);
  EXPECT_THAT(verdict.sentence, HasSubstr("A used 4 neighbours and B used 3"));
}

TEST(Inspection, RecoversTheVeryFitOfEveryMethod) {
  const CloudPtr cloud = cloudOf(mixedScene(3000, 2), {0, 1, 3});
  for (const MethodInfo& info : kPlainMethods) {
    const NormalsReport report =
        reportOn(cloud, sideOf("cpu", settingsFor(info.value, 0.1, 0.2)), sideOf("cpu", {0.1, 0.4}));
    const NormalsResult& result = *report.run(0)->result;
    for (std::uint32_t i = 0; i < result.voxels.size(); i += 41) {
      const Inspection found = inspect(report, i);
      ASSERT_EQ(found.points.size(), result.voxels[i].points);
      const auto inside = [&](const Voxel& other) {
        return length(result.position(other) - found.a.position) <= found.a.radius * 1.000001;
      };
      ASSERT_EQ(std::ranges::count_if(result.voxels, inside), result.voxels[i].neighbours()) << info.key;
      if (result.voxels[i].status() != Status::Ok) continue;
      ASSERT_LT(signFreeAngle(found.a.spread.value_or(PrincipalAxes()).axes[0].as<float>(),
                              result.voxels[i].normal),
                0.005)
          << info.key;
    }
  }
}

TEST(Inspection, ListsTheWorstFirstAndLeavesOutVoxelsWithNoAngle) {
  Comparison comparison;
  for (const float angle : {1.0F, NAN, 30.0F, 2.0F}) comparison.voxels.push_back({0, angle});
  EXPECT_THAT(worstVoxels(comparison, 9), testing::ElementsAre(2, 3, 0));
}

}  // namespace
}  // namespace voxelscope::test
