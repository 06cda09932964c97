#include "core/base/random.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/traits.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

namespace voxelscope::test {
namespace {

class GpuBackend : public BackendTest {};

TEST_P(GpuBackend, GivesTheSameAnswerInEveryTimingPassFromEitherKindOfMemory) {
  const NormalsSettings settings{0.05, 0.15};
  for (std::pmr::memory_resource* memory : {fastestHostMemory(), std::pmr::new_delete_resource()}) {
    const CloudPtr cloud = openCloud({"sample:room?points=20001"}, {.memory = memory, .task = {}});
    const auto expected = run(cloud, settings);
    const auto check = [&](const std::function<double(GpuPasses&)>& pass) {
      const auto runner = normalsBackends().require(GetParam()).prepare(cloud, 1);
      runner->run({0.2, 0.3}, {});
      runner->run(settings, {});
      EXPECT_GT(pass(*runner->gpuPasses()), 0);
      EXPECT_TRUE(sameBits(*runner->result({}), *expected));
      EXPECT_GT(runner->gpuPasses()->copiesMs(), 0);
      EXPECT_TRUE(sameBits(*runner->result({}), *expected));
    };
    check([&](GpuPasses& gpu) { return gpu.totalMs(gpu.transfers().front(), {}); });
    check([&](GpuPasses& gpu) { return gpu.totalMs(Transfer::PinnedCopies, {}); });
    check([&](GpuPasses& gpu) { return gpu.totalMs(Transfer::PageableCopies, {}); });
    check([&](GpuPasses& gpu) { return gpu.deviceMs({}); });
    check([&](GpuPasses& gpu) { return gpu.stages({}).ms; });
  }
}

TEST_P(GpuBackend, TimesUploadEachDeviceStageAndDownload) {
  NormalsHarness harness(normalsBackends().require(GetParam()), 1);
  NormalsRun answer = harness.compute({cloudOf(mixedScene(5000, 1)), {}});
  harness.time(answer, {.warmup = 0, .iterations = 2});
  const Timings timings = answer.timings.value_or(Timings());
  ASSERT_TRUE(timings.gpu);
  ASSERT_GE(timings.stages.size(), 7);
  EXPECT_EQ(timings.stages.front().name, "upload");
  EXPECT_EQ(timings.stages.back().name, "download");
  for (const StageStatistics& stage : timings.stages) EXPECT_GT(stage.ms.min, 0) << stage.name;
}

INSTANTIATE_TEST_SUITE_P(Normals, GpuBackend, testing::Values("cuda", "cuda-basic"), backendTestName);

class TunedGpuBackend : public BackendTest {
protected:
  /// Returns the route taken.
  static std::string expectBitsOfCpu(const CloudPtr& cloud, const NormalsSettings& settings) {
    const auto runner = normalsBackends().require("cuda").prepare(cloud, 1);
    runner->run(settings, {});
    EXPECT_TRUE(sameBits(*runner->result({}), *normalsOf("cpu", cloud, settings)))
        << settings.voxel << " / " << settings.radius;
    return runner->gpuPasses()->route();
  }
};

TEST_P(TunedGpuBackend, GivesTheBitsOfCpuOnEveryRoute) {
  const CloudPtr cloud = cloudOf(mixedScene(30'000, 21), {1, 2, 3});
  EXPECT_EQ(expectBitsOfCpu(cloud, {0.05, 0.15}), "bitmap and rank");
  EXPECT_EQ(expectBitsOfCpu(cloud, {0.004, 0.045}), "two-level bitmap and rank");
  EXPECT_EQ(expectBitsOfCpu(cloud, {0.0005, 0.005}), "sort by cell, then by brick");
  EXPECT_EQ(expectBitsOfCpu(cloud, {0.01, 0.2}), "sort by cell, then by brick");
  EXPECT_EQ(expectBitsOfCpu(cloud, {0.002, 0.1}), "sort by cell, then by brick");
}

TEST_P(TunedGpuBackend, GivesTheBitsOfCpuForRandomSizesAndSettings) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    Random random(seed);
    const auto count = static_cast<int>(std::pow(10, random.between(0, 5)));
    const double voxel = std::pow(10, random.between(-2.6F, -0.5F));
    expectBitsOfCpu(cloudOf(mixedScene(count, seed)), {voxel, voxel * random.between(0.5F, 8)});
  }
}

TEST_P(TunedGpuBackend, GivesTheBitsOfCpuByEveryMethod) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const double voxel = std::pow(10, random.between(-2.3F, -0.8F));
    NormalsSettings settings =
        settingsFor(kMethods[seed % kMethods.size()].value, voxel, voxel * random.between(0.8F, 6));
    settings.neighbours = static_cast<double>(3 + random.below(seed % 2 == 0 ? 30 : kMostNearest - 2));
    settings.keepsPoints = seed % 3 == 0;
    Points points = mixedScene(static_cast<int>(std::pow(10, random.between(0, 4.3F))), seed);
    if (seed % 4 == 0) points.insert(points.end(), {{1e9F, -1e6F, 1e3F}, {NAN, 0, 0}});
    expectBitsOfCpu(cloudOf(points, {1, 2, 3}), settings);
  }
  EXPECT_EQ(
      expectBitsOfCpu(openCloud({"sample:street?points=40000"}), settingsFor(Method::Nearest, 0.1, 0.3)),
      "bitmap and rank, then a tree");
}

TEST_P(TunedGpuBackend, GivesTheBitsOfCpuByTheAutomaticMethodAtAnyNoise) {
  for (const std::string noise : {"0", "0.002", "0.02"})
    expectBitsOfCpu(openCloud({"sample:shapes?points=20000&noise=" + noise}),
                    settingsToRun({.voxel = 0, .method = Method::Auto}, 0.02));
}

