#pragma once

#include "core/bev/frame.hpp"

namespace voxelscope {

/// The size that images are given to it at: the one that was asked for, or else the crop's, or else the one
/// that the model states, or else 256 x 704.
PixelSize backboneInputSize(const Rig& rig, const FrameSources& sources);

/// [cameras, C, h, w], with `depths` more channels of weights after the features' if the sources name an
/// output for them. Each image goes in as RGB from 0 to 1, less ImageNet's mean and over its deviation.
/// Throws Error naming the file.
Tensor runBackbone(const Rig& rig, const FrameSources& sources, std::size_t depths, const Task& task);

}  // namespace voxelscope
