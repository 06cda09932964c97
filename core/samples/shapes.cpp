#include "core/samples/places.hpp"

namespace voxelscope {

Sensor buildShapes(const Workbench& bench, Random&) {
  bench.box({-1.6F, -1.15F, -0.08F}, {1.6F, 1.15F, 0}, [](Vec3f p, Vec3f) {
    return rgb((cycle(p.x, 0.4F) < 0.5F) == (cycle(p.y, 0.4F) < 0.5F) ? 0xcfd2d6 : 0xb4b8be);
  });
  bench.sphere({-1, 0.5F, 0.38F}, 0.38F, plain(0xd95f4b));
  bench.cylinder({0, 0.6F, 0}, {0, 0.6F, 0.7F}, 0.28F, plain(0x4b8fd9));
  bench.cone({1, 0.55F, 0}, {1, 0.55F, 0.85F}, 0.36F, 0, plain(0xe8b73e));
  bench.at({-1, -0.55F, 0}, 30).box({-0.24F, -0.24F, 0}, {0.24F, 0.24F, 0.42F}, plain(0x58b07a));
  bench.torus({0, -0.5F, 0.13F}, 0.42F, 0.13F, plain(0xa873c9));
  bench.at({1, -0.55F, 0}, 60).gable({-0.3F, -0.28F, 0}, {0.3F, 0.28F, 0.36F}, plain(0x48b5bd));
  return depthCamera({0.9F, -3.1F, 3.4F}, {0, -0.1F, 0.1F}, 52);
}

}  // namespace voxelscope
