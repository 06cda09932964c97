#pragma once

#include "core/cloud/coordinates.hpp"

// All that is asked of PROJ. A system is an EPSG code, as in "EPSG:4326", or WKT. The library is loaded on
// first use, since it and its dependencies would double the time that every command takes to start. Each
// function throws Error if it cannot be loaded.

namespace voxelscope {

inline constexpr const char* kWgs84Degrees = "EPSG:4326";

/// Returns nothing if PROJ does not know the system. A vertical system gives `heightMetres` alone.
std::optional<StatedCoordinates> describeSystem(const std::string& system);

/// Metres in the unit with this EPSG code. 0 if it is no unit of length.
double metresInUnit(unsigned code);

bool sameSystem(const std::string& first, const std::string& second);

/// Changes x and y, with east first whatever order a system prescribes. A position that cannot be reached
/// becomes NaN. Throws Error if there is no way between the two systems.
void reproject(std::span<Vec3d> positions, const std::string& from, const std::string& to);
/// Undoes reproject() with the same systems.
void reprojectBack(std::span<Vec3d> positions, const std::string& from, const std::string& to);

}  // namespace voxelscope
