#pragma once

#include "core/display/annotation.hpp"
#include "core/normals/inspect/inspection.hpp"

namespace voxelscope {

/// A voxel's cell and points, the search and its neighbours, the plane and ellipsoid fitted to them, and both
/// normals.
Annotation annotate(const Inspection& inspection, Vec3d cloudOrigin);

}  // namespace voxelscope
