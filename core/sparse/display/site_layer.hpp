#pragma once

#include "core/display/orbit_camera.hpp"
#include "core/sparse/display/choices.hpp"
#include "core/sparse/site_probe.hpp"

// One frame of side A's tensor after `count` layers, in 3D.
namespace voxelscope {

inline constexpr Colour kNewSiteColour = opaque(0xff7ab8);
inline constexpr Colour kChosenSiteColour = opaque(0xff9f1c);

/// The value that a pane shows: see LayerInputs.
std::size_t valueShown(const SparseReport& report, SparsePane pane, const SparseChoices& choices);

/// Cubes over the faint cloud. `probe` may be null.
LayerPtr makeSiteLayer(const SparseReport& report, SparsePane pane, const SparseChoices& choices,
                       const SiteProbePtr& probe, const DrawBudget& budget, const Task& task = {});

/// The cube under the pointer, or else one within a few pixels of it.
std::optional<Site> pickSite(const SparseReport& report, std::size_t count, std::int32_t frame,
                             const OrbitCamera& camera, Viewport viewport, ScreenPoint at);

/// Frames the net's input, from close enough to tell its cubes apart.
void frameSites(OrbitCamera& camera, const SparseReport& report);

}  // namespace voxelscope
