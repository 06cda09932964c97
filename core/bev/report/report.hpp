#pragma once

#include "core/bev/request.hpp"
#include "core/bev/timing.hpp"
#include "core/timing/machine.hpp"

namespace voxelscope {

/// A side, and its answer or why it has none. With neither, it has not run yet.
struct BevOutcome {
  /// A backend's, or a finished map's path.
  std::string name;
  std::optional<BevRun> run = {};
  std::string refusal = {};

  bool isFile() const { return isMapFile(name); }
  /// Without a file's folders.
  std::string shortName() const;
};

/// The one record that the window, the tables, the JSON and a study all show.
struct BevReport {
  Machine machine;
  BevInput input;
  BevRequest request;
  /// Its rig is the nudged one. It has no features if no side is a backend.
  BevFrame frame;
  /// Side A, then side B, whose name may be empty, then any that are only timed.
  std::vector<BevOutcome> sides = {};

  /// Of all that the request names, used by this method or not.
  TensorFiles files = {};
  /// Why the frame could not be made, so that no side ran.
  std::string inputRefusal = {};

  /// What the request stacks on A's map, and the two together.
  BevMapPtr stacked = {};
  BevMapPtr fused = {};
  std::string fusionRefusal = {};

  std::shared_ptr<const BevDifference> difference = {};
  std::string comparisonRefusal = {};

  /// With nothing answered yet. `files` is what has been read for this input so far.
  static BevReport blank(Machine machine, BevInput input, BevRequest request, TensorFiles files = {});

  /// Whether any side is a backend.
  bool computed() const;
  /// Null if that side has no answer.
  const BevRun* run(std::size_t side) const;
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

  /// What was asked for and could not be done, as sentences.
  std::vector<std::string> refusals() const;
  std::vector<std::string> warnings() const;
  std::vector<Speedup> speedups(std::size_t side = 0) const;
};

using BevReportPtr = std::shared_ptr<const BevReport>;

/// Side A's map as float32 [C, y, x], fused if it is; and its counts as [y, x]. These throw Error if it has
/// none.
void saveMap(const BevReport& report, const std::string& path);
void saveCounts(const BevReport& report, const std::string& path);

}  // namespace voxelscope
