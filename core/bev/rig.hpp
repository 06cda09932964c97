#pragma once

#include "core/base/task.hpp"
#include "core/bev/ground.hpp"
#include "core/bev/optics.hpp"
#include "core/cloud/cloud.hpp"
#include "core/io/image.hpp"

namespace voxelscope {

struct Camera {
  std::string name;
  Optics optics;
  std::string imagePath = {};
  /// Null if it could not be read, and then `imageFailure` says why.
  ImagePtr image = {};
  std::string imageFailure = {};
  /// In a recording, how long after the sweep its image was taken.
  std::optional<double> offsetMs = {};
};

/// Cameras and a LiDAR sweep, in the LiDAR's frame. A method that needs a part which is missing says so; the
/// others go on without it.
struct Rig {
  std::string name;
  std::vector<Camera> cameras = {};
  std::string sweepPath = {};
  CloudPtr sweep = {};
  std::string sweepFailure = {};
  /// To the vehicle's frame, which has x forward and z up from the ground.
  std::optional<Pose> lidarToEgo = {};
  /// The JSON that it was read from, so that saving keeps what Voxelscope does not use.
  std::string source = {};
  std::vector<std::string> warnings = {};
  /// The user vouches for it, however much it looks like a mistake.
  bool trusted = false;
  /// From KITTI's rectified camera, in which its labels are.
  std::optional<Pose> labelsToLidar = {};
  /// From the LiDAR's frame to the one that this rig is in. Only placedRig() makes them differ.
  Pose fromLidar = {};

  /// From the vehicle's frame, or else from the sweep.
  std::optional<Ground> ground() const;
  /// Level and of unit length: the vehicle's x, or else where the first camera looks. Nothing with neither.
  std::optional<Vec3d> forward() const;
};

using RigPtr = std::shared_ptr<const Rig>;

inline constexpr std::size_t kMostCameras = 64;

/// In place of the files that a calibration names or implies.
struct RigOverrides {
  std::string sweep = {};
  /// For the first cameras.
  std::vector<std::string> images = {};
  /// For the sweep.
  ImportChoices import = {};
  /// What to do about the mistakes that findMistakes() sees. Otherwise the cameras are refused.
  bool mend = false;
  bool trust = false;
  /// A sweep that is open already, which `sweep` then names.
  CloudPtr cloud = {};
};

/// A rig's JSON, a KITTI calibration or drive, a recording, sample:street, or a point cloud alone. Throws
/// Error naming the file and cause.
Rig openRig(const std::string& name, const RigOverrides& overrides = {}, const Task& task = {});

class Drive;

/// The sweeps that such a rig has, if it has a folder or a recording of them. Null otherwise.
std::shared_ptr<const Drive> driveOfRig(const std::string& name, const RigOverrides& overrides,
                                        const Task& task = {});

/// The rig at one frame of that drive.
Rig openRigAt(const Drive& drive, std::size_t frame, const std::string& name, const RigOverrides& overrides,
              const Task& task = {});

/// About the camera's own axes and along the LiDAR's. Positive angles turn it left, up, and clockwise as it
/// looks.
struct Nudge {
  double yawDegrees = 0;
  double pitchDegrees = 0;
  double rollDegrees = 0;
  Vec3d shift{};

  friend bool operator==(const Nudge&, const Nudge&) = default;
};

Pose nudged(const Pose& cameraToLidar, const Nudge& nudge);

/// Projects points of the LiDAR's frame into one camera.
class Projector {
public:
  explicit Projector(const Optics& optics);

  struct Projection {
    PixelPoint pixel;
    double depth;
  };

  /// Nothing for a point behind the camera, or so far outside its view that the distortion would fold it back
  /// in.
  std::optional<Projection> operator()(Vec3d point) const;

private:
  Lens m_lens;
  Pose m_toCamera;
  double m_widestSquared = INFINITY;
};

}  // namespace voxelscope
