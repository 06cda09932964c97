#pragma once

#include "core/bev/frame.hpp"

// The steps of prepareFrame that get a frame's features and depth weights.
namespace voxelscope {

struct FeatureMaker {
  std::string stage;
  std::function<Tensor()> make;
};

/// For a frame whose features are not from a file. The result refers to both arguments.
FeatureMaker featureMaker(const BevFrame& frame, const Task& task);

/// A backbone may give the depth weights too.
void addFeatures(BevFrame& frame, const BevFrame* earlier, TensorFiles& files, const Task& task);

/// Does nothing if the frame has them already.
void addDepthWeights(BevFrame& frame, TensorFiles& files);

}  // namespace voxelscope
