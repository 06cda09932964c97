#include "core/samples/outdoor.hpp"

// A high street along x with a crossing ahead, seen from a car's roof.
namespace voxelscope {
namespace {

constexpr float kHalfRoad = 5.6F;
constexpr float kFronts = 10;
constexpr float kCrossingX = 19;
constexpr float kLength = 75;

Vec3f road(Vec3f p, Vec3f) {
  const float fromCrossing = std::abs(p.x - kCrossingX);
  if (std::abs(p.y - 1.8F) > kHalfRoad) return roadSurface(p, p.y, p.x - kCrossingX, kHalfRoad);
  if (fromCrossing > 6.5F && fromCrossing < 9.5F && cycle(p.y, 1) < 0.5F) return rgb(0xf0f0ec);
  return roadSurface(p, p.x, fromCrossing < 9.5F ? kHalfRoad : p.y - 1.8F, kHalfRoad);
}

/// One corner of the crossing, with the road's middle at y = 0 and the pavement towards +y.
void addStretch(const Workbench& bench, float from, float to, Random& random) {
  bench.box({from, kHalfRoad, 0}, {to, 60, kKerb}, paving());
  const Workbench pavement = bench.at({0, 0, kKerb});
  for (float x = from + 3.5F; x < to - 10;) {
    const float width = std::min(random.between(8, 14), to - 3.5F - x);
    const float setBack = random.between(0, 1.2F);
    const auto storeys = static_cast<int>(2 + random.below(3));
    addHouse(pavement.at({x, kFronts + setBack, 0}), width, 12, storeys, random);
    x += width + (random.chance(0.2F) ? 3.5F : 0);
  }
  for (int i = 0; from + 7 * static_cast<float>(i) + 6 < to; ++i) {
    const float x = from + 7 * static_cast<float>(i) + 4;
    if (i % 3 == 0) addStreetLamp(pavement.at({x, kHalfRoad + 0.5F, 0}, -90));
    if (i % 3 != 0) addTree(pavement.at({x, kHalfRoad + 1.2F, 0}), random);
    if (random.chance(0.5F) && x > from + 7 && x < to - 8)
      addCar(bench.at({x + 1, kHalfRoad - 1.1F, 0}, 180), random);
    if (random.chance(0.55F))
      addPerson(pavement.at({x + 3, random.between(7.3F, 9), 0}, i % 2 == 0 ? 0.0F : 180.0F), random);
  }
}

}  // namespace

Sensor buildStreet(const Workbench& bench, Random& random) {
  // The sensor is the origin, 1.83 m above the right-hand lane.
  const Workbench street = bench.at({0, 1.8F, -1.83F});
  street.box({-kLength, -kLength, -0.2F}, {kLength, kLength, 0}, road);
  addStretch(street, -kLength, kCrossingX - kHalfRoad, random);
  addStretch(street, kCrossingX + kHalfRoad, kLength, random);
  addStretch(street.at({}, 180), -kLength, -kCrossingX - kHalfRoad, random);
  addStretch(street.at({}, 180), -kCrossingX + kHalfRoad, kLength, random);
  addCar(street.at({7.5F, 1.7F, 0}, 180), random);
  addCar(street.at({-10, -1.8F, 0}), random);
  addCar(street.at({kCrossingX, -4.5F, 0}, 60), random);
  addBus(street.at({-17, 1.8F, 0}, 180));
  addPerson(street.at({11, -2.6F, 0}, 90), random);
  return spinningLidar();
}

}  // namespace voxelscope
