#pragma once

#include "core/bev/request.hpp"

namespace voxelscope {

/// How well one camera lines up with the LiDAR. Axes are in the order of kNudgeParameters.
struct Alignment {
  struct Axis {
    /// From the camera as it is nudged now, and the score there with the other axes at their best.
    std::vector<double> offsets = {};
    std::vector<double> scores = {};
    /// What to add to its nudge. Nothing if the scene cannot decide it.
    std::optional<double> suggested = {};
    /// Half of the range in which four in five resamplings of the scene put the peak.
    double uncertainty = NAN;
  };

  std::string camera;
  /// A phrase, if it could not be scored.
  std::string refusal = {};
  std::size_t frames = 0;
  std::size_t points = 0;
  /// See StepSums::score(): as it is, and with the suggestion.
  double score = NAN;
  double bestScore = NAN;
  /// The mean of the patches' own scores at the peak, in standard errors.
  double prominence = NAN;
  std::array<Axis, kNudgeParameters.size()> axes = {};

  /// With 0 where there is no suggestion.
  Nudge correction() const;
  std::string sentence() const;
};

inline constexpr std::size_t kMostPooledFrames = 12;

/// Scores each camera by how well changes in the LiDAR's intensity meet changes in its image, and looks for
/// the nudge that does best. Frames from all along `drive` count, or if that is null, the input's alone.
std::vector<Alignment> checkAlignment(const BevInput& input, const std::vector<Nudge>& nudges,
                                      const Drive* drive, const Task& task);

}  // namespace voxelscope
