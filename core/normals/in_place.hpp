#pragma once

#include "core/normals/points.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

/// A frame that is in no cloud.
struct LoosePoints : StridedPoints {
  /// Set if the points are on the device.
  std::optional<void*> stream = {};
};

/// A GPU runner's way to compute points where they lie, with no pass over them on the host. It takes their
/// coordinates as they are, as a cloud with its origin at zero does.
class InPlaceNormals {
public:
  struct Answer {
    /// Null if the GPU has too little memory. Of its points, only the used ones have been counted.
    std::shared_ptr<NormalsResult> result;
    std::int32_t farthestCell = 0;
  };

  virtual ~InPlaceNormals() = default;

  virtual Answer compute(const LoosePoints& points, const NormalsSettings& settings) = 0;
  virtual DeviceNormals computeOnDevice(const LoosePoints& points, const NormalsSettings& settings) = 0;
  /// For points on the device. The copy is packed, and lasts until the next call.
  virtual std::span<const Vec3f> copyToHost(const LoosePoints& points) = 0;
};

}  // namespace voxelscope
