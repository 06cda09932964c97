#pragma once

#include "core/bev/frame.hpp"
#include "core/bev/traits.hpp"
#include "tests/support/clouds.hpp"

namespace voxelscope::test {

/// Level, `yawDegrees` to the left of +x, with a 160 x 90 image that spans 90 degrees.
Camera cameraFacing(double yawDegrees, Vec3d position = {});

/// Cameras at odd poses, one with a distorting lens, around a sweep with intensities.
RigPtr randomRig(std::uint64_t seed, int cameras);

/// Of both signs.
TensorPtr randomTensor(std::vector<std::size_t> shape, std::uint64_t seed);

BevMap mapOf(const std::string& backend, const BevJob& job);

/// Tests that take a BEV backend's name. They are skipped, with the reason, where it is unavailable.
class BevBackendTest : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override;
};

}  // namespace voxelscope::test
