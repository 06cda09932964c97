#pragma once

#include "core/base/task.hpp"
#include "core/cloud/input.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

/// What the normals of a setting are judged against.
enum class Measure {
  /// A sample's true normals.
  Truth,
  /// The setting runs on half of the points, and is judged against fine planes fitted to the other half.
  /// Running it on both halves would not do: a huge radius agrees with itself, and blurs every detail.
  HeldOut,
  /// The normals in the input's file.
  Stored,
  /// A mesh, or a list of normals in the input's order.
  File,
  /// The same surface in the frame before.
  Stability,
  /// The known motion between two clouds. Its error is a length.
  Registration,
};

/// Such a measure is MotionMeasure's, and any other ErrorMeasure's.
constexpr bool takesPairs(Measure measure) {
  return measure == Measure::Stability || measure == Measure::Registration;
}

std::string_view measureKey(Measure measure);
/// A name with a dot or a slash in it is a file. Throws UsageError for an unknown key.
Measure parseMeasure(std::string_view key);
/// A sentence that states it.
std::string_view measureText(Measure measure);

struct Score {
  /// In degrees and sign-free, over the points that got a normal; NaN if none did. For registration, a
  /// length.
  double mean = NAN;
  /// The share of points that got one.
  double covered = 0;
  /// Over the same points as the mean. The shares are those under each of kWithinDegrees.
  double rms = NAN;
  std::array<double, 3> sharesWithin{NAN, NAN, NAN};
};

/// Of the angles at some points, which are NaN where a point got no normal.
Score scoreOfAngles(std::vector<double> angles);

/// The points to judge at: up to 20,000, and at most one to a cube of two spacings. Otherwise the crowd of
/// returns beside a scanner would outvote the rest of the scene.
std::vector<std::size_t> spreadOut(std::span<const Vec3f> points, double spacing);

/// Judges at a fixed set of the input's points, each by its nearest centroid. Judging at the voxels would
/// favour large ones, since they blur the truth too.
class ErrorMeasure {
public:
  /// `file` is for Measure::File. Throws Error for a truth that the input does not have.
  ErrorMeasure(const Input& input, Measure measure, const std::string& file = {}, const Task& task = {});

  /// The points that a setting must run on.
  const CloudPtr& cloud() const { return m_cloud; }
  Score score(const NormalsResult& result) const;
  const std::vector<std::string>& warnings() const { return m_warnings; }

private:
  struct Probe {
    Vec3d position;
    Vec3f normal;
  };

  void probeNormals(const Cloud& cloud, double spacing);
  void probeMesh(const Input& input, const std::string& file, const Task& task);
  void probeHeldOut(const Cloud& cloud, double spacing, const Task& task);

  CloudPtr m_cloud;
  std::vector<Probe> m_probes;
  std::vector<std::string> m_warnings;
};

}  // namespace voxelscope
