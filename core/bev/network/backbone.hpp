#pragma once

#include "core/bev/frame.hpp"

namespace voxelscope {

inline constexpr PixelSize kUsualBackboneInput{256, 704};

/// The size of the images that it is given: the one that was asked for, or else the crop's, or else the one
/// that the model states, or else the usual one.
PixelSize backboneInputSize(const Rig& rig, const FrameSources& sources);

/// [cameras, C, h, w], with `depths` more channels of weights after the features' if the sources name an
/// output for them. Each image goes in as RGB from 0 to 1, less ImageNet's mean and over its deviation.
/// Throws Error naming the file.
Tensor runBackbone(const Rig& rig, const FrameSources& sources, std::size_t depths, const Task& task);

}  // namespace voxelscope
