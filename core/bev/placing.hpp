#pragma once

#include "core/bev/features.hpp"
#include "core/bev/settings.hpp"

namespace voxelscope {

/// The rig as these settings use it: in their frame, and with each camera's crop and rule for features.
/// `stretchedTo` is a network's input, which stands in where they give no crop. A rig that is so already
/// comes back as it is.
RigPtr placedRig(const RigPtr& rig, const BevSettings& settings, std::optional<PixelSize> stretchedTo = {});

/// The `stretchedTo` that has left its mark on a rig which was placed with these settings.
std::optional<PixelSize> stretchOf(const Rig& placed, const BevSettings& settings);

/// Throws Error unless there is a factor and a crop for all cameras, or for each, and every crop shows some
/// of its image.
void requireViews(const Rig& rig, const BevSettings& settings);

/// `path`, or if that is a folder, its file for the rig's frame: the one with the sweep's name, or else the
/// one in its place. Throws Error if there is neither.
std::string fileForFrame(const std::string& path, const Rig& rig);

}  // namespace voxelscope
