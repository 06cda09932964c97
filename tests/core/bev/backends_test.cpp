// One suite for every BEV backend.

#include "core/base/random.hpp"
#include "core/bev/pillar.hpp"
#include "core/bev/placing.hpp"
#include "tests/support/rigs.hpp"

#include <opencv2/calib3d.hpp>

#include <map>
#include <numeric>

namespace voxelscope::test {
namespace {

class EveryBevBackend : public BevBackendTest {
protected:
  /// Nothing where the backend rightly declines.
  static std::optional<BevMap> run(const BevJob& job) {
    if (GetParam() != "cuda-basic" || job.settings.method == BevMethod::LiftMax)
      return mapOf(GetParam(), job);
    EXPECT_THROW(mapOf(GetParam(), job), Declined);
    return std::nullopt;
  }

  static BevJob randomJob(BevMethod method, std::uint64_t seed) {
    Random random(seed);
    const std::size_t cameras = 1 + random.below(3);
    const std::array<std::size_t, 5> channels{1, 7, 64, 70, 16};
    const std::vector<std::size_t> shape{cameras, channels[seed % 5], 1 + random.below(40),
                                         1 + random.below(30)};
    BevJob job{randomRig(seed, static_cast<int>(cameras)),
               {method, 10, seed % 4 == 0 ? 5.0 : random.between(0.3F, 1), -3, 2.5},
               randomTensor(shape, seed)};
    job.settings.depths = {{0, 6, 1 + random.below(20)}, {7, 15, 3}};
    job.settings.heights = {-1, 0.3};
    job.settings.centred = seed % 2 == 0;
    if (method == BevMethod::LiftSum)
      job.weights = randomTensor({cameras, job.settings.depthSamples().size(), shape[2], shape[3]}, seed + 1);
    if (method == BevMethod::Lidar) job = prepareFrame(job.rig, job.settings, {}, {}).job;
    return job;
  }

  static std::map<std::pair<int, int>, float> filledOf(const BevMap& map, std::size_t channel = 0) {
    std::map<std::pair<int, int>, float> cells;
    for (int cell = 0; cell < map.grid.rows * map.grid.columns; ++cell) {
      const float value = map.features.values[channel * map.grid.cells() + cell];
      if (value != 0) cells[{cell / map.grid.columns, cell % map.grid.columns}] = value;
    }
    return cells;
  }
};

cv::Matx33d matrixOf(const Lens& lens) {
  return {lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1};
}

/// Lifting by the definition, with OpenCV's undistortion and no code of ours.
std::map<std::array<long, 3>, std::vector<double>> samplesByOpenCv(const BevJob& job) {
  const auto& shape = job.features->shape;
  const std::size_t plane = shape[2] * shape[3];
  const std::vector<double> depths = job.settings.depthSamples();
  std::map<std::array<long, 3>, std::vector<double>> samples;
  for (std::size_t pixel = 0; pixel < shape[0] * plane; ++pixel) {
    const auto& [width, height, lens, pose, crop, onEnds] = job.rig->cameras[pixel / plane].optics;
    const auto [row, column] = std::ldiv(static_cast<long>(pixel % plane), static_cast<long>(shape[3]));
    std::vector<cv::Point2d> ray{
        {(column + 0.5) * width / shape[3] - 0.5, (row + 0.5) * height / shape[2] - 0.5}};
    cv::undistortPoints(std::vector(ray), ray, matrixOf(lens), cv::Vec4d(lens.k1, lens.k2, lens.p1, lens.p2),
                        cv::noArray(), cv::noArray(), {cv::TermCriteria::COUNT, 100, 0});
    for (std::size_t d = 0; d < depths.size(); ++d) {
      const Vec3d p = Vec3d{ray[0].x, ray[0].y, 1} * depths[d];
      const Vec3d q = Vec3d{dot(pose.x, p), dot(pose.y, p), dot(pose.z, p)} + pose.translation;
      const auto x = std::lround(std::floor((q.x + 10) / job.settings.cell));
      const auto y = std::lround(std::floor((q.y + 10) / job.settings.cell));
      if (std::min(x, y) < 0 || std::max(x, y) >= job.settings.grid().rows || q.z < -3 || q.z >= 2.5)
        continue;
      const double weight =
          job.weights ? job.weights->values[(pixel / plane * depths.size() + d) * plane + pixel % plane] : 1;
      for (std::size_t c = 0; c < shape[1]; ++c)
        samples[{static_cast<long>(c), y, x}].push_back(
            weight * job.features->values[(pixel / plane * shape[1] + c) * plane + pixel % plane]);
    }
  }
  return samples;
}

TEST_P(EveryBevBackend, LiftsAsTheDefinitionSays) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const BevJob job = randomJob(seed < 5 ? BevMethod::LiftMax : BevMethod::LiftSum, seed);
    const auto map = run(job);
    if (!map) continue;
    std::vector<float> rest(map->features.values.begin(), map->features.values.end());
    const auto samples = samplesByOpenCv(job);
    ASSERT_FALSE(samples.empty());
    for (const auto& [place, values] : samples) {
      const long cell = place[1] * map->grid.columns + place[2];
      const float value = std::exchange(rest.at(place[0] * map->grid.cells() + cell), 0);
      ASSERT_EQ(map->counts[cell], values.size()) << seed;
      ASSERT_NEAR(value,
                  job.weights ? std::accumulate(values.begin(), values.end(), 0.0) : std::ranges::max(values),
                  job.weights ? 2e-5 * values.size() : 0)
          << seed;
    }
    EXPECT_EQ(std::ranges::count(rest, 0.0F), rest.size());
    EXPECT_EQ(map->filledCells() * map->channels(), samples.size());
  }
}

