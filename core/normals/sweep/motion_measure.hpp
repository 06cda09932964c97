#pragma once

#include "core/geometry/pose.hpp"
#include "core/normals/sweep/error_measure.hpp"

namespace voxelscope {

/// Judges a setting on pairs of clouds whose motion is known: consecutive frames with poses, spread along the
/// input's drive. Without poses, registration takes half of the input's points and the other half, moved.
class MotionMeasure {
public:
  static constexpr std::size_t kMostPairs = 6;

  /// Throws Error for stability without poses, or for a frame that cannot be read.
  MotionMeasure(const Input& input, Measure measure, const FrameRange& frames, const Task& task = {});

  /// A sentence on the pairs.
  const std::string& basis() const { return m_basis; }

  using Fit = std::function<NormalsResultPtr(const CloudPtr&)>;
  Score score(const Fit& fit, const Task& task = {}) const;

private:
  struct Pair {
    CloudPtr now;
    CloudPtr before;
    Pose toBefore;
    /// Points of `now`, which are the same for every setting.
    std::vector<Vec3d> probes = {};
  };

  /// Returns whether the input has frames with poses.
  bool pairFrames(const Input& input, const FrameRange& frames, const Task& task);
  void pairHalves(const Input& input);
  void placeProbes(Pair& pair, double spacing) const;
  Score stability(const Fit& fit) const;
  Score registration(const Fit& fit, const Task& task) const;

  Measure m_measure;
  std::vector<Pair> m_pairs;
  std::string m_basis;
};

}  // namespace voxelscope
