#pragma once

#include "core/base/task.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

/// What the normals of a setting are judged against.
enum class Measure {
  /// A sample's true normals.
  Truth,
  /// The setting runs on half of the points, and is judged against fine planes fitted to the other half.
  /// Running
  /// it on both halves would not do: a huge radius agrees with itself, and blurs every detail.
  HeldOut,
};

std::string_view measureKey(Measure measure);
/// Throws UsageError for an unknown key.
Measure parseMeasure(std::string_view key);
/// A sentence that states it.
std::string_view measureText(Measure measure);

struct Score {
  /// Sign-free, over the points that got a normal. NaN if none did.
  double meanDegrees = NAN;
  /// The share of points that got one.
  double covered = 0;
};

/// Judges at a fixed set of the input's points, each by its nearest centroid. Judging at the voxels would
/// favour large ones, since they blur the truth too.
class ErrorMeasure {
public:
  /// Throws Error for the truth of a cloud that has none.
  ErrorMeasure(const CloudPtr& cloud, Measure measure, double spacing, const Task& task = {});

  /// The points that a setting must run on.
  const CloudPtr& cloud() const { return m_cloud; }
  Score score(const NormalsResult& result) const;

private:
  struct Probe {
    Vec3d position;
    Vec3f normal;
  };

  void probeTruth(const Cloud& cloud, double spacing);
  void probeHeldOut(const Cloud& cloud, double spacing, const Task& task);

  CloudPtr m_cloud;
  std::vector<Probe> m_probes;
};

}  // namespace voxelscope
