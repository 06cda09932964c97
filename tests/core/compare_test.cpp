#include "core/compare/comparison.hpp"
#include "tests/support/clouds.hpp"

namespace voxelscope::test {
namespace {

NormalsResult planeResult() {
  return *normalsOf("cpu", cloudOf(grid({0.5F, 0.5F, 2.5F}, {1, 0, 0}, {0, 1, 0}, 10)), {1, 1.5});
}

TEST(Angle, IgnoresSignAndResolvesTinyAngles) {
  EXPECT_EQ(signFreeAngle({0, 0, 1}, {0, 0, -1}), 0);
  EXPECT_DOUBLE_EQ(signFreeAngle({0, 0, 1}, {1, 0, 0}), 90);
  EXPECT_NEAR(signFreeAngle({0, 0, 1}, {1e-8F, 0, 1}), 5.7296e-7, 1e-10);
}

TEST(Comparison, SortsVoxelsIntoMatchedInvalidFlippedAndUnstable) {
  NormalsResult a = planeResult();
  NormalsResult b = a;
  b.voxels[10].normal = -b.voxels[10].normal;
  b.voxels[11].normal = normalized(Vec3f{1, 0, -1});
  b.voxels[12].setNormal({1, 0, 0}, 0, b.voxels[12].neighbours(), Status::Unstable);
  b.voxels[13].setNoNormal(2);
  b.voxels.erase(b.voxels.begin() + 50);
  a.voxels.erase(a.voxels.begin());
  a.voxels.pop_back();

  const Comparison comparison = compareNormals(a, b);
  EXPECT_EQ(comparison.matched, 97);
  EXPECT_EQ(comparison.onlyInA, 1);
  EXPECT_THAT(comparison.onlyInB, testing::ElementsAre(0, 98));
  EXPECT_EQ(comparison.invalid, 1);
  EXPECT_EQ(comparison.invalidOnOneSide, 1);
  EXPECT_EQ(comparison.signFlips, 1);
  EXPECT_EQ(comparison.all.count, 96);
  EXPECT_NEAR(comparison.all.mean, 135.0 / 96, 1e-5);
  EXPECT_NEAR(comparison.all.max, 90, 1e-5);
  EXPECT_EQ(comparison.all.median, 0);
  EXPECT_EQ(comparison.stable.count, 95);
  EXPECT_NEAR(comparison.stable.max, 45, 1e-5);
  EXPECT_TRUE(std::isnan(comparison.voxels[12].angle));
}

TEST(Comparison, CountsATieAndKeepsItsErrorInTheOverallFigures) {
  const auto withFourthPointAt = [](float z) {
    return normalsOf("cpu", cloudOf({{0, 0, 0}, {0.6F, 0, 0}, {0, 0.6F, 0}, {0, 0, z}}), {0.25, 1});
  };
  const Comparison disputed = compareNormals(*withFourthPointAt(-0.9999999F), *withFourthPointAt(-1));
  EXPECT_EQ(disputed.tiePairs, 1);
  EXPECT_EQ(disputed.tieVoxels, 2);
  EXPECT_EQ(disputed.neighboursDiffer, 2);
  EXPECT_GT(disputed.all.max, 10);
  EXPECT_EQ(disputed.sameNeighbours.max, 0);

  const Comparison agreed = compareNormals(*withFourthPointAt(-1), *withFourthPointAt(-1));
  EXPECT_EQ(agreed.tiePairs, 1);
  EXPECT_EQ(agreed.neighboursDiffer, 0);
  EXPECT_EQ(compareNormals(*withFourthPointAt(-0.99F), *withFourthPointAt(-0.99F)).tiePairs, 0);
}

TEST(Comparison, RefusesResultsOnDifferentGrids) {
  NormalsResult other = planeResult();
  other.settings.voxel = 2;
  EXPECT_THROW(compareNormals(planeResult(), other), Error);
}

}  // namespace
}  // namespace voxelscope::test
