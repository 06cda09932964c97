#pragma once

#include "core/normals/backend.hpp"
#include "core/normals/points.hpp"

namespace voxelscope {

/// Normals for frame after frame. Keep it between frames: it keeps its buffers, and writes each answer into a
/// result that the caller has let go of. A result that is still held never changes. Every frame gives the
/// bits that computeNormals() gives for a cloud of the same points, whatever came before it.
///
/// One thread at a time may use an estimator, and estimators do not disturb each other. The points need only
/// last for the call. If the GPU is lost, the cpu backend takes over, and that frame's result has a note on
/// it.
class NormalsEstimator {
public:
  /// A CPU backend uses all threads, unless a number is given. Throws Error if the backend is unavailable.
  explicit NormalsEstimator(NormalsBackend backend, int threads = 0);
  NormalsEstimator(NormalsEstimator&& other) noexcept;
  NormalsEstimator& operator=(NormalsEstimator&& other) noexcept;
  ~NormalsEstimator();

  /// The backend that gave the last result.
  const NormalsBackend& backend() const;

  /// A GPU reads points in fastestHostMemory() where they are, and others through a copy.
  NormalsResultPtr compute(std::span<const Vec3f> points, const NormalsSettings& settings) {
    return compute(StridedPoints{reinterpret_cast<const float*>(points.data()), points.size()}, settings);
  }
  NormalsResultPtr compute(const StridedPoints& points, const NormalsSettings& settings);
  /// Throws Cancelled soon after the task is stopped.
  NormalsResultPtr compute(const CloudPtr& cloud, const NormalsSettings& settings, const Task& task = {});

  /// Any pcl::PointCloud whose points have x, y and z. Its sensor's origin is the viewpoint.
  template <class PclCloud>
  auto compute(const PclCloud& cloud, const NormalsSettings& settings)
      -> decltype(cloud.sensor_origin_, NormalsResultPtr()) {
    const Vec3d sensor{cloud.sensor_origin_[0], cloud.sensor_origin_[1], cloud.sensor_origin_[2]};
    return compute(
        StridedPoints{cloud.empty() ? nullptr : &cloud[0].x, cloud.size(), sizeof(cloud[0]), sensor},
        settings);
  }

  /// These two need a GPU backend, and return once the work on the stream is done.
  NormalsResultPtr compute(const DevicePoints& points, const NormalsSettings& settings);
  /// It chooses no origin for points that are far from zero, and their normals face a point or an axis alone.
  DeviceNormals computeOnDevice(const DevicePoints& points, const NormalsSettings& settings);

  /// The part of the last call that went into planning and applying an orientation, on the CPU.
  double orientMs() const;

private:
  class Engine;

  std::unique_ptr<Engine> m_engine;
};

}  // namespace voxelscope
