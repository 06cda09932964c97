#pragma once

#include "core/bev/frame.hpp"

namespace voxelscope {

/// A rig as opened, before any nudge.
struct BevInput {
  RigPtr rig;
  RigOverrides overrides = {};
  double loadMs = 0;

  /// A finished map that is opened by itself has a rig with nothing in it.
  bool empty() const { return rig->cameras.empty() && !rig->sweep; }
  /// An image or a sweep that the rig names could not be read.
  bool lacksFiles() const;
};

/// See openRig().
BevInput openBevInput(const std::string& name, const RigOverrides& overrides = {}, const Task& task = {});
BevInput openBevFrame(const Drive& drive, std::size_t frame, const std::string& name, RigOverrides overrides,
                      const Task& task = {});
BevInput inputForMapAlone(const std::string& path);

inline constexpr std::string_view kFuseLidar = "lidar";

/// A name with a dot or a slash is a file, and any other a backend.
bool isMapFile(std::string_view side);

struct BevRequest {
  BevSettings settings = {};
  FrameSources sources = {};
  /// One for each camera.
  std::vector<Nudge> nudges = {};
  /// A backend's name or a finished map's path. B may be empty.
  std::array<std::string, 2> sides = {};
  /// B uses the rig as it was opened, so that the difference is what the nudges did.
  bool bUnnudged = false;
  /// Empty, kFuseLidar, or a finished map's path.
  std::string fuseWith = {};
  /// Up to two files of boxes, or folders with one for each frame.
  std::vector<std::string> boxes = {};

  bool anyNudge() const;
  bool undoesNudgesForB() const {
    return bUnnudged && anyNudge() && !sides[1].empty() && !isMapFile(sides[1]);
  }
};

inline constexpr std::array kNudgeParameters{
    Parameter{"yaw", "yaw", "Yaw", "°", -360, 360, "Turns the camera to its left."},
    Parameter{"pitch", "pitch", "Pitch", "°", -360, 360, "Turns the camera up."},
    Parameter{"roll", "roll", "Roll", "°", -360, 360, "Turns the camera clockwise as it looks."},
    Parameter{"x", "x", "Along x", "m", -1e6, 1e6, "Moves the camera along the LiDAR's x."},
    Parameter{"y", "y", "Along y", "m", -1e6, 1e6, "Moves the camera along the LiDAR's y."},
    Parameter{"z", "z", "Along z", "m", -1e6, 1e6, "Moves the camera along the LiDAR's z."}};

/// In the order of those.
std::array<double*, kNudgeParameters.size()> partsOf(Nudge& nudge);

RigPtr nudgedRig(const RigPtr& rig, const std::vector<Nudge>& nudges);

/// Reads "CAM_FRONT:yaw=1,z=-0.1" into that camera's entry. Throws UsageError.
void parseNudge(std::string_view text, const Rig& rig, std::vector<Nudge>& nudges);
/// The reverse, for each camera that is nudged.
std::vector<std::string> nudgeTexts(const Rig& rig, std::vector<Nudge> nudges);

/// What shows a method best: for fast-bev a fine top view in colour, and for a cloud alone a grid around its
/// bulk. It has no sides.
BevRequest suggestRequest(const Rig& rig, BevMethod method);

/// With that framework's settings in place of all of them but the crop.
BevRequest withConvention(BevRequest request, const Rig& rig, Convention convention);

/// With another method. What still has the old method's suggestion gets the new one's.
BevRequest withMethod(BevRequest request, const Rig& rig, BevMethod method);

}  // namespace voxelscope