// A GPU sums such a camera's columns first, and any other's samples one by one.
TEST_P(EveryBevBackend, SumsUprightAndSidewaysCamerasAndKeepsANanInItsOwnCells) {
  for (const auto& [channels, roll] : {std::pair<std::size_t, double>(3, 0.5), {80, 1}, {150, 0}, {9, 90}}) {
    Rig rig{"rig", {cameraFacing(20, {0.5, 0, 1}), cameraFacing(-130, {0, 0.3, 1})}};
    for (Camera& camera : rig.cameras) camera.optics.toLidar = nudged(camera.optics.toLidar, {0, 1, roll});
    Tensor features = *randomTensor({2, channels, 70, 21}, 1);
    features.values[40 * 21 + 5] = NAN;
    BevJob job{std::make_shared<const Rig>(rig),
               {BevMethod::LiftSum, 10, 0.3, -30, 30},
               std::make_shared<const Tensor>(features),
               randomTensor({2, 45, 70, 21}, 2)};
    job.settings.depths = {{0, 12, 45}};
    const auto map = run(job);
    if (!map) continue;
    const BevMap truth = mapOf("reference", job);
    EXPECT_EQ(map->counts, truth.counts);
    for (std::size_t i = 0; i < truth.features.values.size(); ++i)
      ASSERT_THAT(map->features.values[i],
                  testing::NanSensitiveFloatNear(truth.features.values[i],
                                                 2e-5F * truth.counts[i % truth.counts.size()]))
          << channels << " channels, at " << i;
  }
}

