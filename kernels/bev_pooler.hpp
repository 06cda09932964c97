#pragma once

#include "core/bev/rig.hpp"
#include "core/bev/settings.hpp"

namespace voxelscope {

/// The cuda backend's pooling, for features that a network has left on the GPU. One thread at a time may use
/// it, on one stream at a time.
class BevPooler {
public:
  /// Builds the table for this calibration, and for features of `shape`: cameras, channels, rows and columns.
  /// Throws Error if there is no GPU.
  BevPooler(const Rig& rig, const BevSettings& settings, const std::array<std::size_t, 4>& shape);
  BevPooler(BevPooler&& other) noexcept;
  BevPooler& operator=(BevPooler&& other) noexcept;
  ~BevPooler();

  /// Builds the table again for the same cameras in other poses, or with other lenses. It follows the work on
  /// that cudaStream_t, and waits until it is done. Throws Error, with the old table kept, if the rig does
  /// not suit. If the GPU lacks the memory, there is no table, and pool() throws until a later call succeeds.
  void recalibrate(const Rig& rig, void* stream);

  /// Channels, and then the settings' two axes.
  std::array<std::size_t, 3> mapShape() const;

  /// Queues the work on a cudaStream_t, and neither waits nor allocates. All three are float32 on the device.
  /// `weights` is [cameras, depths, rows, columns] for lift-sum, and may otherwise be null.
  void pool(const float* features, const float* weights, float* map, void* stream);

private:
  struct Parts;

  std::unique_ptr<Parts> m_parts;
};

}  // namespace voxelscope
