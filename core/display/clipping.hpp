#pragma once

#include "core/cloud/input.hpp"

// Boxes here are offsets from the cloud's origin.
namespace voxelscope {

/// The largest clipping box: the whole cloud, short of far outliers.
Box<float> clippingLimits(const Input& input);

/// That box with the top third of the bulk cut off, which opens a room from above.
Box<float> withoutTop(const Input& input, UpAxis up);

}  // namespace voxelscope
