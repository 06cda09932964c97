#include "tests/support/scenes.hpp"

#include "core/base/random.hpp"

#include <fmt/core.h>

#include <numbers>

namespace voxelscope::test {
namespace {

/// Over the unit square.
template <class Visit>
void scatter(double area, double spacing, std::uint64_t seed, const Visit& visit) {
  Random random(seed);
  for (long left = std::lround(area / (spacing * spacing)); left > 0; --left) {
    const double s = random.unit();
    visit(s, random.unit());
  }
}

}  // namespace

Scene& Scene::addFace(Vec3d corner, Vec3d u, Vec3d v, double spacing) {
  scatter(length(cross(u, v)), spacing, points.size(), [&](double s, double t) {
    points.push_back(corner + u * s + v * t);
    normals.push_back(normalized(cross(u, v)));
  });
  return *this;
}

Scene& Scene::addBox(Vec3d low, Vec3d high, double spacing, double sign) {
  const Vec3d size = high - low;
  const std::array<Vec3d, 3> edges{{{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}}};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3d u = edges.at((axis + 1) % 3);
    Vec3d v = edges.at((axis + 2) % 3);
    if (sign < 0) std::swap(u, v);
    addFace(low + edges.at(axis), u, v, spacing).addFace(low, v, u, spacing);
  }
  return *this;
}

Scene& Scene::addTorus(Vec3d centre, double ring, double tube, double spacing) {
  constexpr double kTurn = 2 * std::numbers::pi;
  scatter(kTurn * kTurn * ring * tube, spacing, points.size(), [&](double s, double t) {
    const Vec3d spoke{std::cos(kTurn * s), std::sin(kTurn * s), 0};
    normals.push_back(spoke * std::cos(kTurn * t) + Vec3d{0, 0, std::sin(kTurn * t)});
    points.push_back(centre + spoke * ring + normals.back() * tube);
  });
  return *this;
}

Scene& Scene::addHills(double side, double height, double spacing) {
  scatter(side * side, spacing, points.size(), [&](double s, double t) {
    points.push_back({side * s, side * t, height * std::sin(9 * s) * std::cos(7 * t)});
    normals.push_back(normalized(Vec3d{-9 * height / side * std::cos(9 * s) * std::cos(7 * t),
                                       7 * height / side * std::sin(9 * s) * std::sin(7 * t), 1}));
  });
  return *this;
}

Scene Scene::placed(Vec3d origin, Vec3d x, Vec3d y, Vec3d z) const {
  Scene moved = *this;
  for (Vec3d& point : moved.points) point = origin + x * point.x + y * point.y + z * point.z;
  for (Vec3d& normal : moved.normals) normal = x * normal.x + y * normal.y + z * normal.z;
  return moved;
}

double Scene::shareWrong(const NormalsResult& result) const {
  const auto cellOf = [&](Vec3d position) {
    const Vec3d cell = (position - result.origin) / result.settings.voxel;
    return std::array{std::floor(cell.x), std::floor(cell.y), std::floor(cell.z)};
  };
  std::map<std::array<double, 3>, Vec3d> truth;
  for (std::size_t i = 0; i < points.size(); ++i) truth.try_emplace(cellOf(points[i]), normals[i]);
  double judged = 0;
  double wrong = 0;
  for (const Voxel& voxel : result.voxels) {
    const auto found = truth.find(cellOf(result.position(voxel)));
    if (found == truth.end() || !voxel.hasNormal()) continue;
    ++judged;
    wrong += dot(found->second, voxel.normal.as<double>()) < 0 ? 1 : 0;
  }
  EXPECT_GT(judged, 0.9 * static_cast<double>(result.voxels.size()));
  return wrong / judged;
}

std::string pcdText(const std::vector<Vec3d>& points, const std::string& viewpoint) {
  std::string text = fmt::format("FIELDS x y z\n{}POINTS {}\nDATA ascii\n",
                                 viewpoint.empty() ? "" : "VIEWPOINT " + viewpoint + "\n", points.size());
  for (const Vec3d& point : points) text += fmt::format("{:.6f} {:.6f} {:.6f}\n", point.x, point.y, point.z);
  return text;
}

}  // namespace voxelscope::test
