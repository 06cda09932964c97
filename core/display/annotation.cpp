#include "core/display/annotation.hpp"

#include <numbers>

namespace voxelscope {

std::vector<Vec3d> ellipse(Vec3d centre, Vec3d u, Vec3d v) {
  constexpr int kSegments = 48;
  std::vector<Vec3d> points;
  for (int i = 0; i <= kSegments; ++i) {
    const double angle = 2 * std::numbers::pi * i / kSegments;
    points.push_back(centre + u * std::cos(angle) + v * std::sin(angle));
  }
  return points;
}

std::vector<Stroke> edgesOf(const Box<double>& box, Colour colour, Stroke::Style style) {
  std::vector<Stroke> edges;
  for (int edge = 0; edge < 12; ++edge) {
    const int along = edge / 4;
    Vec3d from = box.min;
    if (edge % 2 == 1) from[(along + 1) % 3] = box.max[(along + 1) % 3];
    if (edge / 2 % 2 == 1) from[(along + 2) % 3] = box.max[(along + 2) % 3];
    Vec3d to = from;
    to[along] = box.max[along];
    edges.push_back({{from, to}, colour, style});
  }
  return edges;
}

}  // namespace voxelscope