// One lit pixel, left of the middle and low, of a camera that is ahead of the LiDAR and looks to the left. A
// swap or a flip of any axis would land elsewhere.
TEST_P(EveryBevBackend, PutsAnAsymmetricSceneWhereItIs) {
  const auto features = std::make_shared<Tensor>(Tensor{{1, 1, 9, 16}, Buffer<float>(144, 0)});
  features->values[6 * 16 + 3] = 7;  // The pixel (34.5, 64.5) looks along (-0.5625, 0.25, 1).
  const auto rig = std::make_shared<Rig>(Rig{"rig", {cameraFacing(90, {2, 0.25, 0})}});
  BevJob job{rig,
             {.range = 20,
              .cell = 1,
              .zMin = -2.5,
              .zMax = 0,
              .depths = {{7, 9, 1}, {11, 13, 1}},
              .heights = {-2},
              .centred = true},
             features};
  // At a depth of 8 it is at x = -2.5, y = 8.25 and z = -2. At 12 it is below the grid.
  const std::map<std::pair<int, int>, float> expected{{{28, 17}, 7}};
  EXPECT_EQ(filledOf(mapOf(GetParam(), job)), expected);

  job.settings.method = BevMethod::FastBev;
  if (const auto map = run(job)) {
    EXPECT_EQ(filledOf(*map).count({28, 17}), 1);
    for (const auto& [cell, value] : filledOf(*map))
      EXPECT_LE(std::abs(cell.first - 28) + std::abs(cell.second - 17), 4);
  }
  job.settings.method = BevMethod::Lidar;
  rig->sweep = cloudOf({{-2.5F, 8.25F, -2}, {-20.5F, 0, -1}, {20, 0, -1}});
  if (const auto map = run(prepareFrame(rig, job.settings, {}, {}).job)) {
    EXPECT_EQ(filledOf(*map, kHeight), (std::map<std::pair<int, int>, float>{{{28, 17}, -2}}));
  }
}

TEST_P(EveryBevBackend, PoolsTheBitsOfTheReferenceWithNansZerosAndInfinities) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    BevJob job = randomJob(BevMethod::LiftMax, seed);
    const auto features = std::make_shared<Tensor>(*job.features);
    Random random(seed);
    for (float& value : features->values)
      value = std::array{value, NAN, NAN, 0.0F, -0.0F, -INFINITY, -INFINITY, -1e-42F}[random.below(8)];
    job.features = features;
    const BevMap map = mapOf(GetParam(), job);
    const BevMap expected = mapOf("reference", job);
    EXPECT_TRUE(std::ranges::equal(map.features.values, expected.features.values, {}, floatBits, floatBits))
        << seed;
    EXPECT_TRUE(std::ranges::none_of(map.features.values, [](float value) { return std::isnan(value); }));
  }
}

TEST_P(EveryBevBackend, CopiesThePixelOfTheLastCameraThatSeesAVoxel) {
  for (std::uint64_t seed = 1; seed < 8; seed += 2) {
    const BevJob job = randomJob(BevMethod::FastBev, seed);
    const auto map = run(job);
    if (!map) return;
    const auto& shape = job.features->shape;
    std::vector<float> expected(2 * shape[1] * map->grid.cells());
    for (std::size_t voxel = 0; voxel < std::size_t{2} * map->grid.cells(); ++voxel) {
      const auto [level, cell] = std::ldiv(static_cast<long>(voxel), map->grid.cells());
      const auto [y, x] = std::ldiv(cell, map->grid.columns);
      for (std::size_t camera = 0; camera < shape[0]; ++camera) {
        const auto& [width, height, lens, pose, crop, onEnds] = job.rig->cameras[camera].optics;
        const Vec3d d =
            Vec3d{-10 + x * map->grid.cell, -10 + y * map->grid.cell, job.settings.heights[level]} -
            pose.translation;
        const Vec3d p = pose.x * d.x + pose.y * d.y + pose.z * d.z;
        std::vector<cv::Point2d> pixel;
        cv::projectPoints(std::vector{cv::Point3d(p.x, p.y, p.z)}, cv::Vec3d(), cv::Vec3d(), matrixOf(lens),
                          cv::Vec4d(lens.k1, lens.k2, lens.p1, lens.p2), pixel);
        const double column = std::nearbyint(pixel[0].x * shape[3] / width);
        const double row = std::nearbyint(pixel[0].y * shape[2] / height);

        if (p.z <= 0 || column < 0 || row < 0 || column >= shape[3] || row >= shape[2]) continue;
        for (std::size_t c = 0; c < shape[1]; ++c)
          expected[(level * shape[1] + c) * map->grid.cells() + cell] =
              job.features->values[((camera * shape[1] + c) * shape[2] + std::lround(row)) * shape[3] +
                                   std::lround(column)];
      }
    }
    EXPECT_GT(map->filledCells(), 20);
    EXPECT_TRUE(std::ranges::equal(map->features.values, expected)) << seed;
  }
}

