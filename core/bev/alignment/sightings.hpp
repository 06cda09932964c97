#pragma once

#include "core/bev/rig.hpp"

namespace voxelscope {

/// How the steps in intensity between neighbouring returns follow the steps in brightness between their
/// pixels. Steps, and not values, since a scene's broad light and shade pull a score of values to false
/// peaks.
struct StepSums {
  /// For near and for farther neighbours: the steps with their signs, and their sizes alone.
  static constexpr std::size_t kTerms = 4;

  /// Of 1, a, b, aa, bb and ab.
  std::array<std::array<double, 6>, kTerms> sums{};

  void add(std::size_t term, double intensity, double brightness);
  /// Less its own means, so that a patch counts for nothing just by being busy in both.
  void add(const StepSums& patch);
  /// The mean of the terms' correlations: about 0 if the two are unrelated, and at most 1.
  double score() const;
};

/// The returns that one camera sees, in one frame or many, with its images.
class Sightings {
public:
  /// The returns of each frame fall into so many patches of the image, which are resampled as wholes.
  static constexpr std::size_t kPatches = 192;
  using ByPatch = std::array<StepSums, kPatches>;

  /// The rig must have a sweep with intensities, and the camera an image. `nudge` says where it is now.
  void add(const Rig& rig, std::size_t camera, const Nudge& nudge, std::size_t most);

  std::size_t frames() const { return m_frames.size(); }
  std::size_t points() const;
  ByPatch sumsAt(const Nudge& nudge) const;
  double scoreAt(const Nudge& nudge) const;

private:
  struct Pair {
    std::uint32_t first;
    std::uint32_t second;
    float step;
    /// Across a gap in depth, the sign of the step says nothing.
    bool oneSurface;
    std::uint8_t term;
    std::uint8_t patch;
  };
  struct Frame {
    Optics optics;
    std::vector<std::uint8_t> grey;
    std::vector<Vec3d> returns = {};
    std::vector<Pair> pairs = {};
  };

  std::vector<Frame> m_frames;
};

}  // namespace voxelscope
