#pragma once

#include "core/samples/places.hpp"

// What streets are furnished with. Each stands on z = 0 of its workbench.
namespace voxelscope {

inline constexpr float kKerb = 0.14F;

/// These face +x.
void addCar(const Workbench& bench, Random& random);
void addBus(const Workbench& bench);
void addPerson(const Workbench& bench, Random& random);
void addStreetLamp(const Workbench& bench);

void addTree(const Workbench& bench, Random& random);

/// The house's front runs along x from 0 to `width` and faces -y.
void addHouse(const Workbench& bench, float width, float depth, int storeys, Random& random);

/// Asphalt with a dashed centre line and edge lines, by distance along and across the road.
Vec3f roadSurface(Vec3f position, float along, float across, float halfWidth);

Paint paving();

}  // namespace voxelscope
