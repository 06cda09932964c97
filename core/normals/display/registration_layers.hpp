#pragma once

#include "core/display/layer.hpp"
#include "core/normals/motion/registration.hpp"

// A registered pair, drawn in the source's frame: it stays where it is, and the target moves.
namespace voxelscope {

/// The centroids of both clouds, as `transform` puts them together.
LayerPtr makePairLayer(const RegistrationReport& report, const Pose& transform, const DrawBudget& budget);

/// The source's centroids, by their distance from the target's planes once it is registered.
LayerPtr makeResidualLayer(const RegistrationReport& report, const DrawBudget& budget);

}  // namespace voxelscope
