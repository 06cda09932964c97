// Rigs that would give a plausible map, and a wrong one.

#include "core/bev/rig_check.hpp"

#include "core/base/random.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rigs.hpp"

#include <numbers>

namespace voxelscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr double kRadians = std::numbers::pi / 180;

/// Cameras that look outward from around a LiDAR, none of them quite level.
Rig ring(int cameras, std::uint64_t seed) {
  Random random(seed);
  Rig rig{"rig"};
  for (int i = 0; i < cameras; ++i) {
    const double yaw = 360.0 * i / cameras + random.between(-5, 5);
    Pose& pose =
        rig.cameras
            .emplace_back(cameraFacing(yaw, {std::cos(yaw * kRadians), std::sin(yaw * kRadians), -0.3}))
            .optics.toLidar;
    pose = nudged(pose, {0, random.between(-12, 3), random.between(-2, 2)});
  }
  return rig;
}

const std::vector<std::pair<const char*, void (*)(Optics&)>> kMistakes{
    {"is inverted", [](Optics& optics) { optics.toLidar = optics.toLidar.inverse(); }},
    {"x forward",
     [](Optics& optics) {
       optics.toLidar = optics.toLidar.after({{0, -1, 0}, {0, 0, -1}, {1, 0, 0}});
     }},
    {"resized image", [](Optics& optics) { optics.lens = optics.lens.scaled(0.5, 0.5); }},
    {"resized image", [](Optics& optics) { optics.lens = optics.lens.scaled(0.8, 0.8); }},
    {"resized image", [](Optics& optics) { optics.lens = optics.lens.scaled(0.5, 1); }},
    {"resized image", [](Optics& optics) { optics.lens = optics.lens.scaled(1.0 / 160, 1.0 / 90); }}};

TEST(RigCheck, NamesEachMistakeAndItsCureRestoresTheRig) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Rig right = ring(std::array{1, 4, 6, 7}.at(seed % 4), seed);
    EXPECT_EQ(refusalFor(right), "");
    for (const auto& [name, make] : kMistakes) {
      SCOPED_TRACE(testing::Message() << name << ", seed " << seed);
      Rig wrong = right;
      for (Camera& camera : wrong.cameras) make(camera.optics);
      EXPECT_THAT(refusalFor(wrong), AllOf(HasSubstr(name), HasSubstr("--mend-rig")));
      const Rig mended = mendedRig(wrong);
      for (std::size_t i = 0; i < right.cameras.size(); ++i) {
        const auto pointAt = [i](const Rig& rig) {
          const Optics& optics = rig.cameras[i].optics;
          return optics.toLidar(optics.lens.rayThrough({20, 70}) * 10);
        };
        EXPECT_LT(length(pointAt(mended) - pointAt(right)), 1e-6);
      }
    }
  }
}

TEST(RigCheck, TellsCamerasThatAreMountedOddlyFromOpenGlsAxes) {
  const auto turned = [](Vec3d axis, double degrees) {
    Rig rig = ring(6, 1);
    for (Camera& camera : rig.cameras)
      camera.optics.toLidar = camera.optics.toLidar.after(Pose::rotation(axis, degrees * kRadians));
    return rig;
  };
  for (const double roll : {30, 90, 180, -90}) EXPECT_EQ(refusalFor(turned({0, 0, 1}, roll)), "") << roll;
  EXPECT_THAT(refusalFor(turned({1, 0, 0}, 180)), HasSubstr("every camera is for OpenGL's"));
}

TEST(RigCheck, StopsCameraMapsUnlessTheRigIsTrusted) {
  const auto rig = std::make_shared<Rig>(ring(6, 1));
  kMistakes[1].second(rig->cameras[2].optics);
  rig->cameras[2].name = "rear";
  const Scratch scratch;
  const auto failure = [&] {
    return messageOf<Error>(
        [&] { prepareFrame(rig, {BevMethod::LiftMax}, {.features = scratch.path("f.npy")}); });
  };
  EXPECT_THAT(failure(), HasSubstr("the pose of camera rear"));
  rig->trusted = true;
  EXPECT_THAT(failure(), HasSubstr("f.npy"));
}

TEST(RigCheck, PassesTheRealRigsAndFindsEachMistakeInThem) {
  for (const char* name : {"nuscenes/calibration.json", "kitti/calib/000001.txt"}) {
    REQUIRE_DATA(name);
    const Rig right = openRig(dataPath(name));
    EXPECT_EQ(refusalFor(right), "");
    for (const auto& [mistake, make] : std::span(kMistakes).first(3)) {
      Rig wrong = right;
      for (Camera& camera : wrong.cameras) make(camera.optics);
      EXPECT_THAT(findMistakes(wrong).found, ElementsAre(HasSubstr(mistake))) << name;
    }
  }
}

class TiltedLidar : public BevBackendTest {};

TEST_P(TiltedLidar, DrawsAPatchOfGroundWhereItIs) {
  // The LiDAR is 1.8 m up and pitched by 2 degrees, and the patch lies 15 m ahead of it.
  Pose toEgo = Pose::rotation({0, 1, 0}, -2 * kRadians);
  toEgo.translation = {0, 0, 1.8};
  Camera camera = cameraFacing(0);
  camera.optics = {1600, 900, {800, 800, 799.5, 449.5}, camera.optics.toLidar};
  const auto image = std::make_shared<Image>(Image{1600, 900, Buffer<std::uint8_t>(3UL * 1600 * 900, 0)});
  for (int row = 450; row < 900; ++row) {
    const Vec3d ray =
        toEgo.rotate(camera.optics.toLidar.rotate(camera.optics.lens.rayThrough({799.5, 1.0 * row})));
    if (std::abs(-1.8 / ray.z * ray.x - 15) < 0.5)
      std::fill_n(&image->pixels[3UL * 1600 * row], 3 * 1600, 255);
  }
  camera.image = image;
  const auto rig = std::make_shared<Rig>(Rig{.name = "rig", .cameras = {camera}, .lidarToEgo = toEgo});
  const BevSettings settings{.method = BevMethod::FastBev, .range = 30, .cell = 0.25, .centred = true};
  const BevMap map =
      mapOf(GetParam(), prepareFrame(rig, settings, {.size = PixelSize{450, 800}, .colourAlone = true}).job);
  int bright = 0;
  for (std::uint32_t cell = 0; cell < map.grid.cells(); ++cell) {
    if (map.features.values[cell] < 0.5) continue;
    ++bright;
    ASSERT_NEAR(map.grid.pointIn(cell, 0.5, 0).x, 15, 0.7);
  }
  EXPECT_GT(bright, 100);
}

INSTANTIATE_TEST_SUITE_P(Bev, TiltedLidar, testing::Values("cpu", "cuda"), backendTestName);

TEST(Ground, OfASweepFollowsItsTilt) {
  Points points = grid({-15, -15, -1.7F - 15 * 0.03F}, {0.25F, 0, 0.25F * 0.03F}, {0, 0.25F, 0}, 120);
  std::ranges::copy(grid({6, -5, -1.5F}, {0, 0.1F, 0}, {0, 0, 0.04F}, 60), std::back_inserter(points));
  const Ground ground = groundInSweep(*cloudOf(points)).value_or(Ground());
  EXPECT_NEAR(ground.height, -1.7, 0.02);
  EXPECT_LT(length(ground.slope - Vec3d{0.03, 0, 0}), 0.002);
}

}  // namespace
}  // namespace voxelscope::test
