// With too little GPU memory, cuda goes in tiles, and not a bit of its result changes.

#include "core/io/open_cloud.hpp"
#include "core/normals/traits.hpp"
#include "core/timing/bandwidth.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>

#include <cfloat>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

constexpr std::size_t kMegabyte = 1'000'000;

class GpuTiles : public BackendTest {
protected:
  void TearDown() override { limitGpuMemory(0); }

  static NormalsResultPtr expectBitsOfCpuUnder(std::size_t megabytes, const CloudPtr& cloud,
                                               const NormalsSettings& settings) {
    limitGpuMemory(megabytes * kMegabyte);
    peakGpuMemory(true);
    NormalsResultPtr tiled = run(cloud, settings);
    EXPECT_THAT(peakGpuMemory(), testing::AllOf(testing::Gt(0), testing::Le(megabytes * kMegabyte)));
    const NormalsResultPtr whole = normalsOf("cpu", cloud, settings);
    EXPECT_TRUE(sameBits(*tiled, *whole));
    EXPECT_EQ(tiled->points.outOfRange, whole->points.outOfRange);
    return tiled;
  }

  static CloudPtr city() { return openCloud({"sample:city?points=2000000"}); }
};

TEST_P(GpuTiles, StartOnlyWhenMemoryIsShortAndShrinkUntilTheyFit) {
  const CloudPtr cloud = city();
  EXPECT_THAT(expectBitsOfCpuUnder(1000, cloud, {0.1, 0.3})->tiles, testing::IsEmpty());
  const std::size_t roomy = expectBitsOfCpuUnder(150, cloud, {0.1, 0.3})->tiles.size();
  EXPECT_GE(roomy, 3);
  EXPECT_GT(expectBitsOfCpuUnder(50, cloud, {0.1, 0.3})->tiles.size(), roomy);
}

TEST_P(GpuTiles, GiveTheSameBitsByEveryMethodWithStraysAndOutliers) {
  Points points = mixedScene(150'000, 5);
  points.insert(points.end(), {{NAN, 0, 0}, {FLT_MAX, 0, 0}, {1e9F, -1e9F, 1e9F}, {0, 40, 0}});
  const CloudPtr cloud = cloudOf(shuffled(points, 5), {0, 1, 5});
  for (const bool keepsPoints : {false, true}) {
    for (const MethodInfo& info : kPlainMethods) {
      SCOPED_TRACE(info.key);
      NormalsSettings settings = settingsFor(info.value, 0.00390625, 0.01171875);
      settings.keepsPoints = keepsPoints;
      EXPECT_GT(expectBitsOfCpuUnder(16, cloud, settings)->tiles.size(), 3);
    }
  }
}

TEST_P(GpuTiles, AreTimedOnSeveralStreamsAndGiveTheMemoryBack) {
  limitGpuMemory(150 * kMegabyte);
  const CloudPtr cloud = city();
  NormalsHarness harness(normalsBackends().require("cuda"), 1);
  NormalsRun answer = harness.compute({cloud, {0.1, 0.3}});
  const std::size_t tiles = answer.result->tiles.size();
  harness.time(answer, {.warmup = 0, .iterations = 1});
  const Timings timings = answer.timings.value_or(Timings());
  EXPECT_THAT(lanesOf(timings.trace), testing::ElementsAre("host", "stream 1", "stream 2", "stream 3"));
  EXPECT_EQ(std::ranges::count(timings.trace, "upload", &Span::name), tiles);
  EXPECT_THAT(timings.gpu.value_or(GpuTimings()).route, HasSubstr("tiles on 3 streams"));
  EXPECT_GT(timings.gpu.value_or(GpuTimings()).device.median, 0);
  EXPECT_EQ(peakGpuMemory(true), 0);
  // Fewer voxels fit in one piece again.
  EXPECT_THAT(harness.compute({cloud, {1, 3}}).result->tiles, testing::IsEmpty());
}

TEST_P(GpuTiles, AreNotNeededOnlyBecauseTimingHasNoRoomToFlushTheCache) {
  limitGpuMemory(30 * kMegabyte);
  NormalsHarness harness(normalsBackends().require("cuda"), 1);
  NormalsRun answer = harness.compute({cloudOf(mixedScene(5000, 1)), {}});
  harness.time(answer, {.warmup = 0, .iterations = 1});
  EXPECT_THAT(answer.result->tiles, testing::IsEmpty());
  const std::string route = answer.timings.value_or(Timings()).gpu.value_or(GpuTimings()).route;
  // A small card's cache can be flushed even so.
  EXPECT_THAT(route, testing::AnyOf("bitmap and rank", HasSubstr("too little memory to flush")));
}

TEST_P(GpuTiles, ReportProgressAndStopBetweenTiles) {
  limitGpuMemory(150 * kMegabyte);
  const CloudPtr cloud = city();
  const auto runner = normalsBackends().require("cuda").prepare(cloud, 1);
  std::stop_source stop;
  const auto stopPartWay = [&](const std::string&, double fraction) {
    if (fraction > 0) stop.request_stop();
  };
  EXPECT_THROW(runner->run({0.1, 0.3}, {stop.get_token(), stopPartWay}), Cancelled);
  EXPECT_EQ(peakGpuMemory(true), 0);
  runner->run({0.1, 0.3}, {});
  EXPECT_TRUE(sameBits(*runner->result({}), *normalsOf("cpu", cloud, {0.1, 0.3})));
}

TEST_P(GpuTiles, FollowTheFlagWhichIsNamedIfNothingFits) {
  const auto normals = [](const std::string& flag) {
    return runProgram({builtProgram("voxelscope-cli"), "normals", "--input=sample:room", "--iterations=1",
                       "--backend=cuda", "--json", flag});
  };
  EXPECT_GT(nlohmann::json::parse(normals("--gpu-memory=10").out).at("runs").at(0).at("tiles").size(), 1);
  const Finished refused = normals("--gpu-memory=1");
  EXPECT_EQ(refused.exitCode, 1);
  EXPECT_THAT(refused.err, HasSubstr("the 1 MB of GPU memory that --gpu-memory allows"));
  EXPECT_EQ(normals("--gpu-memory=0").exitCode, 2);
}

INSTANTIATE_TEST_SUITE_P(Normals, GpuTiles, testing::Values("cuda"), backendTestName);

}  // namespace
}  // namespace voxelscope::test
