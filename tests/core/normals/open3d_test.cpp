#include "core/io/open_cloud.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <map>

namespace voxelscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Open3d : public BackendTest {};

TEST_P(Open3d, HasItsOwnGridAndSaysSo) {
  Points points = mixedScene(4000, 1);
  const Vec3d corner = cloudOf(points)->bounds.min - Vec3d{0.05, 0.05, 0.05};
  std::map<std::array<double, 3>, std::uint32_t> counts;
  for (const Vec3f& point : points) {
    const Vec3d index = (point.as<double>() - corner) / 0.1;
    ++counts[{std::floor(index.z), std::floor(index.y), std::floor(index.x)}];
  }
  points.push_back({NAN, 0, 0});

  const auto result = run(cloudOf(points), {0.1, 0.2});
  ASSERT_EQ(result->voxels.size(), counts.size());
  auto voxel = result->voxels.begin();
  for (const auto& [cell, count] : counts) {
    ASSERT_EQ(voxel->points, count);
    ASSERT_TRUE(result->cellOf(*voxel).value_or(Box<double>()).contains(result->position(*voxel)));
    ++voxel;
  }
  EXPECT_EQ(result->points.nonFinite, 1);
  EXPECT_GT(result->counts.none, 0);
  EXPECT_EQ(result->counts.validNormals, result->voxels.size() - result->counts.none);
  EXPECT_THAT(resultWarnings(*result),
              testing::AllOf(Contains(HasSubstr("count differ")), Contains(HasSubstr("makes up (0, 0, 1)"))));
}

TEST_P(Open3d, DiffersByDegreesOnItsOwnGridAndByNothingOnOurs) {
  const CloudPtr cloud = openCloud({"sample:room?points=20000"});
  const NormalsReport own = reportOn(cloud, sideOf("cpu", {0.1, 0.3}), sideOf("open3d", {0.1, 0.3}));
  EXPECT_EQ(own.comparison->matching, Matching::Nearest);
  EXPECT_GT(own.comparison->all.mean, 1);
  EXPECT_GT(own.totalMs(1), 0);
  const NormalsReport shared = reportOn(cloud, own.sides[0].side, own.sides[1].side, true);
  EXPECT_EQ(shared.comparison->matching, Matching::SameCentroids);
  EXPECT_LT(shared.comparison->stable.p99, 0.001);
}

TEST_P(Open3d, DeclinesWhatItCannotDo) {
  EXPECT_THROW(run(cloudOf({}), {}), Declined);
  EXPECT_THROW(run(cloudOf({{0, 0, 0}, {1e9F, 0, 0}}), {}), Declined);
}

INSTANTIATE_TEST_SUITE_P(Normals, Open3d, testing::Values("open3d"), backendTestName);

}  // namespace
}  // namespace voxelscope::test
