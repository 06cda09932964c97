#pragma once

#include "core/display/annotation.hpp"
#include "core/normals/inspect/inspection.hpp"

namespace voxelscope {

/// A voxel's cell and points, the search and its neighbours, the plane and ellipsoid fitted to them, and both
/// normals.
Annotation annotate(const Inspection& inspection, Vec3d cloudOrigin);

/// Adds a line from `from` to the drawing's centre.
void addRuler(Annotation& drawing, Vec3d from, Vec3d cloudOrigin);

/// The distance, and its parts along the axes.
std::string distanceText(Vec3d from, Vec3d to, std::string_view unit);

}  // namespace voxelscope
