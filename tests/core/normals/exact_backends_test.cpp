// What cpu and cuda promise beyond the others: the same bits always, for any extent.

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/cpu/fit_batch.hpp"
#include "tests/core/normals/truth.hpp"
#include "tests/support/files.hpp"

#include <hwy/targets.h>

#include <cfloat>

namespace voxelscope::test {
namespace {

class ExactBackend : public BackendTest {};

TEST_P(ExactBackend, GivesTheSameBitsForAnyPointOrder) {
  const Points points = mixedScene(40'000, 11);
  Points sorted = points;
  std::sort(sorted.begin(), sorted.end(), [](Vec3f a, Vec3f b) {
    return std::pair(std::floor(a.y * 50), a.x) < std::pair(std::floor(b.y * 50), b.x);
  });
  for (const NormalsSettings& settings : {NormalsSettings{0.05, 0.15}, {0.004, 0.02}, {0.1, 1.5}, {0.1, 5}}) {
    const auto first = run(cloudOf(points), settings);
    EXPECT_TRUE(sameBits(*first, *run(cloudOf(points), settings)));
    EXPECT_TRUE(sameBits(*first, *run(cloudOf(sorted), settings)));
    EXPECT_TRUE(sameBits(*first, *run(cloudOf(shuffled(points, 1)), settings)));
  }
}

TEST_P(ExactBackend, GivesTheSameBitsForAnyPointOrderByEveryMethod) {
  Points points = mixedScene(10'000, 11);
  for (const Vec3f& point : grid({2, 2, 2}, {0.125F, 0, 0}, {0, 0.125F, 0}, 20))
    points.push_back(point);  // Full of ties.
  for (const MethodInfo& info : kMethods) {
    if (!normalsBackends().require(GetParam()).has(info.value)) continue;
    const NormalsSettings settings = settingsFor(info.value, 0.03, 0.25);
    EXPECT_TRUE(sameBits(*run(cloudOf(points), settings), *run(cloudOf(shuffled(points, 1)), settings)))
        << info.key;
  }
}

TEST_P(ExactBackend, GivesTheSameNormalsAfterAShiftByWholeCells) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    // The voxel and the coordinates are exact in binary, and so are the centroids, at one point a cell.
    Random random(seed);
    const auto cells = [&] {
      return (static_cast<double>(random.below(seed < 3 ? 4000 : 80'000'000)) - 2000) / 16;
    };
    const Vec3d shift{cells(), cells(), cells()};
    std::vector<Vec3d> here, there;
    for (int i = 0; i < 900; ++i) {
      const auto jitter = [&] { return static_cast<double>(random.below(16)) / 256; };
      here.push_back(
          {std::fmod(i, 30) / 16 - 1 + jitter(), std::floor(i / 30.0) / 16 - 1 + jitter(), 3 * jitter()});
      there.push_back(here.back() + shift);
    }
    const NormalsSettings settings{
        .voxel = 0.0625, .radius = 0.1875, .orientation = Orientation::along(UpAxis::PlusZ)};
    const auto a = run(cloudOfDoubles(here), settings);
    const auto b = run(cloudOfDoubles(there), settings);
    ASSERT_EQ(a->voxels.size(), b->voxels.size());
    for (std::size_t i = 0; i < a->voxels.size(); ++i) {
      ASSERT_EQ(a->position(a->voxels[i]) + shift, b->position(b->voxels[i])) << seed;
      ASSERT_EQ(a->voxels[i].neighbours(), b->voxels[i].neighbours()) << seed;
      ASSERT_EQ(a->voxels[i].normal, b->voxels[i].normal) << seed;
    }
  }
}

TEST_P(ExactBackend, MissesNoNeighbourOnCellBorders) {
  for (const float offset : {-0.7F, 100.0F, 1500.0F}) {
    const Points points = grid({offset, offset, 0.3F}, {0.05F, 0, 0}, {0, 0.05F, 0}, 30);
    for (const double radius : {0.1, 0.15, 0.150001, 0.25})
      expectTrueNormals(*run(cloudOf(points), {0.05, radius}), 0.005);
  }
}

TEST_P(ExactBackend, KeepsTheBitsOfTheRestWhenAnOutlierIsAdded) {
  const Points points = mixedScene(6000, 4);
  const auto alone = run(cloudOf(points), {0.05, 0.15});
  for (const float far : {30.0F, 900.0F, 1e6F, 1e12F}) {
    Points withOutlier = points;
    withOutlier.push_back({far, -far, far});
    NormalsResult result = *run(cloudOf(withOutlier), {0.05, 0.15});
    EXPECT_EQ(result.voxels.back().centroid, withOutlier.back());
    result.voxels.pop_back();
    EXPECT_TRUE(sameBits(result, *alone)) << far;
  }
}

TEST_P(ExactBackend, IsUnmovedByOneOutlierOfAnySizeOnAnyAxis) {
  const NormalsSettings settings{
      .voxel = 0.1, .radius = 0.3, .orientation = Orientation::along(UpAxis::PlusZ)};
  for (const Vec3d corner : {Vec3d{}, Vec3d{512'703, 5'403'503, 300}}) {
    std::vector<Vec3d> bulk;
    for (const Vec3f& point : mixedScene(1500, 4)) bulk.push_back(corner + point.as<double>());
    const auto alone = run(cloudOfDoubles(bulk), settings);
    for (const double far : {1e6, -1e9, double{FLT_MAX}}) {
      for (const Vec3d way : {Vec3d{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, -1, 1}}) {
        SCOPED_TRACE(way * far);
        std::vector<Vec3d> all = bulk;
        all.insert(all.begin() + 700, corner + way * far);
        NormalsResult result = *run(cloudOfDoubles(all), settings);
        EXPECT_EQ(result.points.outOfRange, far == FLT_MAX ? 1 : 0);
        EXPECT_EQ(result.points.used + result.points.outOfRange, all.size());
        std::erase_if(result.voxels,
                      [&](const Voxel& voxel) { return length(result.position(voxel) - corner) > 1e5; });
        EXPECT_EQ(result.origin, alone->origin);
        EXPECT_TRUE(sameBits(result, *alone));
      }
    }
  }
}

TEST_P(ExactBackend, CountsPointsAtTheLargestFloatAsOutOfRange) {
  Points points = mixedScene(2000, 4);
  const auto alone = run(cloudOf(points), {0.1, 0.3});
  points.insert(points.begin() + 5, {{FLT_MAX, 0, 0}, {-FLT_MAX, FLT_MAX, FLT_MAX}, {0, 1e30F, 0}});
  const auto result = run(cloudOf(points), {0.1, 0.3});
  EXPECT_TRUE(sameBits(*result, *alone));
  EXPECT_EQ(result->points.outOfRange, 3);
  EXPECT_THAT(resultWarnings(*result), testing::Contains(testing::HasSubstr("out of range")));
}

TEST_P(ExactBackend, AveragesAMillionPointsInOneCellExactly) {
  Points points(1'000'001, {7.999F, 0.001F, -4.001F});
  for (std::size_t i = 0; i < points.size(); i += 2) points[i] = {7.5F, 3.999F, -7.999F};
  expectTrueVoxels(points, *run(cloudOf(points), {4, 12}), 1e-7);
}

INSTANTIATE_TEST_SUITE_P(Normals, ExactBackend, testing::Values("cpu", "cuda"), backendTestName);

TEST(CpuBackend, GivesTheSameBitsOnAnyNumberOfThreads) {
  const CloudPtr cloud = cloudOf(mixedScene(150'000, 12));
  const NormalsSettings settings{0.01, 0.03};
  const auto expected = normalsOf("cpu", cloud, settings);
  for (const int threads : {1, 3, 7}) {
    const auto runner = normalsBackends().require("cpu").prepare(cloud, threads);
    runner->run(settings, {});
    EXPECT_TRUE(sameBits(*runner->result({}), *expected)) << threads;
  }
}

TEST(CpuBackend, GivesTheSameBitsWithEveryInstructionSet) {
  const CloudPtr cloud = cloudOf(mixedScene(20'000, 13));
  const auto expected = normalsOf("cpu", cloud, {0.03, 0.3});
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(sameBits(*normalsOf("cpu", cloud, {0.03, 0.3}), *expected)) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

/// Points, lines, planes and balls, both on a lattice, where eigenvalues tie, and off it.
NarrowMoments randomMoments(Random& random) {
  const bool onLattice = random.chance(0.5F);
  const auto number = [&] {
    return onLattice ? static_cast<float>(random.below(3)) - 1 : random.between(-1, 1);
  };
  std::vector<Vec3f> axes(random.below(4));
  for (Vec3f& axis : axes) axis = {number(), number(), number()};
  NarrowMoments moments;
  for (std::size_t left = 1 + random.below(8); left > 0; --left) {
    Vec3f offset{};
    for (const Vec3f& axis : axes) offset = offset + axis * number();
    moments.add(offset, 0x1p20F);
    if (onLattice) moments.add(-offset, 0x1p20F);
  }
  return moments;
}

TEST(FitBatch, GivesTheBitsOfTheRuleThatTheGpuFollowsWithEveryInstructionSet) {
  const Facing facing{{1, -2, 3}};
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Random random(4);
    NormalsResult batched;
    NormalsResult single;
    batched.voxels.assign(50'001, Voxel{});
    single.voxels = batched.voxels;
    FitBatch batch(facing);
    for (std::size_t i = 0; i < single.voxels.size(); ++i) {
      const NarrowMoments moments = randomMoments(random);
      moments.finish(single.voxels[i], facing);
      batch.add(batched.voxels[i], moments);
    }
    batch.finish();
    EXPECT_TRUE(sameBits(batched, single)) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace voxelscope::test