TEST_P(EveryBevBackend, MeasuresARampAWallAndAWire) {
  Points points = grid({0.05F, 0.05F, 0}, {0.1F, 0, 0.1F * std::tan(0.5F)}, {0, 0.1F, 0}, 30);
  for (const Vec3f& point : grid({-3.5F, 0.05F, -1}, {0, 0.1F, 0}, {0, 0, 0.1F}, 30)) points.push_back(point);
  for (int i = 0; i < 10; ++i) points.push_back({0.1F * static_cast<float>(i) + 0.05F, -3.5F, 1});
  const auto sweep = std::make_shared<Cloud>(*cloudOf(points));
  sweep->fields.push_back({"Intensity", Buffer<float>(points.size(), 0.25F)});
  const auto map = run(prepareFrame(std::make_shared<Rig>(Rig{.name = "rig", .sweep = sweep}),
                                    {BevMethod::Lidar, 5, 1}, {}, {})
                           .job);
  if (!map) return;
  const auto at = [&](PillarChannel channel, int x, int y) {
    return map->features.values[(channel * 10 + y + 5) * 10 + x + 5];
  };
  EXPECT_NEAR(at(kSlope, 1, 2), 28.648, 0.01);
  EXPECT_NEAR(at(kHeight, 1, 2), 1.9 * std::tan(0.5), 1e-5);
  EXPECT_EQ(at(kDensity, 1, 2), 100);
  EXPECT_EQ(at(kIntensity, 1, 2), 0.25);
  EXPECT_NEAR(at(kSlope, -4, 1), 90, 0.01);
  EXPECT_EQ(at(kSlope, 0, -4), kNoSlope);
  EXPECT_EQ(map->filledCells(), 9 + 3 + 1);
}

TEST_P(EveryBevBackend, MakesThePillarsOfTheReference) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const BevJob job = randomJob(BevMethod::Lidar, seed);
    const auto map = run(job);
    if (!map) return;
    const BevMap expected = mapOf("reference", job);
    EXPECT_EQ(map->counts, expected.counts);
    EXPECT_LT(compareMaps(*map, expected).largest, 0.01) << seed;
  }
}

TEST_P(EveryBevBackend, KeepsItsAnswerAndItsMemoryThroughEveryPass) {
  const BevJob job = randomJob(BevMethod::LiftMax, 2);
  const auto runner = bevBackends().require(GetParam()).prepare(job, 2);
  runner->run({});
  const BevMap first = *runner->result();
  const std::size_t bytes = runner->memoryBytes();
  runner->buildTable({});
  runner->run({});
  if (GpuPasses* gpu = runner->gpuPasses()) {
    EXPECT_GT(gpu->deviceMs({}) * gpu->totalMs(Transfer::PageableCopies, {}) * gpu->stages({}).ms *
                  runner->poolMs().value_or(1) * gpu->copiesMs(),
              0);
  }
  EXPECT_EQ(runner->result()->features.values, first.features.values);
  EXPECT_EQ(runner->result()->counts, first.counts);
  EXPECT_EQ(runner->memoryBytes(), bytes);
}

