#include "core/normals/estimator.hpp"

#include "core/base/random.hpp"
#include "core/io/folder.hpp"
#include "core/io/open_cloud.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <gmock/gmock.h>

#include <future>
#include <set>

namespace voxelscope::test {
namespace {

const NormalsSettings kSettings{0.05, 0.15};

/// By a runner that has seen no other frame.
testing::AssertionResult isAsFresh(const NormalsResult& result, const CloudPtr& cloud,
                                   const NormalsSettings& settings) {
  const NormalsResultPtr fresh = NormalsEstimator(normalsBackends().require("cpu")).compute(cloud, settings);
  const auto facts = [](const NormalsResult& r) {
    return std::tuple(r.origin, r.viewpoint, r.counts.ok, r.counts.unstable, r.counts.none,
                      r.counts.validNormals, r.points.used, r.points.nonFinite, r.points.outOfRange,
                      r.oriented.has_value(), resultWarnings(r));
  };
  if (facts(result) != facts(*fresh))
    return testing::AssertionFailure()
           << testing::PrintToString(facts(result)) << " against " << testing::PrintToString(facts(*fresh));
  return sameBits(result, *fresh);
}

/// With the points as they are: no missing returns are looked for.
CloudPtr plainCloud(const Points& points, Vec3d viewpoint = {}) {
  RawCloud raw;
  raw.positions = Buffer<Vec3f>(points.begin(), points.end());
  raw.viewpoint = viewpoint;
  return std::make_shared<const Cloud>(localise(std::move(raw)));
}

/// Of any size and extent, and now and then empty, far away or with bad points.
Points randomFrame(std::uint64_t seed) {
  Random random(seed);
  if (seed % 7 == 3) return {};
  Points points = mixedScene(static_cast<int>(std::pow(10, random.between(0, 4.6F))), seed);
  const float scale = std::pow(10.0F, random.between(-0.5F, 1.5F));
  const Vec3f shift = seed % 5 == 2 ? Vec3f{40'000, -3000, 5} : Vec3f{};
  for (Vec3f& point : points) point = point * scale + shift;
  if (seed % 3 == 1) points.insert(points.end(), {{NAN, 0, 0}, {0, INFINITY, 0}});
  if (seed % 8 == 4) points.push_back({FLT_MAX, 0, 0});
  return points;
}

/// Each point is followed by a value that must not be read as a coordinate.
std::vector<float> withPadding(const Points& points) {
  std::vector<float> values;
  for (const Vec3f& point : points) values.insert(values.end(), {point.x, point.y, point.z, NAN});
  return values;
}

class Estimator : public BackendTest {
protected:
  static NormalsEstimator make() { return NormalsEstimator(normalsBackends().require(GetParam())); }
};

TEST_P(Estimator, GivesEachFrameTheBitsOfAFreshRunFromEveryKindOfMemory) {
  NormalsEstimator estimator = make();
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const Points points = randomFrame(seed);
    NormalsSettings settings =
        settingsFor(seed % 4 == 3 ? kMethods.at(seed % 5).value : Method::Radius, 0.08, 0.2);
    if (seed % 6 == 5) settings.orientation = Orientation::automatic();
    const CloudPtr cloud = plainCloud(points);
    EXPECT_TRUE(isAsFresh(*estimator.compute(points, settings), cloud, settings));
    const Buffer<Vec3f> pinned(points.begin(), points.end(), fastestHostMemory());
    EXPECT_TRUE(isAsFresh(*estimator.compute(pinned, settings), cloud, settings));
    EXPECT_TRUE(isAsFresh(*estimator.compute(cloud, settings), cloud, settings));
    const std::vector<float> padded = withPadding(points);
    const StridedPoints strided{padded.data(), points.size(), 16, {1, 2, 3}};
    EXPECT_TRUE(isAsFresh(*estimator.compute(strided, settings), plainCloud(points, {1, 2, 3}), settings));
  }
}

TEST_P(Estimator, TakesAPclCloudWithItsSensorAsTheViewpoint) {
  struct Point {
    float x, y, z, padding;
  };
  struct PclCloud : std::vector<Point> {
    std::array<float, 4> sensor_origin_{0, 0, 9, 0};  // NOLINT(readability-identifier-naming)
  } cloud;
  NormalsEstimator estimator = make();
  EXPECT_THAT(estimator.compute(cloud, kSettings)->voxels, testing::IsEmpty());
  const Points points = mixedScene(3000, 1);
  for (const Vec3f& point : points) cloud.push_back({point.x, point.y, point.z, 1});
  EXPECT_TRUE(isAsFresh(*estimator.compute(cloud, kSettings), plainCloud(points, {0, 0, 9}), kSettings));
}

TEST_P(Estimator, RefusesABadFrameAndThenTakesAGoodOne) {
  NormalsEstimator estimator = make();
  const Points points = mixedScene(4000, 2);
  const auto isStillRight = [&] {
    return isAsFresh(*estimator.compute(points, kSettings), plainCloud(points), kSettings);
  };
  EXPECT_THROW(estimator.compute(points, {.voxel = -1}), UsageError);
  EXPECT_TRUE(isStillRight());
  EXPECT_THROW(estimator.compute(StridedPoints{&points[0].x, 10, 10}, kSettings), UsageError);
  EXPECT_THROW(estimator.compute(StridedPoints{nullptr, 10}, kSettings), UsageError);
  EXPECT_THROW(estimator.compute(CloudPtr(), kSettings), UsageError);
  EXPECT_THROW(estimator.compute(StridedPoints{&points[0].x, std::size_t{1} << 32U}, kSettings), Error);
  // These are on the host.
  EXPECT_THROW(estimator.compute(DevicePoints{&points[0].x, 10}, kSettings), UsageError);
  EXPECT_TRUE(isStillRight());
  EXPECT_EQ(estimator.compute(Points(100, {NAN, NAN, NAN}), kSettings)->points.nonFinite, 100);
  EXPECT_TRUE(isStillRight());
}

TEST_P(Estimator, NeverChangesAResultThatIsHeld) {
  NormalsEstimator estimator = make();
  std::vector<NormalsResultPtr> kept;
  for (std::uint64_t seed = 0; seed < 7; ++seed)
    kept.push_back(estimator.compute(mixedScene(3000, seed), kSettings));
  estimator = make();
  for (std::uint64_t seed = 0; seed < kept.size(); ++seed)
    EXPECT_TRUE(isAsFresh(*kept[seed], plainCloud(mixedScene(3000, seed)), kSettings)) << seed;
}

TEST_P(Estimator, KeepsItsBuffersOnceItHasSeenAFewFrames) {
  NormalsEstimator estimator = make();
  NormalsResultPtr result;
  const auto stream = [&] {
    std::set<const Voxel*> buffers;
    for (int frame = 0; frame < 8; ++frame) {
      result = estimator.compute(mixedScene(20'000 + 100 * (frame % 3), frame), kSettings);
      buffers.insert(result->voxels.data());
    }
    return buffers;
  };
  stream();
  const std::size_t held = peakGpuMemory(true);
  const std::set<const Voxel*> buffers = stream();
  EXPECT_EQ(buffers.size(), 2);
  EXPECT_EQ(stream(), buffers);
  EXPECT_EQ(peakGpuMemory(), held);
}

TEST_P(Estimator, IsNotDisturbedByOthersOnOtherThreads) {
  const auto work = [](std::uint64_t first) {
    NormalsEstimator estimator = make();
    for (std::uint64_t seed = first; seed < first + 6; ++seed) {
      const Points points = mixedScene(2000 + 1000 * static_cast<int>(seed % 9), seed);
      const CloudPtr cloud = plainCloud(points);
      EXPECT_TRUE(isAsFresh(*estimator.compute(points, kSettings), cloud, kSettings));
      EXPECT_TRUE(isAsFresh(*computeNormals(estimator.backend(), cloud, kSettings), cloud, kSettings));
    }
  };
  std::vector<std::future<void>> threads;
  for (const std::uint64_t first : {0, 10, 20, 30})
    threads.push_back(std::async(std::launch::async, work, first));
  for (std::future<void>& thread : threads) thread.get();
}

TEST_P(Estimator, LetsGoOfTheCallersCloud) {
  const CloudPtr cloud = plainCloud(mixedScene(1000, 1));
  computeNormals(normalsBackends().require(GetParam()), cloud, kSettings);
  EXPECT_EQ(cloud.use_count(), 1);
}

TEST_P(Estimator, FollowsARealDrive) {
  REQUIRE_DATA("kitti_sequence");
  NormalsEstimator estimator = make();
  for (const std::string& path : listSequence(dataPath("kitti_sequence"))) {
    const CloudPtr cloud = openCloud({path});
    EXPECT_TRUE(sameBits(*estimator.compute(cloud->points, {0.2, 0.6}), *normalsOf("cpu", cloud, {0.2, 0.6})))
        << path;
  }
}

INSTANTIATE_TEST_SUITE_P(Normals, Estimator, testing::Values("cpu", "cuda"), backendTestName);

class GpuEstimator : public Estimator {};

TEST_P(GpuEstimator, TakesPackedAndStridedPointsOnTheDevice) {
  NormalsEstimator estimator = make();
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    const Points points = randomFrame(seed);
    NormalsSettings settings = settingsFor(seed % 4 == 3 ? Method::Nearest : Method::Radius, 0.08, 0.2);
    if (seed % 6 == 5) settings.orientation = Orientation::automatic();
    const std::vector<float> padded = withPadding(points);
    const bool strided = seed % 2 == 1;
    const auto copy =
        copyToGpu(strided ? std::as_bytes(std::span(padded)) : std::as_bytes(std::span(points)));
    const DevicePoints onDevice{static_cast<const float*>(copy.get()), points.size(), strided ? 16U : 12U};
    EXPECT_TRUE(isAsFresh(*estimator.compute(onDevice, settings), plainCloud(points), settings));
  }
}

TEST_P(GpuEstimator, TakesASmallFrameOnTheDeviceAfterOneThatDidNotFit) {
  const Points points = mixedScene(400'000, 1);
  const auto copy = copyToGpu(std::as_bytes(std::span(points)));
  const auto* xyz = static_cast<const float*>(copy.get());
  NormalsEstimator estimator = make();
  limitGpuMemory(25'000'000);
  EXPECT_THROW(estimator.computeOnDevice({xyz, points.size()}, kSettings), Error);
  EXPECT_GT(estimator.computeOnDevice({xyz, 2000}, kSettings).count, 0);
  limitGpuMemory(0);
}

INSTANTIATE_TEST_SUITE_P(Normals, GpuEstimator, testing::Values("cuda"), backendTestName);

TEST(Estimators, BehindComputeNormalsSayOnceThatTheGpuIsLostAndGoOn) {
  const auto lost = std::make_shared<bool>(false);
  const auto fail = [lost](const CloudPtr&, int) -> std::unique_ptr<NormalsRunner> {
    *lost = true;
    throw GpuLost("The card is gone.");
  };
  const NormalsBackend card{{"lost card", "", Processor::Gpu, fail, Purpose::Tuned,
                             [lost] { return std::string(*lost ? "it is gone" : ""); }}};
  const CloudPtr cloud = plainCloud(mixedScene(1000, 1));
  EXPECT_THAT(computeNormals(card, cloud, kSettings)->notes, testing::ElementsAre("The card is gone."));
  releaseKeptBuffers();
  EXPECT_TRUE(isAsFresh(*computeNormals(card, cloud, kSettings), cloud, kSettings));
}

TEST(Estimators, OfLibrariesAndTheReferenceTakeNewFramesToo) {
  for (const char* name : {"pcl", "reference"}) {
    NormalsEstimator estimator(normalsBackends().require(name));
    for (const std::uint64_t seed : {1, 2}) {
      const Points points = mixedScene(1500, seed);
      EXPECT_TRUE(
          sameBits(*estimator.compute(points, kSettings), *normalsOf(name, plainCloud(points), kSettings)))
          << name;
    }
  }
}

}  // namespace

}  // namespace voxelscope::test
