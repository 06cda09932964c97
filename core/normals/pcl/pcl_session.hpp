#pragma once

#include "core/base/task.hpp"
#include "core/geometry/vec3.hpp"

#include <memory>
#include <span>
#include <vector>

namespace voxelscope {

struct PclJob {
  /// Added to every point before the clock starts: see Lattice.
  Vec3f phase;
  Vec3f viewpoint;
  double voxel;
  double radius;
  /// 0 for NormalEstimation; otherwise NormalEstimationOMP with this many threads.
  int ompThreads;
  /// If set, so many of the nearest are used in place of the radius.
  int neighbours = 0;
  bool skipsFilter = false;
};

struct PclTimes {
  double voxelsMs;
  double normalsMs;
};

struct PclVoxel {
  Vec3f centroid;
  Vec3f normal;
  float curvature;
};

/// PCL holding one cloud, in this process or another.
class PclSession {
public:
  virtual ~PclSession() = default;
  virtual PclTimes run(const PclJob& job, const Task& task) = 0;
  virtual std::vector<PclVoxel> voxels(const Task& task) = 0;
};

/// Cannot be cancelled. `points` must outlive the session.
std::unique_ptr<PclSession> openLocalPclSession(std::span<const Vec3f> points);

std::string pclVersion();

}  // namespace voxelscope
