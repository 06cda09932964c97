#pragma once

#include "core/bev/rig.hpp"
#include "core/bev/settings.hpp"
#include "core/map/map.hpp"

#include <span>

namespace voxelscope {

struct FeatureShape {
  std::uint32_t cameras = 0;
  std::uint32_t channels = 0;
  int rows = 0;
  int columns = 0;

  VOXELSCOPE_SHARED std::uint32_t perCamera() const { return static_cast<std::uint32_t>(rows * columns); }
  /// They are numbered camera by camera, and then row by row.
  VOXELSCOPE_SHARED std::uint32_t pixels() const { return cameras * perCamera(); }

  friend bool operator==(const FeatureShape&, const FeatureShape&) = default;
};

/// One frame to turn into a map.
struct BevJob {
  RigPtr rig;
  BevSettings settings;
  /// [cameras, C, h, w], for the camera methods.
  TensorPtr features = {};
  /// For lift-sum, [cameras, depths, h, w]. For lidar, each point's intensity.
  TensorPtr weights = {};

  FeatureShape shape() const;
  /// fast-bev has one for each height, stacked as channels.
  std::uint32_t levels() const;
  /// What a frame brings: the features or the points, and then the weights.
  std::array<std::span<const float>, 2> inputs() const;
  /// With its values unwritten and its counts at 0.
  BevMap blankMap(std::pmr::memory_resource* memory = std::pmr::new_delete_resource()) const;
  /// Whether one table serves both: only the features, the weights and the sweep differ.
  bool sameGeometryAs(const BevJob& other) const;

  /// Where a feature pixel looks, with z = 1 in its camera's frame.
  Vec3d rayOf(std::uint32_t pixel) const;
};

/// The sample of a ray at one depth, in the LiDAR's frame.
VOXELSCOPE_SHARED Vec3d sampleAt(const Pose& toLidar, Vec3d ray, double depth) {
  return toLidar(ray * depth);
}

/// The larger, ignoring NaN. A cell starts as NaN.
VOXELSCOPE_SHARED float pooledMax(float soFar, float value) {
  const float larger = value > soFar ? value : soFar;
  return std::isnan(soFar) ? value : larger;
}

/// A cell with no number in it is 0. Adding 0 turns -0 into +0, so the order of the samples cannot show.
VOXELSCOPE_SHARED float finishedMax(float value) {
  return std::isnan(value) ? 0.0F : value + 0.0F;
}

/// Finds the feature pixel that fast-bev copies into a voxel: that of the last camera to see it.
class VoxelLookup {
public:
  explicit VoxelLookup(const BevJob& job);
  std::optional<std::uint32_t> operator()(std::uint32_t level, std::uint32_t cell, Vec3d shift = {}) const;

private:
  const BevJob& m_job;
  BevGrid m_grid;
  FeatureShape m_shape;
  std::vector<Projector> m_projectors;
};

}  // namespace voxelscope
