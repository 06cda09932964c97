#include "core/samples/outdoor.hpp"

namespace voxelscope {
namespace {

constexpr std::uint32_t kGlass = 0x2d3f52;
constexpr std::uint32_t kSteel = 0x8a9096;
constexpr float kStorey = 3.1F;

void addWheels(const Workbench& bench, float axle, float halfTrack, float radius) {
  for (const float x : {-axle, axle})
    bench.cylinder({x, -halfTrack, radius}, {x, halfTrack, radius}, radius, plain(0x202124));
}

/// Paints a wall that runs along the scene's x or y axis.
Paint facade(std::uint32_t colour, float ground) {
  return [=](Vec3f p, Vec3f n) {
    if (n.z > 0.5F) return rgb(0x7c7f83) * (0.9F + 0.2F * blotch(p / 1.5F));
    const float across = cycle(std::abs(n.x) > 0.5F ? p.y : p.x, 2.4F);
    const float up = cycle(p.z - ground, kStorey);
    const bool window = across > 0.25F && across < 0.75F && up > 0.3F && up < 0.8F;
    return window ? rgb(kGlass) : rgb(colour) * (0.95F + 0.1F * blotch(p * 2));
  };
}

}  // namespace

void addCar(const Workbench& bench, Random& random) {
  const Paint body = plain(pick(random, {0xe8e8ea, 0xb8bcc2, 0xb3362e, 0x2c5a9e, 0x3b3e44, 0xe0b232}));
  const float back = random.chance(0.35F) ? -1.95F : -1.25F;
  bench.box({-1.9F, -0.86F, 0.26F}, {1.85F, 0.86F, 0.9F}, body);
  for (const float x : {-1.9F, 1.85F}) bench.cylinder({x, -0.86F, 0.58F}, {x, 0.86F, 0.58F}, 0.32F, body);
  bench.box({back, -0.76F, 0.9F}, {0.45F, 0.76F, 1.38F}, plain(kGlass));
  bench.at({0.45F, 0, 0}, 90).gable({-0.76F, -0.7F, 0.9F}, {0.76F, 0.7F, 1.38F}, plain(kGlass));
  bench.box({back, -0.77F, 1.38F}, {0.45F, 0.77F, 1.43F}, body);
  addWheels(bench, 1.3F, 0.89F, 0.33F);
}

void addBus(const Workbench& bench) {
  bench.box({-5.5F, -1.25F, 0.35F}, {5.5F, 1.25F, 1.35F}, plain(0xc8402f));
  bench.box({-5.48F, -1.23F, 1.35F}, {5.48F, 1.23F, 2.5F}, plain(kGlass));
  bench.box({-5.5F, -1.25F, 2.5F}, {5.5F, 1.25F, 3}, plain(0xeceae4));
  bench.box({-1.5F, -0.8F, 3}, {1, 0.8F, 3.25F}, plain(kSteel));
  addWheels(bench, 3.4F, 1.27F, 0.5F);
}

void addPerson(const Workbench& bench, Random& random) {
  const Paint coat = plain(pick(random, {0xc8473a, 0x2f6f8f, 0xe3c565, 0xd9d9d9}));
  for (const float side : {-1.0F, 1.0F}) {
    bench.cone({0.22F * side, 0.1F * side, 0}, {0, 0.09F * side, 0.92F}, 0.06F, 0.09F, plain(0x3a4660));
    bench.cylinder({-0.16F * side, 0.26F * side, 0.85F}, {0, 0.21F * side, 1.42F}, 0.05F, coat);
  }
  bench.ellipsoid({0, 0, 1.17F}, {0.14F, 0.21F, 0.38F}, coat);
  bench.sphere({0, 0, 1.65F}, 0.11F, plain(0xc99a78));
}

void addStreetLamp(const Workbench& bench) {
  bench.cone({0, 0, 0}, {0, 0, 6.5F}, 0.1F, 0.06F, plain(kSteel));
  bench.cylinder({0, 0, 6.4F}, {1.5F, 0, 6.8F}, 0.045F, plain(kSteel));
  bench.ellipsoid({1.6F, 0, 6.78F}, {0.4F, 0.18F, 0.1F}, plain(0xf4f1e0));
}

void addTree(const Workbench& bench, Random& random) {
  const float size = random.between(0.85F, 1.25F);
  const Paint leaves = mottled(pick(random, {0x4c8040, 0x5f9442, 0x3e7042, 0x88a03c}), 0.3F, 0.5F);
  bench.cone({0, 0, 0}, {0, 0, 3.6F * size}, 0.2F * size, 0.12F * size, plain(0x6b4f38));
  bench.ellipsoid(Vec3f{0, 0, 4.6F} * size, Vec3f{1.3F, 1.3F, 1.6F} * size, leaves);
  for (int clump = 0; clump < 7; ++clump) {
    const Vec3f centre{random.between(0.8F, 1.2F), 0, random.between(3.5F, 5.3F)};
    bench.at({}, 137.5F * static_cast<float>(clump))
        .sphere(centre * size, random.between(0.65F, 0.95F) * size, leaves);
  }
}

void addHouse(const Workbench& bench, float width, float depth, int storeys, Random& random) {
  const float height = kStorey * static_cast<float>(storeys) + 0.4F;
  const Paint trim = plain(0xe6e2d8);
  bench.box(
      {0, 0, 0}, {width, depth, height},
      facade(pick(random, {0xd9c7a5, 0xb8694c, 0xe3ded2, 0xd6a660, 0xa9b8bf, 0xc9937d}), bench.height()));
  bench.box({0, -0.25F, height - 0.3F}, {width, 0.2F, height + 0.3F}, trim);
  bench.box({0, -0.12F, kStorey - 0.1F}, {width, 0, kStorey + 0.1F}, trim);
  if (random.chance(0.5F)) {
    bench.gable({width * 0.15F, -1.3F, 2.5F}, {width * 0.85F, 1.3F, 3},
                plain(pick(random, {0xb5362e, 0x2e6b4f, 0x2c4f86})));
  } else {
    for (int storey = 1; storey < storeys; ++storey) {
      const float z = kStorey * static_cast<float>(storey);
      bench.box({width * 0.3F, -1, z}, {width * 0.7F, 0, z + 1}, trim);
    }
  }
  const float x = random.between(0.2F, 0.6F) * width;
  if (storeys <= 5 && random.chance(0.75F)) {
    bench.gable({0, -0.3F, height + 0.3F}, {width, depth + 0.3F, height + depth * 0.36F},
                mottled(pick(random, {0xb5553a, 0xa04a36, 0x5d626b}), 0.4F, 0.2F));
    bench.box({x, depth * 0.3F, height}, {x + 0.9F, depth * 0.3F + 0.7F, height + depth * 0.36F + 0.6F},
              plain(0x96604a));
  } else {
    bench.box({x, depth * 0.35F, height}, {x + width * 0.3F, depth * 0.7F, height + 2.2F}, trim);
    bench.cylinder({width * 0.15F, depth * 0.75F, height}, {width * 0.15F, depth * 0.75F, height + 1.6F},
                   0.8F, plain(kSteel));
  }
}

Vec3f roadSurface(Vec3f position, float along, float across, float halfWidth) {
  const bool centreLine = std::abs(across) < 0.09F && cycle(along, 6) < 0.5F;
  const bool edgeLine = std::abs(std::abs(across) - (halfWidth - 2.2F)) < 0.07F;
  return centreLine || edgeLine
             ? rgb(0xf0f0ec)
             : rgb(0x55585e) * (0.92F + 0.16F * blotch({position.x * 2, position.y * 2, 0}));
}

Paint paving() {
  return mottled(0xaaa69e, 0.8F, 0.14F);
}

}  // namespace voxelscope
