#include "core/normals/compare/gate.hpp"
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

TEST(Comparison, MatchesDifferentGridsByTheNearestCentroid) {
  const CloudPtr cloud = cloudOf(mixedScene(3000, 5));
  const auto a = normalsOf("cpu", cloud, {0.07, 0.3});
  const auto b = normalsOf("cpu", cloud, {0.11, 0.3});
  const Comparison comparison = compareNormals(*a, *b);
  EXPECT_EQ(comparison.matching, Matching::Nearest);
  EXPECT_EQ(comparison.unmatched(), 0);
  EXPECT_FALSE(comparison.comparesNeighbours);
  for (std::size_t i = 0; i < a->voxels.size(); ++i) {
    const auto distance = [&](const Voxel& other) { return length(other.centroid - a->voxels[i].centroid); };
    ASSERT_EQ(distance(b->voxels.at(comparison.voxels[i].match)),
              distance(std::ranges::min(b->voxels, {}, distance)));
  }
}

TEST(Comparison, MatchesTwoRadiiByCellAndClaimsNoTies) {
  const CloudPtr cloud = cloudOf(mixedScene(3000, 5));
  const Comparison comparison =
      compareNormals(*normalsOf("cpu", cloud, {0.1, 0.2}), *normalsOf("cpu", cloud, {0.1, 0.4}));
  EXPECT_EQ(comparison.matching, Matching::ByCell);
  EXPECT_EQ(comparison.sameNeighbours.count + comparison.neighboursDiffer + comparison.tiePairs, 0);
  EXPECT_GT(comparison.invalidOnOneSide, 0);
  EXPECT_LE(comparison.all.count + comparison.invalid, comparison.matched);
}

TEST(Comparison, SeesATieForTheLastOfTheNearest) {
  const auto withFourthPointAt = [](float z) {
    return normalsOf("cpu", cloudOf({{0, 0, 0}, {0.6F, 0, 0}, {0, 1, 0}, {0, 0, z}}),
                     {.voxel = 0.3, .method = Method::Nearest, .neighbours = 3});
  };
  const Comparison comparison = compareNormals(*withFourthPointAt(0.999999F), *withFourthPointAt(1.000001F));
  EXPECT_TRUE(comparison.voxels[0].tie && comparison.voxels[0].neighboursDiffer);
  EXPECT_NEAR(comparison.voxels[0].angle, 90, 1e-3);
}

TEST(Gate, FailsOnLargeAnglesOnMissingNormalsAndOnNothingToCompare) {
  const NormalsResult a = planeResult();
  NormalsResult b = a;
  b.voxels[5].normal = normalized(Vec3f{1, 0, 1});
  AccuracyGate gate;
  gate.meanDegrees = 0.5;
  EXPECT_THAT(gate.failures(compareNormals(a, b)), testing::IsEmpty());
  gate.maxDegrees = 44;
  EXPECT_THAT(gate.failures(compareNormals(a, b)),
              testing::ElementsAre(testing::HasSubstr("largest angle is 45°")));
  b.voxels[5].setNoNormal(0);
  b.voxels.pop_back();
  EXPECT_THAT(gate.failures(compareNormals(a, b)), testing::ElementsAre(testing::HasSubstr("2 voxels (2%)")));
  b.voxels.clear();
  gate.missingPercent = 100;
  EXPECT_THAT(gate.failures(compareNormals(a, b)), testing::ElementsAre(testing::HasSubstr("No pair")));
}

}  // namespace
}  // namespace voxelscope::test
