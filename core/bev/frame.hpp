#pragma once

#include "core/bench/repeat.hpp"
#include "core/bev/features.hpp"
#include "core/bev/job.hpp"

namespace voxelscope {

/// Where a frame's features and depth weights come from. With no file, they are made from the images and the
/// sweep.
struct FrameSources {
  std::string features = {};
  std::string backbone = {};
  std::string weights = {};
  /// Of the filter bank's output, or of the backbone's input.
  std::optional<PixelSize> size = {};
};

struct BevFrame {
  BevJob job;
  /// In words.
  std::string featureSource = {};
  std::string weightSource = {};
  /// Making the features and the weights, on the CPU. It is the same for every backend, and in no total.
  std::vector<StageStatistics> preparation = {};
  std::vector<std::string> warnings = {};
};

/// Gets what the method needs, and fills in the settings that follow from the rig. Throws Error, naming the
/// file, for what is missing or of the wrong shape.
BevFrame prepareFrame(RigPtr rig, BevSettings settings, const FrameSources& sources,
                      const Repetition& repetition, const Task& task = {});

/// [cameras, depths, h, w]. A feature pixel's nearest return shares a weight of 1 between the two samples
/// around it. A pixel with no return within the depth segments has none.
Tensor depthWeightsFromSweep(const BevJob& job);

}  // namespace voxelscope
