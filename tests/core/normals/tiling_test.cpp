// Tiles change how much memory a run takes, and not a bit of its result.

#include "core/cloud/point_normals.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/cpu/cpu_runner.hpp"
#include "core/normals/tiling/tiled_runner.hpp"
#include "tests/support/clouds.hpp"

#include <hwy/targets.h>

#include <cfloat>

namespace voxelscope::test {
namespace {

/// Returns the tiles.
std::vector<CloudTile> expectSameInTiles(const CloudPtr& cloud, const NormalsSettings& settings,
                                         std::size_t tilePoints) {
  const auto runner = prepareTiled(prepareCpu, cloud, 2, tilePoints);
  runner->run(settings, {});
  const NormalsResultPtr tiled = runner->result({});
  const NormalsResultPtr whole = normalsOf("cpu", cloud, settings);
  EXPECT_TRUE(sameBits(*tiled, *whole));
  EXPECT_EQ(tiled->points.outOfRange, whole->points.outOfRange);
  std::size_t points = 0;
  for (const CloudTile& tile : tiled->tiles) points += tile.points;
  EXPECT_EQ(points, whole->points.used);
  return tiled->tiles;
}

TEST(Tiles, GiveTheSameBitsByEveryMethodWithStraysAndOutliers) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    Points points = mixedScene(12'000, seed);
    for (const Vec3f& point : grid({2, 2, 2}, {0.03125F, 0, 0}, {0, 0.03125F, 0}, 60))
      points.push_back(point);  // Full of ties.
    points.insert(points.end(),
                  {{NAN, 0, 0}, {-INFINITY, 0, 0}, {FLT_MAX, 0, 0}, {1e9F, -1e9F, 1e9F}, {0, 40, 0}});
    for (const MethodInfo& info : kPlainMethods) {
      SCOPED_TRACE(info.key);
      NormalsSettings settings = settingsFor(info.value, 0.0078125, seed == 0 ? 0.0234375 : 0.04);
      settings.neighbours = std::array{12, 40, 3}.at(seed);
      settings.keepsPoints = seed == 2;
      EXPECT_GT(expectSameInTiles(cloudOf(shuffled(points, seed), {0, 1, 5}), settings, 1500).size(), 3);
    }
  }
}

TEST(Tiles, GiveTheSameBitsWithEveryInstructionSet) {
  Points points = grid({-2, -2, 0}, {0.0625F, 0, 0}, {0, 0.0625F, 0}, 71);  // On the cells' borders.
  points.insert(points.end(), {{NAN, 0, 0}, {0, INFINITY, 0}});
  const CloudPtr cloud = cloudOf(shuffled(points, 1));
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_GT(expectSameInTiles(cloud, {0.0625, 0.15}, 1000).size(), 3);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Tiles, MissNoNeighbourWhereFloatsAreCoarserThanCells) {
  for (const float far : {0.0F, 3e4F, -2e6F, 3e8F}) {
    const float step = std::max(0.05F, std::abs(far) * 0x1p-23F);
    const Points points = grid({far, far, 1}, {step, 0, 0}, {0, step, 0}, 150);
    const CloudPtr cloud = withPoints({}, {}, {points.begin(), points.end()});  // With no origin.
    for (const Method method : {Method::Radius, Method::Nearest})
      EXPECT_GT(expectSameInTiles(cloud, settingsFor(method, 0.05, 3.0001 * step), 4000).size(), 3) << far;
  }
}

TEST(Tiles, KeepTheLatticeOfGeoreferencedData) {
  std::vector<Vec3d> positions;
  for (const Vec3f& point : mixedScene(8000, 1))
    positions.push_back(Vec3d{512'703.3, 5'403'507.7, 301} + point.as<double>());
  const std::vector<CloudTile> tiles = expectSameInTiles(cloudOfDoubles(positions), {0.013, 0.05}, 1000);
  for (const Vec3d& position : positions)
    ASSERT_TRUE(std::ranges::any_of(tiles, [&](const CloudTile& tile) {
      return tile.bounds.contains(position);
    })) << position;
}

TEST(Tiles, StayWithinTheirSizeUnlessCuttingCannotHelp) {
  const CloudPtr city = openCloud({"sample:city?points=600000"});
  for (const CloudTile& tile : expectSameInTiles(city, {0.1, 0.3}, 50'000))
    EXPECT_LT(tile.points + tile.haloPoints, 52'000);
  EXPECT_GT(expectSameInTiles(city, {.voxel = 0.1, .radius = 0.3, .keepsPoints = true}, 200'000).size(), 2);
  EXPECT_EQ(expectSameInTiles(cloudOf(Points(5000, {1, 2, 3})), {}, 100).size(), 1);
  EXPECT_EQ(expectSameInTiles(cloudOf(mixedScene(1000, 1)), {0.05, 50}, 100).size(), 1);
  EXPECT_EQ(expectSameInTiles(cloudOf({}), settingsFor(Method::Nearest, 1, 1), 100).size(), 0);
}

TEST(Tiles, ReportProgressAndStopBetweenTiles) {
  const auto runner = prepareTiled(prepareCpu, cloudOf(mixedScene(8000, 1)), 2, 1000);
  std::stop_source stop;
  std::vector<double> progress;
  const auto stopHalfWay = [&](const std::string&, double fraction) {
    progress.push_back(fraction);
    if (fraction >= 0.5) stop.request_stop();
  };
  EXPECT_THROW(runner->run({0.01, 0.03}, {stop.get_token(), stopHalfWay}), Cancelled);
  EXPECT_LT(progress.back(), 0.7);
  const Lap lap = runner->run({0.01, 0.03}, {});
  EXPECT_EQ(std::ranges::count(lap.trace, "normals", &Span::name), runner->result({})->tiles.size());
  EXPECT_EQ(endMs(lap.trace), lap.ms);
}

}  // namespace
}  // namespace voxelscope::test
