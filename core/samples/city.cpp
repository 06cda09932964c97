#include "core/samples/outdoor.hpp"

// Three blocks by three, with a park in the middle, mapped from the air.
namespace voxelscope {
namespace {

constexpr float kPitch = 46;
constexpr float kHalfRoad = 5;
constexpr float kHalfBlock = kPitch / 2 - kHalfRoad;
constexpr float kHalfCity = 1.5F * kPitch;

Vec3f roads(Vec3f p, Vec3f) {
  const float x = (cycle(p.x, kPitch) - 0.5F) * kPitch;
  const float y = (cycle(p.y, kPitch) - 0.5F) * kPitch;
  const float across = std::abs(x) < std::abs(y) ? x : y;
  const float along = std::abs(x) < std::abs(y) ? y : x;
  if (std::abs(along) > kHalfRoad + 3.5F) return roadSurface(p, along, across, kHalfRoad);
  const bool zebra = std::abs(along) > kHalfRoad + 0.5F && cycle(across, 1.1F) < 0.5F;
  return zebra ? rgb(0xf0f0ec) : roadSurface(p, along, kHalfRoad, kHalfRoad);
}

void addTerraces(const Workbench& block, Random& random) {
  constexpr float kEdge = kHalfBlock - 3;
  constexpr float kDepth = 9;
  for (const float yaw : {0.0F, 90.0F, 180.0F, 270.0F}) {
    const float first = random.between(9, 12);
    for (const auto& [x, width] :
         {std::pair(-kEdge, first), std::pair(first - kEdge, 2 * kEdge - kDepth - first)}) {
      addHouse(block.at({}, yaw).at({x, -kEdge, 0}), width, kDepth, static_cast<int>(2 + random.below(3)),
               random);
    }
  }
  addTree(block, random);
}

void addTowers(const Workbench& block, Random& random) {
  addHouse(block.at({-14, -14, 0}), 27, 10, 2, random);
  addHouse(block.at({-14, 0, 0}), 14, 14, static_cast<int>(8 + random.below(3)), random);
  block.cylinder({8, 7, 0}, {8, 7, 22}, 6, [](Vec3f p, Vec3f n) {
    return rgb(n.z < 0.5F && cycle(p.z, 3.1F) < 0.65F ? 0x5f93b8 : 0xdfe3e6);
  });
}

void addDomedHall(const Workbench& block) {
  const Paint stone = mottled(0xdcd3bf, 0.7F, 0.12F);
  const Paint copper = mottled(0x62a892, 0.6F, 0.15F);
  for (const float yaw : {0.0F, 90.0F}) {
    block.at({}, yaw).box({-12, -5.5F, 0}, {12, 5.5F, 10}, stone);
    block.at({}, yaw).gable({-15, -6, 10}, {12.4F, 6, 13.5F}, copper);
    for (const float y : {-4.8F, -1.6F, 1.6F, 4.8F})
      block.at({}, yaw).cylinder({-14.2F, y, 0}, {-14.2F, y, 10}, 0.55F, stone);
  }
  block.cylinder({0, 0, 10}, {0, 0, 17}, 5.8F, stone);
  block.ellipsoid({0, 0, 17}, {5.5F, 5.5F, 6.5F}, copper);
  block.cone({0, 0, 23}, {0, 0, 28}, 0.9F, 0, plain(0xe0b232));
}

void addPark(const Workbench& block, Random& random) {
  const Paint lawn = [](Vec3f p, Vec3f) {
    const bool path = std::abs(std::abs(p.x) - std::abs(p.y)) < 1.4F || std::hypot(p.x, p.y) < 6.5F;
    return rgb(path ? 0xd2c29d : 0x6fa04c) * (0.9F + 0.2F * blotch({p.x * 2, p.y * 2, 0}));
  };
  block.box({-15.5F, -15.5F, 0}, {15.5F, 15.5F, 0.1F}, lawn);
  block.torus({0, 0, 0.3F}, 4.4F, 0.4F, paving());
  block.cylinder({0, 0, 0}, {0, 0, 0.3F}, 4, plain(0x4f9fd1));
  block.cone({0, 0, 0}, {0, 0, 6}, 0.7F, 0.25F, paving());
  for (const float yaw : {0.0F, 90.0F, 180.0F, 270.0F}) {
    for (const float y : {-5.0F, 0.0F, 5.0F})
      addTree(block.at({}, yaw).at({random.between(10, 13), y, 0}), random);
  }
}

void addKerbside(const Workbench& side, Random& random) {
  addStreetLamp(side.at({0, 0.5F - kHalfBlock, kKerb}, -90));
  for (const float x : {-11.0F, -5.5F, 5.5F, 11.0F}) {
    if (random.chance(0.5F)) addCar(side.at({x, -kHalfBlock - 1.1F, 0}, 180), random);
    if (random.chance(0.35F)) addTree(side.at({x, 0.8F - kHalfBlock, kKerb}), random);
    if (random.chance(0.3F)) addPerson(side.at({x + 2, 1.7F - kHalfBlock, kKerb}), random);
  }
  if (random.chance(0.12F)) addBus(side.at({0, -kHalfBlock - 3.6F, 0}, 180));
}

}  // namespace

Sensor buildCity(const Workbench& bench, Random& random) {
  // The ground lies off the cell borders of round voxel sizes, as real ground does.
  const Workbench ground = bench.at({0, 0, 0.035F});
  ground.box({-kHalfCity, -kHalfCity, -0.2F}, {kHalfCity, kHalfCity, 0}, roads);
  std::vector<Vec3f> stations{{0, 0, 55}};
  for (int i = 0; i < 9; ++i) {
    const Vec3f centre = Vec3<int>{i % 3 - 1, i / 3 - 1, 0}.as<float>() * kPitch;
    ground.at(centre).box({-kHalfBlock, -kHalfBlock, 0}, {kHalfBlock, kHalfBlock, kKerb}, paving());
    for (const float yaw : {0.0F, 90.0F, 180.0F, 270.0F}) addKerbside(ground.at(centre, yaw), random);
    const Workbench block = ground.at(centre + Vec3f{0, 0, kKerb});
    if (i == 4) {
      addPark(block, random);
    } else if (i == 7) {
      addDomedHall(block);
    } else if (i == 6 || i == 8) {
      addTowers(block, random);
    } else {
      addTerraces(block, random);
    }
  }
  // A station stands over every crossing, and over the middle of every stretch of road.
  for (int i = 0; i < 49; ++i) {
    const Vec3<int> step{i % 7 - 3, i / 7 - 3, 0};
    if (step.x % 2 != 0 || step.y % 2 != 0)
      stations.push_back(step.as<float>() * (kPitch / 2) + Vec3f{0, 0, 38});
  }
  return aerialSurvey(std::move(stations));
}

}  // namespace voxelscope
