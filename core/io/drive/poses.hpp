#pragma once

#include "core/io/drive/drive.hpp"

#include <functional>

namespace voxelscope {

/// Where the sensor was for each frame of a drive, which must outlive this.
struct DrivePoses {
  /// Where they come from, as a phrase.
  std::string source;
  /// From the frame's coordinates to the map's. It throws Error if that frame has none.
  std::function<Pose(std::size_t frame)> at;
  /// Otherwise the frames are in a map's coordinates already, which say nothing of where the sensor was.
  bool locateSensor = true;

  /// Takes the points of one frame into the coordinates of another.
  Pose between(std::size_t from, std::size_t to) const { return at(to).inverse().after(at(from)); }
};

/// From the import's file of poses, or else KITTI's own or a recording's transforms. Nothing if there are
/// none. Throws Error for a file that cannot be read, or does not fit the frames.
std::optional<DrivePoses> findPoses(const Drive& drive);

/// The same, but with none it throws Error.
DrivePoses requirePoses(const Drive& drive);

/// The chosen frames as one cloud, in which each is a scan from its own sensor, with its number in the field
/// `frame`. A frame that cannot be read or has no pose is left out, with a warning.
RawCloud accumulate(const Drive& drive, const ReadOptions& options);

}  // namespace voxelscope
