#include "core/samples/places.hpp"

// A living room seen from one corner. The back wall is at y = 4 and the left wall at x = 0.
namespace voxelscope {
namespace {

constexpr std::uint32_t kOak = 0xc08f58;
constexpr std::uint32_t kWalnut = 0x7a5236;
constexpr std::uint32_t kWhite = 0xf2f0ea;
constexpr std::uint32_t kIron = 0x3c3f45;

Vec3f floorboards(Vec3f p, Vec3f) {
  const float board = std::floor(p.y / 0.14F);
  const float tone = blotch({p.x / 1.1F + blotch({board, 0, 0}), board, 0});
  return rgb(kOak) * (cycle(p.y, 0.14F) < 0.06F ? 0.68F : 0.84F + 0.24F * tone);
}

Vec3f rug(Vec3f p, Vec3f) {
  const float edge = std::min(1.15F - std::abs(p.x - 2.05F), 0.85F - std::abs(p.y - 2.25F));
  if (edge < 0.16F) return rgb(edge > 0.06F && edge < 0.1F ? 0xe9dfc8 : 0x2f4a6b);
  const float diamond = std::abs(cycle(p.x, 0.4F) - 0.5F) + std::abs(cycle(p.y, 0.4F) - 0.5F);
  if (diamond < 0.16F) return rgb(0xb5523b);
  return rgb(std::abs(diamond - 0.46F) < 0.05F ? 0x8fa3b3 : 0xe9dfc8);
}

Vec3f landscape(Vec3f p, Vec3f) {
  if (p.z < 1.5F + 0.06F * std::sin(p.x * 5)) return rgb(0x24484f);
  if (p.z < 1.64F + 0.09F * std::sin(p.x * 7 + 2)) return rgb(0x4f8080);
  if (std::hypot(p.x - 2.5F, p.z - 1.8F) < 0.11F) return rgb(0xfff1c2);
  return rgb(0xf2a65a) * (0.75F + 0.6F * (p.z - 1.6F));
}

void addShell(const Workbench& bench) {
  bench.box({0, 0, -0.1F}, {4.6F, 4, 0}, floorboards);
  bench.box({-0.1F, 4, 0}, {4.6F, 4.1F, 2.5F}, plain(0xe4ddd0));
  bench.box({0, 3.98F, 0}, {4.6F, 4, 0.1F}, plain(kWhite));
  bench.box({0, 0, 0}, {0.02F, 4, 0.1F}, plain(kWhite));
  bench.box({0.9F, 1.4F, 0}, {3.2F, 3.1F, 0.012F}, rug);
  bench.box({1.55F, 3.96F, 1.3F}, {2.85F, 4, 2.08F}, plain(kIron));
  bench.box({1.6F, 3.955F, 1.35F}, {2.8F, 4, 2.03F}, landscape);

  // The left wall goes round a window.
  const Paint sage = plain(0xa9bdb0);
  bench.box({-0.15F, 0, 0}, {0, 0.7F, 2.5F}, sage);
  bench.box({-0.15F, 1.9F, 0}, {0, 4, 2.5F}, sage);
  bench.box({-0.15F, 0.7F, 0}, {0, 1.9F, 0.95F}, sage);
  bench.box({-0.15F, 0.7F, 2.15F}, {0, 1.9F, 2.5F}, sage);
  bench.box({-0.16F, 0.7F, 0.95F}, {-0.14F, 1.9F, 2.15F},
            [](Vec3f p, Vec3f) { return rgb(0xbfe3ff) * (1.55F - 0.15F * p.z); });
  for (const float y : {0.73F, 1.3F, 1.87F})
    bench.box({-0.14F, y - 0.03F, 0.95F}, {-0.08F, y + 0.03F, 2.15F}, plain(kWhite));
  for (const float z : {0.98F, 1.7F, 2.12F})
    bench.box({-0.14F, 0.7F, z - 0.025F}, {-0.081F, 1.9F, z + 0.025F}, plain(kWhite));
  bench.box({-0.1F, 0.64F, 0.91F}, {0.08F, 1.96F, 0.955F}, plain(kWhite));
  for (int i = 0; i < 13; ++i) {
    const float y = 0.82F + 0.08F * static_cast<float>(i);
    bench.cylinder({0.08F, y, 0.2F}, {0.08F, y, 0.76F}, 0.033F, plain(kWhite));
  }
  for (int i = 0; i < 4; ++i) {
    const float y = 1.98F + 0.085F * static_cast<float>(i);
    bench.cylinder({0.08F, y, 0.12F}, {0.08F, y, 2.32F}, 0.05F, plain(0xe8d9b5));
  }
}

/// The seat faces -y, with its back at y = 0.
void addSeat(const Workbench& bench, int places, std::uint32_t colour) {
  const Paint cloth = mottled(colour, 0.02F, 0.1F);
  const float half = 0.32F * static_cast<float>(places);
  bench.box({-half, -0.82F, 0.12F}, {half, 0, 0.3F}, cloth);
  bench.box({-half, -0.18F, 0.3F}, {half, 0, 0.76F}, cloth);
  bench.cylinder({-half, -0.09F, 0.76F}, {half, -0.09F, 0.76F}, 0.09F, cloth);
  for (const float side : {-1.0F, 1.0F}) {
    const float x = side * (half + 0.09F);
    bench.box({x - 0.09F, -0.84F, 0.12F}, {x + 0.09F, 0, 0.55F}, cloth);
    bench.cylinder({x, -0.845F, 0.55F}, {x, 0, 0.55F}, 0.105F, cloth);
    for (const float y : {-0.76F, -0.08F})
      bench.cone({x, y, 0}, {x, y, 0.12F}, 0.018F, 0.032F, plain(kWalnut));
  }
  for (int place = 0; place < places; ++place) {
    const float x = -half + 0.32F + 0.64F * static_cast<float>(place);
    bench.box({x - 0.305F, -0.8F, 0.3F}, {x + 0.305F, -0.18F, 0.44F}, cloth);
    bench.cylinder({x - 0.305F, -0.8F, 0.37F}, {x + 0.305F, -0.8F, 0.37F}, 0.07F, cloth);
    bench.ellipsoid({x, -0.2F, 0.64F}, {0.33F, 0.13F, 0.26F}, cloth);
  }
}

void addCoffeeTable(const Workbench& bench) {
  bench.cylinder({0, 0, 0.37F}, {0, 0, 0.41F}, 0.45F, mottled(kWalnut, 0.05F, 0.12F));
  for (const float yaw : {20.0F, 140.0F, 260.0F})
    bench.at({}, yaw).cone({0.36F, 0, 0}, {0.26F, 0, 0.37F}, 0.015F, 0.028F, plain(kWalnut));
  bench.torus({0.12F, 0.1F, 0.445F}, 0.15F, 0.035F, plain(kWhite));
  bench.sphere({0.09F, 0.07F, 0.475F}, 0.05F, plain(0xf08a24));
  bench.sphere({0.17F, 0.13F, 0.475F}, 0.05F, plain(0x9cc13f));
  bench.at({-0.18F, -0.1F, 0.41F}, 25).box({-0.13F, -0.09F, 0}, {0.13F, 0.09F, 0.035F}, plain(0x2f6f8f));
  bench.at({-0.18F, -0.1F, 0.445F}, 5).box({-0.11F, -0.08F, 0}, {0.11F, 0.08F, 0.03F}, plain(0xe3c565));
  bench.cylinder({0.16F, -0.24F, 0.41F}, {0.16F, -0.24F, 0.51F}, 0.042F, plain(0xc8473a));
}

/// The bookcase faces -y, with its back at y = 0.
void addBookcase(const Workbench& bench, Random& random) {
  const Paint wood = plain(kWhite);
  for (const float x : {-0.5F, 0.5F}) bench.box({x - 0.015F, -0.3F, 0}, {x + 0.015F, 0, 1.93F}, wood);
  bench.box({-0.5F, -0.02F, 0}, {0.5F, 0, 1.93F}, plain(0xcfc8ba));
  for (int shelf = 0; shelf < 6; ++shelf) {
    const float z = 0.08F + 0.37F * static_cast<float>(shelf);
    bench.box({-0.5F, -0.3F, z - 0.03F}, {0.5F, 0, z}, wood);
    const float end = shelf == 5 ? -1 : random.between(0.05F, 0.42F);
    float x = -0.48F;
    while (x < end) {
      const float width = random.between(0.03F, 0.06F);
      const float depth = random.between(0.22F, 0.28F);
      const float height = random.between(0.2F, 0.3F);
      bench.box({x, -depth, z}, {x + width, -0.02F, z + height},
                plain(pick(random, {0xb5523b, 0x2f4a6b, 0xe3c565, 0x4f8080, 0xe9dfc8, 0x6b3f5b})));
      x += width + 0.002F;
    }
    if (x < 0.27F)
      bench.sphere({0.36F, -0.18F, z + 0.08F}, 0.08F, plain(pick(random, {0x5d9bc4, 0xd98c4a, 0x7fa66a})));
  }
}

void addPlant(const Workbench& bench, Random& random) {
  bench.cone({0, 0, 0}, {0, 0, 0.38F}, 0.14F, 0.2F, plain(0xbd6b45));
  bench.torus({0, 0, 0.38F}, 0.22F, 0.025F, plain(0xbd6b45));
  bench.cylinder({0, 0, 0.38F}, {0, 0, 1.3F}, 0.018F, plain(kWalnut));
  for (int leaf = 0; leaf < 26; ++leaf) {
    const float rise = static_cast<float>(leaf) / 26;
    const float reach = 0.2F - 0.09F * rise;
    bench.at({0, 0, 0.62F + 0.8F * rise}, 137.5F * static_cast<float>(leaf))
        .ellipsoid({reach, 0, 0}, {reach, 0.085F, 0.045F},
                   plain(pick(random, {0x3f7d45, 0x559450, 0x32693f})));
  }
}

void addLamp(const Workbench& bench) {
  bench.cylinder({0, 0, 0}, {0, 0, 0.03F}, 0.16F, plain(kIron));
  bench.cylinder({0, 0, 0}, {0, 0, 1.4F}, 0.016F, plain(kIron));
  bench.cone({0, 0, 1.35F}, {0, 0, 1.7F}, 0.25F, 0.15F, [](Vec3f, Vec3f) { return rgb(0xffe2a3) * 1.3F; });
}

}  // namespace

Sensor buildRoom(const Workbench& bench, Random& random) {
  addShell(bench);
  addSeat(bench.at({2.2F, 3.95F, 0}), 3, 0x3f7f8c);
  bench.at({1.5F, 3.55F, 0.6F}, 25).ellipsoid({}, {0.21F, 0.09F, 0.19F}, plain(0xe3b23c));
  bench.at({2.9F, 3.55F, 0.6F}, -15).ellipsoid({}, {0.21F, 0.09F, 0.19F}, plain(0xe9dfc8));
  addSeat(bench.at({0.42F, 1.05F, 0}, 112), 1, 0xc96f3b);
  addCoffeeTable(bench.at({2.05F, 2.3F, 0.012F}));
  addBookcase(bench.at({0.02F, 2.9F, 0}, 90), random);
  addLamp(bench.at({0.72F, 3.68F, 0}));
  addPlant(bench.at({3.78F, 3.6F, 0}), random);
  bench.ellipsoid({3.15F, 2.35F, 0.17F}, {0.26F, 0.26F, 0.2F}, mottled(0xe3b23c, 0.025F, 0.2F));
  bench.sphere({2.2F, 1.3F, 0.11F}, 0.11F,
               [](Vec3f, Vec3f n) { return rgb(cycle(n.x + n.z, 0.9F) < 0.5F ? 0xc8473a : kWhite); });
  return depthCamera({4.5F, -0.6F, 2.9F}, {1.75F, 2.3F, 0.55F}, 72);
}

}  // namespace voxelscope
