#pragma once

#include "tests/support/clouds.hpp"

namespace voxelscope::test {

/// Points on surfaces, each with the normal of the side that a person would call its front.
struct Scene {
  std::vector<Vec3d> points = {};
  std::vector<Vec3d> normals = {};

  /// Seeded points, about `spacing` apart, on the parallelogram from `corner`. It faces along u x v.
  Scene& addFace(Vec3d corner, Vec3d u, Vec3d v, double spacing);
  /// Faces out. `sign` -1 makes it a room.
  Scene& addBox(Vec3d low, Vec3d high, double spacing, double sign = 1);
  Scene& addTorus(Vec3d centre, double ring, double tube, double spacing);
  /// Rolling hills over a square from the origin.
  Scene& addHills(double side, double height, double spacing);
  /// Takes x, y and z to those axes, around that origin.
  Scene placed(Vec3d origin, Vec3d x = {1, 0, 0}, Vec3d y = {0, 1, 0}, Vec3d z = {0, 0, 1}) const;

  /// Of the result's normals, the share that faces against the first point in its voxel.
  double shareWrong(const NormalsResult& result) const;
};

/// With a radius of three voxels, and the programs' default orientation.
inline NormalsSettings automaticAt(double voxel) {
  return {.voxel = voxel, .radius = 3 * voxel, .orientation = Orientation::automatic()};
}

/// A PCD file of these points in text, with a viewpoint if that is not empty.
std::string pcdText(const std::vector<Vec3d>& points, const std::string& viewpoint = {});

}  // namespace voxelscope::test
