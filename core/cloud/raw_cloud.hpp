#pragma once

#include "core/cloud/cloud.hpp"

namespace voxelscope {

/// Point indices are 32-bit everywhere, and CUB counts in `int`.
inline constexpr std::size_t kMostPoints = 2'000'000'000;

/// A cloud as a file holds it: positions in the file's own coordinates and precision.
struct RawCloud : CloudAttributes {
  std::variant<Buffer<Vec3f>, Buffer<Vec3d>> positions;
  /// Text is read as float64 even where its header says float32.
  bool declaresDoubles = false;
  StatedCoordinates stated = {};

  std::size_t size() const {
    return std::visit([](const auto& buffer) { return buffer.size(); }, positions);
  }
  Vec3d position(std::size_t point) const {
    return std::visit([point](const auto& buffer) { return buffer[point].template as<double>(); }, positions);
  }
};

/// Throws Error if a cloud of this size is over the limit or cannot fit in memory.
void requireRoomForPoints(std::uint64_t points, std::size_t bytesPerPoint);

/// Joins clouds in order. They must share their coordinates. A field or colour that a part lacks is marked
/// missing for its points.
RawCloud mergeClouds(std::vector<RawCloud> parts);

/// Whether float32 positions within these bounds are sure to keep their origin at zero.
bool isNearZero(const Box<double>& bounds);

/// Chooses the origin and narrows positions to float32 offsets, held in `memory`.
/// The result does not depend on the order of the points.
Cloud localise(RawCloud raw, std::pmr::memory_resource* memory = std::pmr::new_delete_resource());

}  // namespace voxelscope
