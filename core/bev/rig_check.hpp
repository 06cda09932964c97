#pragma once

#include "core/bev/rig.hpp"

namespace voxelscope {

/// A refusal names it wherever it would help.
inline constexpr std::string_view kMendFlag = "--mend-rig";

/// Common mistakes in a calibration, each of which still gives a plausible map.
struct RigMistakes {
  /// A phrase for each kind, which names its cameras.
  std::vector<std::string> found;
  /// The rig without them. Nothing if one of them has no sure cure.
  std::optional<Rig> mended;
};

/// Looks for poses that are inverted, camera axes with x forward, and intrinsics of another image size. A
/// camera that merely stands oddly is none of these: a pose counts only if the cure would set it upright.
RigMistakes findMistakes(const Rig& rig);

/// With the cures that there are, and a warning that says what they were.
Rig mendedRig(const Rig& rig);

/// Why the rig's cameras cannot be used as they are, with the ways on. Empty if they can.
std::string refusalFor(const Rig& rig);

}  // namespace voxelscope
