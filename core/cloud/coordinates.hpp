#pragma once

#include "core/cloud/length_unit.hpp"
#include "core/geometry/box.hpp"

#include <span>
#include <string>

namespace voxelscope {

/// What a file says that its x, y and z mean.
struct StatedCoordinates {
  enum class Kind {
    Plane,
    Degrees,
    /// A map whose lengths are far from those on the ground, such as Web Mercator.
    StretchedMap,
    EarthCentred,
  };

  Kind kind = Kind::Plane;
  /// The system of x and y, as an EPSG code or WKT. Empty if it is unknown.
  std::string system = {};
  /// Metres in one unit of x and y, and in one unit of z. 0 if the file does not say.
  double planeMetres = 0;
  double heightMetres = 0;

  static StatedCoordinates in(LengthUnit unit) {
    return {.planeMetres = infoOf(unit).metres, .heightMetres = infoOf(unit).metres};
  }
};

/// Normals need true lengths in one unit on all three axes. These working coordinates are the file's own,
/// unless the file has degrees, a stretched map or two units. This is the way between the two.
struct Coordinates {
  /// The unit of the working coordinates. It is empty if the file states none.
  std::optional<LengthUnit> unit = {};
  bool earthCentred = false;

  /// Both are empty unless x and y were projected.
  std::string fileSystem = {};
  std::string workingSystem = {};
  /// How far that projection turns directions, anticlockwise about z, in radians.
  double turn = 0;
  /// This scale is applied after any projection.
  Vec3d scale{1, 1, 1};
  /// What was converted, as a phrase. Empty if nothing was.
  std::string change = {};
  /// The bounds of the points in the file's coordinates. They are empty if nothing was converted.
  Box<double> fileBounds = {};

  bool projects() const { return !fileSystem.empty(); }
  bool converts() const { return projects() || !(scale == Vec3d{1, 1, 1}); }
  std::string_view unitSymbol() const { return infoOf(unit).symbol; }

  /// A position that the projection cannot reach becomes NaN. These throw Error if PROJ fails.
  void fromFile(std::span<Vec3d> positions) const;
  void toFile(std::span<Vec3d> positions) const;

  /// A normal in a projected file has x east and y north.
  Vec3d normalFromFile(Vec3d normal) const;
  Vec3d normalToFile(Vec3d normal) const;
};

/// The ellipsoid's normal under an earth-centred position, in any unit.
Vec3d localVertical(Vec3d position);

}  // namespace voxelscope
