#pragma once

#include "core/cloud/up_axis.hpp"

#include <string>

namespace voxelscope {

/// Which of its two possible signs a normal is to be given.
struct Orientation {
  /// The fit itself gives the first three, and Up unless the cloud is earth-centred. The others take a stage
  /// of their own after it: see planOrientation().
  enum class Kind { Viewpoint, Point, Axis, Up, Auto, Consistent, Outward, Inward };

  Kind kind = Kind::Viewpoint;
  /// A point in the cloud's coordinates, or a direction.
  Vec3d vector{};

  static Orientation along(UpAxis axis) { return {Kind::Axis, directionOf(axis)}; }
  static Orientation automatic() { return {Kind::Auto}; }

  bool isDirection() const { return kind == Kind::Axis || kind == Kind::Up; }
  /// A chosen point stands in for the file's viewpoint.
  Vec3d sensor(Vec3d fileViewpoint) const { return kind == Kind::Point ? vector : fileViewpoint; }

  friend bool operator==(const Orientation&, const Orientation&) = default;
};

/// The orientations that have a word.
struct NamedOrientation {
  Orientation orientation;
  std::string_view key;
  std::string_view label;
  std::string_view help;
};

inline constexpr std::array kNamedOrientations{
    NamedOrientation{{Orientation::Kind::Auto},
                     "auto",
                     "Automatic",
                     "The sensor, if its position is stated or implied; otherwise as consistent."},
    NamedOrientation{{Orientation::Kind::Consistent},
                     "consistent",
                     "By the shape",
                     "Neighbours agree, and face out of an object, into a room or up from terrain."},
    NamedOrientation{{Orientation::Kind::Outward}, "outward", "Outward", "Neighbours agree, and face out."},
    NamedOrientation{{Orientation::Kind::Inward}, "inward", "Inward", "Neighbours agree, and face in."},
    NamedOrientation{{Orientation::Kind::Viewpoint},
                     "viewpoint",
                     "File's viewpoint",
                     "PCL's rule: the file's viewpoint, which by default is the origin."},
    NamedOrientation{{Orientation::Kind::Up, {0, 0, 1}},
                     "up",
                     "Up",
                     "Along +z, or the local vertical for earth-centred coordinates."}};

/// Reads one of those words, an axis such as "+z", or a point "X,Y,Z". Throws UsageError for anything else.
Orientation parseOrientation(std::string_view text);
std::string orientationText(const Orientation& orientation);

/// The side that the normals of a result face.
enum class FacingRule { Viewpoint, Point, Axis, Up, Vertical, Sensor, Outward, Inward };

struct FacingRuleInfo {
  std::string_view key;
  /// It follows "they face".
  std::string_view phrase;
};

inline const FacingRuleInfo& infoOf(FacingRule rule) {
  static constexpr std::array<FacingRuleInfo, 8> kRules{{{"viewpoint", "the viewpoint"},
                                                         {"point", "the chosen point"},
                                                         {"axis", "along the chosen axis"},
                                                         {"up", "up"},
                                                         {"local-vertical", "up, along the local vertical"},
                                                         {"sensor", "the sensor"},
                                                         {"outward", "outward"},
                                                         {"inward", "inward"}}};
  return kRules.at(static_cast<std::size_t>(rule));
}

struct AppliedRule {
  FacingRule rule = FacingRule::Viewpoint;
  /// Why it was chosen, as a phrase.
  std::string reason;

  /// "outward: the surface is closed".
  std::string text() const { return std::string(infoOf(rule).phrase) + ": " + reason; }
};

inline constexpr std::string_view kAskedFor = "it was asked for";

/// What the fit itself does under this orientation.
AppliedRule ruleOfFit(const Orientation& orientation);

/// An orientation in the lattice frame.
struct Facing {
  Vec3f target{};
  /// 1 if the target is a point, and 0 if it is a direction.
  float isPoint = 1;

  VOXELSCOPE_SHARED Vec3f turn(Vec3f normal, Vec3f at) const {
    return dot(target - at * isPoint, normal) < 0 ? -normal : normal;
  }
};

}  // namespace voxelscope
