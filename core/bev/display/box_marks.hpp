#pragma once

#include "core/bev/boxes.hpp"
#include "core/display/annotation.hpp"

namespace voxelscope {

inline constexpr std::array kBoxColours{opaque(0x4cf28a), opaque(0xffa23a)};

/// Each box's outline from above, with a line to its front and its class as the label.
std::vector<Stroke> footprintsOf(const std::vector<BoxSet>& sets);
/// Each box's twelve edges, less `origin`.
std::vector<Stroke> boxesInScene(const std::vector<BoxSet>& sets, Vec3d origin);
/// The same as one camera sees them, as shares of its image in x and y. A box's first stroke has its label.
std::vector<Stroke> boxesInImage(const std::vector<BoxSet>& sets, const Optics& optics);

}  // namespace voxelscope
