#include "core/cloud/survey.hpp"
#include "tests/support/clouds.hpp"

namespace voxelscope::test {
namespace {

TEST(Origin, IsZeroForOrdinaryDataEvenWithAnOutlier) {
  Points points = mixedScene(500, 1);
  points.push_back({1e9F, 1e9F, 1e9F});
  const CloudPtr cloud = cloudOf(points);
  EXPECT_EQ(cloud->origin, Vec3d{});
  EXPECT_EQ(cloud->bounds.max.x, 1e9);
}

TEST(Origin, IsRoundAndNearTheBulkOfGeoreferencedData) {
  std::vector<Vec3d> positions(700);  // Rays with no return.
  for (const Vec3f& p : mixedScene(500, 1))
    positions.push_back(Vec3d{512'701.234, 5'403'549.876, 300} + p.as<double>());
  const CloudPtr cloud = cloudOfDoubles(positions);
  EXPECT_EQ(cloud->origin, (Vec3d{512'700, 5'403'550, 0}));
  for (std::size_t i = 700; i < positions.size(); ++i)
    ASSERT_LT(length(cloud->position(i) - positions[i]), 2e-5);
}

TEST(Origin, KeepsAFiniteDoubleFinite) {
  const CloudPtr cloud = cloudOfDoubles({{0, 0, 0}, {1, 1, 1}, {1e300, 0, 0}});
  EXPECT_TRUE(isFinite(cloud->points[2]));
  EXPECT_EQ(cloud->bounds.max.x, 1e300);
}

TEST(Survey, FindsTheSpacingOfAGridDespiteDuplicatesOrderAndSize) {
  for (const int side : {40, 700}) {
    Points points = grid({}, {0.01F, 0, 0}, {0, 0.01F, 0}, side);
    const double spacing = surveyCloud(*cloudOf(points)).spacing;
    EXPECT_NEAR(spacing, 0.01, 0.002) << side;
    EXPECT_EQ(surveyCloud(*cloudOf(shuffled(points, 1))).spacing, spacing);
    const Points copy = points;
    points.insert(points.end(), copy.begin(), copy.end());
    EXPECT_NEAR(surveyCloud(*cloudOf(points)).spacing, 0.01, 0.002) << side;
  }
  EXPECT_EQ(surveyCloud(*cloudOf(Points(200'000, {1, 2, 3}))).spacing, 0);
  EXPECT_EQ(surveyCloud(*cloudOf({})).spacing, 0);
}

TEST(Survey, LeavesOutliersOutOfTheBulk) {
  Points points = mixedScene(2000, 1);
  points.push_back({-1e9F, 1e9F, 3e38F});
  EXPECT_LT(length(surveyCloud(*cloudOf(points)).bulk.size()), 5);
}

}  // namespace
}  // namespace voxelscope::test