TEST_P(EveryBevBackend, TakesNewFramesOfOneCalibrationAndLeavesEarlierMapsAlone) {
  for (const BevMethod method :
       {BevMethod::LiftMax, BevMethod::LiftSum, BevMethod::FastBev, BevMethod::Lidar}) {
    if (!bevBackends().require(GetParam()).has(method)) continue;
    const BevJob first = randomJob(method, 2);
    BevJob next = first;
    if (method == BevMethod::Lidar) {
      Rig rig = *first.rig;
      rig.sweep = cloudOf(mixedScene(3 * static_cast<int>(rig.sweep->points.size()), 4));
      next.weights = randomTensor({rig.sweep->points.size()}, 8);
      next.rig = std::make_shared<const Rig>(rig);
    } else {
      next.features = randomTensor(first.features->shape, 9);
    }
    const auto runner = bevBackends().require(GetParam()).prepare(first, 2);
    runner->run({});
    const BevMapPtr kept = runner->result();
    for (const BevJob& job : {next, first, next}) {
      ASSERT_TRUE(runner->take(job));
      runner->run({});
      const BevMap fresh = mapOf(GetParam(), job);
      EXPECT_EQ(runner->result()->features.values, fresh.features.values) << keyOf(method);
      EXPECT_EQ(runner->result()->counts, fresh.counts);
    }
    EXPECT_EQ(kept->features.values, mapOf(GetParam(), first).features.values);
    EXPECT_NE(kept->features.values, runner->result()->features.values);
    next.rig = randomRig(77, static_cast<int>(first.rig->cameras.size()));
    EXPECT_FALSE(runner->take(next));
  }
}

TEST_P(EveryBevBackend, GivesZerosWhereNothingLands) {
  for (const BevMethod method :
       {BevMethod::LiftMax, BevMethod::LiftSum, BevMethod::FastBev, BevMethod::Lidar}) {
    BevJob job = randomJob(method, 1);
    job.settings.zMin = 900;
    job.settings.zMax = 901;
    job.settings.heights = {1e4};
    const auto map = run(job);
    if (!map) continue;
    EXPECT_EQ(map->filledCells(), 0);
    EXPECT_THAT(filledOf(*map), testing::IsEmpty());
  }
}

TEST_P(EveryBevBackend, LiftsAFisheyesCropUnderAnotherFrameworksRules) {
  Rig rig = *randomRig(5, 3);
  rig.cameras[0].optics.lens = {.fx = 55, .fy = 56, .cx = 80, .cy = 44, .k1 = 0.02, .fisheye = true};
  BevSettings settings = settingsOf(Convention::Lss);
  std::tie(settings.method, settings.extent, settings.crop) = std::tuple(
      BevMethod::LiftMax, std::vector<double>{-9, 30, -20, 12}, std::vector<double>{8, 20, 150, 60});
  const BevJob job{placedRig(std::make_shared<const Rig>(rig), settings), settings,
                   randomTensor({3, 5, 9, 20}, 1)};
  const BevMap map = mapOf(GetParam(), job);
  EXPECT_GT(map.filledCells(), 500);
  EXPECT_EQ(map.features.values, mapOf("reference", job).features.values);
}

TEST(Fisheye, ProjectsAsOpenCvDoesAndBack) {
  const Lens lens{.fx = 400,
                  .fy = 410,
                  .cx = 640,
                  .cy = 480,
                  .k1 = 0.05,
                  .k2 = -0.01,
                  .k3 = 0.003,
                  .k4 = -0.0005,
                  .fisheye = true};
  for (int i = 0; i < 200; ++i) {
    const double tangent = std::tan(1.53 * i / 200);
    const Vec3d ray{tangent * std::cos(i), tangent * std::sin(i), 1};
    std::vector<cv::Point2d> theirs;
    cv::fisheye::distortPoints(std::vector<cv::Point2d>{{ray.x, ray.y}}, theirs, matrixOf(lens),
                               cv::Vec4d(lens.k1, lens.k2, lens.k3, lens.k4));
    const PixelPoint ours = lens.project(ray * 3.0);
    EXPECT_NEAR(std::hypot(ours.u - theirs[0].x, ours.v - theirs[0].y), 0, 1e-9);
    EXPECT_NEAR(length(lens.rayThrough(ours) - ray), 0, 1e-8);
  }
  EXPECT_FALSE(isFinite(lens.rayThrough({640 + 800, 480})));
}

INSTANTIATE_TEST_SUITE_P(Bev, EveryBevBackend, testing::Values("cuda", "cuda-basic", "cpu", "reference"),
                         backendTestName);

}  // namespace
}  // namespace voxelscope::test
