#pragma once

#include "core/geometry/pose.hpp"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// KITTI's folders as they are downloaded: a sequence of the odometry set, a raw drive, or the object set.
namespace voxelscope {

/// Where a drive's parts would be. All but the sweeps may be absent, since each is a download of its own.
struct KittiDrive {
  std::string sweeps;
  /// Of the left colour camera.
  std::string images;
  /// A file, or for the object set a folder with a file for each sweep.
  std::string calibration;
  /// The odometry set's file, or a raw drive's folder of GPS and IMU readings.
  std::string poses = {};
  std::string times = {};
};

/// For a drive's folder, its folder of sweeps, or a folder above it that has this one drive. Throws Error
/// with the cause if there are several below it.
std::optional<KittiDrive> findKittiDrive(const std::string& folder);

/// The rows of a calibration, by their labels.
class KittiCalibration {
public:
  /// Throws Error with the cause.
  explicit KittiCalibration(std::string_view text);

  /// The first of these that it has. Throws Error if that has another size.
  std::optional<std::vector<double>> find(std::initializer_list<const char*> labels, std::size_t size) const;
  /// The transform that it holds: from the LiDAR to camera 0, or in a raw drive's file what its name says.
  std::optional<Pose> transform() const;

private:
  std::map<std::string, std::vector<double>> m_rows;
};

/// Throws Error naming the file.
Pose readKittiTransform(const std::string& path);

/// Where the LiDAR was for one sweep of a raw drive, from where it was for another. Throws Error naming the
/// file.
Pose kittiRawPose(const KittiDrive& drive, const std::string& sweep, const std::string& firstSweep);

}  // namespace voxelscope
