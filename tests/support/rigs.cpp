#include "tests/support/rigs.hpp"

#include "core/base/random.hpp"

namespace voxelscope::test {

Camera cameraFacing(double yawDegrees, Vec3d position) {
  const double c = std::cos(yawDegrees * std::numbers::pi / 180);
  const double s = std::sin(yawDegrees * std::numbers::pi / 180);
  return {"camera", {160, 90, {80, 80, 79.5, 44.5}, {{s, 0, c}, {-c, 0, s}, {0, -1, 0}, position}}};
}

RigPtr randomRig(std::uint64_t seed, int cameras) {
  Random random(seed);
  const auto rig = std::make_shared<Rig>(Rig{"rig"});
  for (int i = 0; i < cameras; ++i) {
    Optics& optics =
        rig->cameras
            .emplace_back(cameraFacing(random.between(-180, 180), {random.gaussian(), random.gaussian(), 1}))
            .optics;
    optics.toLidar = nudged(optics.toLidar, {0, random.between(-20, 5), random.between(-9, 9)});
    if (i == 0) optics.lens = {85, 90, 77, 46, 0, -0.2, 0.05, 0.002, -0.003};
  }
  Points points = mixedScene(4000, seed);
  for (Vec3f& point : points) point = point * 9;
  points[7].y = NAN;
  const auto sweep = std::make_shared<Cloud>(*cloudOf(points));
  sweep->fields.push_back({"intensity", randomTensor({points.size()}, seed)->values});
  rig->sweep = sweep;
  return rig;
}

TensorPtr randomTensor(std::vector<std::size_t> shape, std::uint64_t seed) {
  Random random(seed);
  auto tensor = std::make_shared<Tensor>(Tensor::ofShape(std::move(shape)));
  for (float& value : tensor->values) value = random.between(-3, 1);
  return tensor;
}

BevMap mapOf(const std::string& backend, const BevJob& job) {
  return *BevHarness(bevBackends().require(backend), 2).compute(job).map;
}

void BevBackendTest::SetUp() {
  const BevBackend& backend = *std::ranges::find(bevBackends(), GetParam(), &BevBackend::name);
  if (!backend.available()) GTEST_SKIP() << "GPU test skipped: " << backend.unavailable();
}

}  // namespace voxelscope::test
