#pragma once

#include "core/bev/features.hpp"
#include "core/bev/job.hpp"
#include "core/bev/network/model.hpp"
#include "core/io/tensor_files.hpp"
#include "core/timing/repeat.hpp"

namespace voxelscope {

/// Where a frame's features and depth weights come from, and the head that follows its map. With no file,
/// they are made from the images and the sweep. A folder in place of a tensor's file has one for each frame.
struct FrameSources {
  std::string features = {};
  std::string backbone = {};
  std::string weights = {};
  /// Of the filter bank's output, or of the backbone's input.
  std::optional<PixelSize> size = {};
  /// The images' colour, without the filter bank.
  bool colourAlone = false;
  /// Names in the backbone and in the head. Each may be empty if there is only one to choose.
  std::string output = {};
  std::string input = {};
  /// If it is empty, the weights are not the backbone's.
  std::string depthOutput = {};
  std::string head = {};
  std::string headInput = {};
  /// With commas between.
  std::string headOutputs = {};
  Provider provider = Provider::Best;

  friend bool operator==(const FrameSources&, const FrameSources&) = default;
};

/// What stands for a size that the sources do not give. The rig must have a camera.
PixelSize defaultSize(const Rig& rig, BevMethod method, const FrameSources& sources);

struct BevFrame {
  BevJob job;
  FrameSources sources = {};
  /// In words.
  std::string featureSource = {};
  std::string weightSource = {};
  /// What ran the backbone: see Model::runner.
  std::string backboneRunner = {};
  /// Of the run that gave these features. It is NaN if they were had already.
  double backboneMs = NAN;
  /// Making the features and the weights. It is the same for every backend, and is not in the total.
  std::vector<StageStatistics> preparation = {};
  std::vector<std::string> warnings = {};

  bool weightsAreSweeps() const;
};

inline constexpr std::string_view kBackboneStage = "backbone";

/// Places the rig, gets what the method needs, and fills in the settings that follow from the rig. `earlier`,
/// if given, is a frame of the same images, whose features are used again where they still apply. Throws
/// Error, naming the file, for what is missing or of the wrong shape.
BevFrame prepareFrame(RigPtr rig, BevSettings settings, const FrameSources& sources = {},
                      const Task& task = {}, const BevFrame* earlier = nullptr, TensorFiles* files = nullptr);

/// Adds to the frame's preparation what it has not timed yet.
void timePreparation(BevFrame& frame, const Repetition& repetition, const Task& task = {});

/// [cameras, depths, h, w]. A feature pixel's nearest return shares a weight of 1 between the two samples
/// around it. A pixel with no return within the depth segments has none.
Tensor depthWeightsFromSweep(const BevJob& job);

}  // namespace voxelscope
