#include "core/cloud/coordinates.hpp"

#include "core/base/parallel.hpp"
#include "core/cloud/proj.hpp"

namespace voxelscope {
namespace {

Vec3d turned(Vec3d v, double radians) {
  if (radians == 0) return v;
  const double cosine = std::cos(radians);
  const double sine = std::sin(radians);
  return {cosine * v.x - sine * v.y, sine * v.x + cosine * v.y, v.z};
}

}  // namespace

void Coordinates::fromFile(std::span<Vec3d> positions) const {
  if (!converts()) return;
  if (projects()) reproject(positions, fileSystem, workingSystem);
  parallelForItems(positions.size(), [&](std::size_t i) {
    for (int axis = 0; axis < 3; ++axis) positions[i][axis] *= scale[axis];
  });
}

void Coordinates::toFile(std::span<Vec3d> positions) const {
  if (!converts()) return;
  parallelForItems(positions.size(), [&](std::size_t i) {
    for (int axis = 0; axis < 3; ++axis) positions[i][axis] /= scale[axis];
  });
  if (projects()) reprojectBack(positions, fileSystem, workingSystem);
}

Vec3d Coordinates::normalFromFile(Vec3d normal) const {
  return turned(normal, turn);
}

Vec3d Coordinates::normalToFile(Vec3d normal) const {
  return turned(normal, -turn);
}

Vec3d localVertical(Vec3d position) {
  constexpr double kPolarOverEquatorial = 1 - 1 / 298.257223563;
  const Vec3d gradient{position.x, position.y, position.z / (kPolarOverEquatorial * kPolarOverEquatorial)};
  return gradient == Vec3d{} ? Vec3d{0, 0, 1} : normalized(gradient);
}

}  // namespace voxelscope
