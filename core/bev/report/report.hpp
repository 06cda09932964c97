#pragma once

#include "core/bev/alignment/alignment.hpp"
#include "core/bev/backend.hpp"
#include "core/bev/boxes.hpp"
#include "core/bev/network/head.hpp"
#include "core/bev/request.hpp"
#include "core/report/mismatch_cause.hpp"
#include "core/run/sides.hpp"

namespace voxelscope {

/// Many frames in a row.
struct Soak {
  /// From host input to host result, in order.
  std::vector<double> latenciesMs;
  /// After each frame: see BevRunner::memoryInUse.
  std::vector<std::size_t> memoryBytes;
};

/// What one side made of one frame.
struct BevRun : RunRecord {
  BevMapPtr map = {};
  /// Once for a calibration, and in no other figure.
  std::optional<Statistics> tableMs = {};
  /// On a GPU: the pooling alone, channel-last.
  std::optional<Statistics> poolMs = {};
  std::optional<Soak> soak = {};

  NamedStatistics furtherFigures() const;
};

using BevOutcome = Outcome<Side, BevRun>;

struct BevReport : Sides<Side, BevRun> {
  BevInput input;
  BevRequest request;
  /// Its rig is nudged and placed. It has no features if no side is a backend.
  BevFrame frame;
  /// Of all that the request names, used by this method or not.
  TensorFiles files = {};
  /// Side A also runs for so many frames in a row.
  std::size_t soakFrames = 0;
  /// Whether the cameras are to be checked against the LiDAR, and on which frames.
  enum class Check { No, ThisFrame, Drive } checksAlignment = Check::No;
  /// Of the same input, until this report has its own. Its features are used again where they still apply.
  std::shared_ptr<const BevFrame> earlierFrame = {};

  /// What the request stacks on A's map, and the two together.
  BevMapPtr stacked = {};
  BevMapPtr fused = {};
  std::string fusionRefusal = {};

  std::shared_ptr<const BevDifference> difference = {};
  std::string comparisonRefusal = {};
  /// Why the maps differ. Nothing until that has been looked for.
  std::optional<MismatchCauses> diagnosis = {};

  std::vector<BoxSet> boxes = {};
  std::optional<HeadRun> head = {};
  std::vector<Alignment> alignments = {};
  /// Of those three.
  std::vector<std::string> otherRefusals = {};

  /// With nothing answered yet. `files` is what has been read for this input so far.
  static BevReport blank(Machine machine, BevInput input, BevRequest request, TensorFiles files = {});

  /// Whether any side is a backend.
  bool computed() const;
  std::string inputName() const { return input.rig->name; }
  /// For A, the fused map if there is one. Null if that side has no answer.
  BevMapPtr map(std::size_t side) const;
  /// Of map(side).
  std::vector<MapChannel> channels(std::size_t side) const;
  /// The frame that a side was given.
  BevJob job(std::size_t side) const;
  std::string label(std::size_t side) const;

  /// These set their result or its refusal, once there are two maps.
  void fuse();
  void compare();
  void diagnose(const Task& task);

  /// A step from the images to the head's outputs, and what it ran on.
  struct Link {
    std::string name;
    std::string runner;
    Statistics ms;
  };
  /// Those that have been timed. It is empty with neither a backbone nor a head.
  std::vector<Link> chain() const;
  /// The opened rig with its nudges, in the LiDAR's frame.
  RigPtr nudged() const { return nudgedRig(input.rig, request.nudges); }

  /// Those of the sides, of the fusion and of the comparison.
  std::vector<std::string> refusals() const;
  std::vector<std::string> warnings() const;
};

using BevReportPtr = std::shared_ptr<const BevReport>;

/// Side A's map as float32, fused if it is, and its counts, in the settings' order of axes. These throw Error
/// if it has none.
void saveMap(const BevReport& report, const std::string& path);
void saveCounts(const BevReport& report, const std::string& path);
/// The head's outputs by name.
void saveHeadOutputs(const BevReport& report, const std::string& path);

}  // namespace voxelscope
