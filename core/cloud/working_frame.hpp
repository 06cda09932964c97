#pragma once

#include "core/cloud/raw_cloud.hpp"

// These convert what files state into the working coordinates. Their errors and warnings name the file.

namespace voxelscope {

/// Brings the parts into one set of working coordinates: those of the first part that states any. Degrees
/// and stretched maps are projected to the UTM zone of that part's median point.
void bringIntoOneFrame(std::span<RawCloud> parts);

/// Converts the positions and the stored normals of a cloud that is in the file's coordinates.
void convertFromFile(RawCloud& cloud, const Coordinates& coordinates);

/// Scales a cloud whose working coordinates are in another unit.
void convertToMetres(RawCloud& cloud);

/// Whether the cloud is a patch of the globe in degrees, with its height in a unit of length: a needle, far
/// from zero for its width, and much taller than it is wide.
bool looksLikeDegrees(const RawCloud& cloud);

}  // namespace voxelscope