TEST_P(TunedGpuBackend, BreaksTiesAmongTheNearestAsCpuDoes) {
  Points points;
  for (int i = 0; i < 6000; ++i)
    points.push_back(Cell{i % 40, i / 40 % 30, i / 1200 % 2}.as<float>() * 0.25F);
  points.insert(points.end(), 700, {3, 3, 0});
  for (const double neighbours : {3, 12, 30, 33, 200}) {
    for (const bool everyPoint : {false, true})
      expectBitsOfCpu(
          cloudOf(points),
          {.voxel = 0.125, .method = Method::Nearest, .neighbours = neighbours, .keepsPoints = everyPoint});
  }
}

TEST_P(TunedGpuBackend, GivesTheBitsOfCpuByTheTreeForALargeCloud) {
  const CloudPtr city = openCloud({"sample:city?points=300000"});
  for (const Method method : {Method::Nearest, Method::Growing})
    expectBitsOfCpu(city, settingsFor(method, 0.1, 0.3));
}

TEST_P(TunedGpuBackend, OrientsAsCpuDoes) {
  for (const auto& [sample, voxel] : {std::pair("sample:city?points=300000", 0.3),
                                      {"sample:shapes?points=200000", 0.008},
                                      {"sample:street", 0.08},
                                      {"sample:room?points=3000", 0.1}}) {
    const CloudPtr cloud = openCloud({sample});
    for (const auto kind : {Orientation::Kind::Auto, Orientation::Kind::Consistent}) {
      NormalsSettings settings{voxel, 3 * voxel};
      settings.orientation.kind = kind;
      EXPECT_TRUE(sameBits(*normalsOf("cuda", cloud, settings), *normalsOf("cpu", cloud, settings)))
          << sample;
    }
  }
}

TEST_P(TunedGpuBackend, GrowsItsBuffersForALargeCloud) {
  const CloudPtr city = openCloud({"sample:city?points=500000"});
  EXPECT_EQ(expectBitsOfCpu(city, {0.1, 0.3}), "two-level bitmap and rank");
  EXPECT_EQ(expectBitsOfCpu(city, {0.28, 0.6}), "bitmap and rank");
}

TEST_P(TunedGpuBackend, CarriesTheSumsOfCrowdedVoxelsAndForgetsThemAfterwards) {
  // The far point sets the bitmap's size, and so where it is kept.
  for (const float far : {1.0F, 6.0F, 60.0F}) {
    Points points = sphere({0.07F, 0.07F, 0.07F}, 0.06F, 200'000, 3);
    points.push_back({far, far, far});
    const CloudPtr cloud = cloudOf(points);
    const auto runner = normalsBackends().require("cuda").prepare(cloud, 1);
    for (const double voxel : {0.05, 0.06, 0.05}) {
      runner->run({voxel, 0.15}, {});
      EXPECT_TRUE(sameBits(*runner->result({}), *normalsOf("cpu", cloud, {voxel, 0.15}))) << far;
    }
  }
}

TEST_P(TunedGpuBackend, FindsNoNeighbourTwiceInSolidBoxesOfAwkwardSizes) {
  // Points on cell borders, in boxes whose rows and layers are shorter than a search or fill their words.
  for (const Cell size :
       {Cell{32, 1, 1}, {1, 40, 1}, {1, 1, 40}, {64, 3, 2}, {31, 14, 9}, {33, 33, 5}, {48, 48, 40}}) {
    Points points;
    for (int i = 0; i < size.x * size.y * size.z; ++i)
      points.push_back(Cell{i % size.x, i / size.x % size.y, i / size.x / size.y}.as<float>() * 0.1F);
    for (const double radius : {0.01, 0.1, 0.3, 0.30001, 1.2})
      EXPECT_EQ(expectBitsOfCpu(cloudOf(points), {0.1, radius}), "bitmap and rank") << size;
  }
  // Far from the origin, rounding widens the search by most of a cell.
  const Points far = grid({50'000, -50'000, 1}, {0.1F, 0, 0.03F}, {0, 0.1F, 0.05F}, 60);
  EXPECT_EQ(expectBitsOfCpu(withPoints({}, {}, {far.begin(), far.end()}), {0.1, 1.2}), "bitmap and rank");
}

TEST_P(TunedGpuBackend, GivesTheBitsOfCpuOnRealScans) {
  REQUIRE_DATA(kRoomScan);
  REQUIRE_DATA(kKittiScan);
  expectBitsOfCpu(openCloud({dataPath(kRoomScan)}), {0.05, 0.15});
  expectBitsOfCpu(openCloud({dataPath(kKittiScan)}), {0.2, 0.6});
  expectBitsOfCpu(openCloud({dataPath(kKittiScan)}), {0.05, 0.3});
}

INSTANTIATE_TEST_SUITE_P(Normals, TunedGpuBackend, testing::Values("cuda"), backendTestName);

TEST(Backends, OfferTheGpuOnlyWhereThereIsOne) {
  const bool usable = gpuInfo().usable();
  EXPECT_EQ(normalsBackends().fastest().name, usable ? "cuda" : "cpu");
  if (!usable) {
    EXPECT_THAT(messageOf<Error>([] { normalsBackends().require("cuda"); }),
                testing::HasSubstr(gpuInfo().unavailable));
  }
  EXPECT_THROW(normalsBackends().require("tpu"), UsageError);
}

}  // namespace
}  // namespace voxelscope::test
