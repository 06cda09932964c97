#pragma once

#include "core/base/random.hpp"
#include "core/samples/sensor.hpp"

// The scenes of the built-in samples, in metres with z up. Each adds its parts and returns its sensor.
namespace voxelscope {

Sensor buildRoom(const Workbench& bench, Random& random);
Sensor buildStreet(const Workbench& bench, Random& random);
Sensor buildCity(const Workbench& bench, Random& random);
Sensor buildShapes(const Workbench& bench, Random& random);

template <std::size_t kCount>
std::uint32_t pick(
    Random& random,
    const std::uint32_t (&colours)[kCount]) {  // NOLINT(modernize-avoid-c-arrays): deduces a braced list
  return colours[random.below(kCount)];
}

}  // namespace voxelscope
