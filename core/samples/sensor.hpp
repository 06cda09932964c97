#pragma once

#include "core/base/task.hpp"
#include "core/cloud/raw_cloud.hpp"
#include "core/samples/scene.hpp"

namespace voxelscope {

/// A sensor's rays, in the order it fires them.
struct RayPattern {
  std::size_t count;
  std::function<Ray(std::size_t index)> ray;
};

struct Sensor {
  /// The pattern at a resolution that gives at least so many rays.
  std::function<RayPattern(std::size_t rays)> pattern;
  Vec3f viewpoint;
  float range;
  /// The direction towards the light. With a light, points get a colour; without, an intensity.
  std::optional<Vec3f> light;
  bool shadows = false;
  /// A spinning LiDAR has rings, and ray i belongs to ring i modulo their number. Other sensors have 0.
  std::size_t rings = 0;
  /// Whether the sensor looks from several places, so that its points were not seen from the viewpoint.
  bool moves = false;
};

/// A pinhole depth camera with a 4:3 image.
Sensor depthCamera(Vec3f position, Vec3f target, float horizontalDegrees);
/// A LiDAR with 64 beams, at the origin.
Sensor spinningLidar();
/// A scanner that looks down from each station in turn. Its viewpoint is high above the first.
Sensor aerialSurvey(std::vector<Vec3f> stations);

struct ScanOptions {
  std::size_t points;
  /// Standard deviation along the ray.
  double noise;
  std::uint64_t seed;
};

/// Returns exactly `options.points` points, with their true normals in the fields normal_x, normal_y and
/// normal_z. The result does not depend on the number of threads.
RawCloud scan(const Scene& scene, const Sensor& sensor, const ScanOptions& options, const Task& task);

}  // namespace voxelscope
