#include "core/samples/samples.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/compare/comparison.hpp"
#include "core/samples/scene.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

Vec3f trueNormal(const Cloud& cloud, std::size_t i) {
  return Vec3d{(*cloud.field("normal_x"))[i], (*cloud.field("normal_y"))[i], (*cloud.field("normal_z"))[i]}
      .as<float>();
}

TEST(Samples, HaveExactlyThePointsAskedForWithUnitNormals) {
  for (const SampleInfo& sample : builtInSamples()) {
    for (const std::size_t points : {1, 777, 20'001}) {
      const CloudPtr cloud = openCloud({sampleName({sample.defaults.name, points, 0})});
      ASSERT_EQ(cloud->finitePoints, points) << sample.defaults.name;
      ASSERT_EQ(cloud->points.size(), points);
      for (std::size_t i = 0; i < points; i += 7) ASSERT_NEAR(length(trueNormal(*cloud, i)), 1, 1e-5);
    }
  }
}

TEST(Samples, DependOnTheSeedAndNotOnThreads) {
  const CloudPtr first = openCloud({"sample:street?points=30000&seed=5"});
  ThreadLimit(1).run(
      [&] { EXPECT_TRUE(openCloud({"sample:street?points=30000&seed=5"})->points == first->points); });
  EXPECT_FALSE(openCloud({"sample:street?points=30000&seed=6"})->points == first->points);
}

TEST(Samples, AddTheNoiseAskedFor) {
  const CloudPtr clean = openCloud({"sample:room?points=20000&noise=0"});
  const CloudPtr noisy = openCloud({"sample:room?points=20000&noise=0.01"});
  double squares = 0;
  for (std::size_t i = 0; i < 20'000; ++i)
    squares += std::pow(length(noisy->points[i] - clean->points[i]), 2);
  EXPECT_NEAR(std::sqrt(squares / 20'000), 0.01, 0.0003);
}

TEST(Samples, HaveTrueNormalsThatFaceTheSensor) {
  for (const char* name : {"sample:room?points=9000&noise=0", "sample:street?points=9000&noise=0",
                           "sample:shapes?points=9000"}) {
    const CloudPtr cloud = openCloud({name});
    for (std::size_t i = 0; i < 9000; ++i)
      ASSERT_GT(dot(trueNormal(*cloud, i).as<double>(), normalized(cloud->viewpoint - cloud->position(i))),
                -0.01)
          << name;
  }
}

TEST(Samples, CityHasAboutItsStatedVoxelCount) {
  EXPECT_NEAR(
      static_cast<double>(normalsOf("cpu", openCloud({"sample:city?points=2e6"}), {0.1, 0.1})->voxels.size()),
      1.4e6, 0.25 * 1.4e6);
}

TEST(Solids, GiveNormalsAtRightAnglesToTheirOwnSurface) {
  std::vector<Part> parts;
  const Workbench bench = Workbench(parts).at({1, 2, 3}, 25);
  bench.box({-1, -0.5F, -0.7F}, {1, 0.5F, 0.7F}, {});
  bench.gable({-1, -0.5F, -0.7F}, {1, 0.5F, 0.7F}, {});
  bench.ellipsoid({}, {1, 0.6F, 0.8F}, {});
  bench.cone({-0.5F, 0, -0.5F}, {0.5F, 0.2F, 0.6F}, 0.2F, 0.8F, {});
  bench.torus({}, 1, 0.35F, {});
  Random random(1);
  for (const Part& part : parts) {
    std::vector<double> errors;
    while (errors.size() < 300) {
      const Vec3f direction = normalized(Vec3f{random.gaussian(), random.gaussian(), random.gaussian()});
      const Vec3f u = perpendicular(direction);
      const Vec3f start = Vec3f{1, 2, 3} - direction * 4 + u * random.between(-1, 1);
      const std::array<Ray, 3> rays{{{start, direction},
                                     {start + u * 0.002F, direction},
                                     {start + cross(u, direction) * 0.002F, direction}}};
      const std::array hits{part.solid.intersect(rays[0]), part.solid.intersect(rays[1]),
                            part.solid.intersect(rays[2])};
      if (!hits[0] || !hits[1] || !hits[2]) continue;
      const auto point = [&](int k) { return rays[k].at(hits[k]->distance); };
      errors.push_back(signFreeAngle(cross(point(1) - point(0), point(2) - point(0)), hits[0]->normal));
      ASSERT_LT(dot(hits[0]->normal, direction), 0.01);
    }
    EXPECT_LT(summarise(errors).p95, 2) << static_cast<int>(part.solid.shape);  // The rest straddle an edge.
  }
}

TEST(SampleNames, RoundTripAndNameTheirMistakes) {
  EXPECT_EQ(sampleName(parseSampleName("sample:city?seed=7&points=5e3&noise=0.01")),
            "sample:city?points=5000&seed=7");
  const auto refusal = [](const char* name) { return messageOf([&] { openCloud({name}); }); };
  EXPECT_THAT(refusal("sample:moon"), HasSubstr("room, street, city, shapes"));
  EXPECT_THAT(refusal("sample:room?point=5"), HasSubstr("no option \"point\""));
  EXPECT_THAT(refusal("sample:room?points=0"), HasSubstr("whole number"));
  EXPECT_THAT(refusal("sample:room?points=1e12"), HasSubstr("whole number"));
  EXPECT_THAT(refusal("sample:room?noise=nan"), HasSubstr("noise must be"));
}

}  // namespace
}  // namespace voxelscope::test
