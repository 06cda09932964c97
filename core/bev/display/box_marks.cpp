#include "core/bev/display/box_marks.hpp"

#include "core/base/text.hpp"

namespace voxelscope {
namespace {

void forEachBox(const std::vector<BoxSet>& sets, const std::function<void(const ObjectBox&, Colour)>& visit) {
  for (std::size_t set = 0; set < sets.size(); ++set) {
    for (const ObjectBox& box : sets[set].boxes) visit(box, kBoxColours.at(set % kBoxColours.size()));
  }
}

std::string labelOf(const ObjectBox& box) {
  return printable(box.label.substr(0, 24)) + (box.score ? " " + formatNumber(*box.score, 2) : "");
}

/// The top edges come first.
std::vector<std::pair<Vec3d, Vec3d>> edgesOf(const ObjectBox& box) {
  std::vector<std::pair<Vec3d, Vec3d>> edges;
  for (unsigned corner = 8; corner-- > 0;) {
    for (const unsigned bit : {1U, 2U, 4U}) {
      if ((corner & bit) != 0) edges.emplace_back(box.corner(corner), box.corner(corner ^ bit));
    }
  }
  return edges;
}

}  // namespace

std::vector<Stroke> footprintsOf(const std::vector<BoxSet>& sets) {
  std::vector<Stroke> strokes;
  forEachBox(sets, [&](const ObjectBox& box, Colour colour) {
    const Vec3d front = (box.corner(1) + box.corner(3)) / 2.0;
    strokes.push_back(
        {{box.pose.translation, front, box.corner(1), box.corner(0), box.corner(2), box.corner(3), front},
         colour,
         Stroke::Style::Line,
         labelOf(box)});
  });
  return strokes;
}

std::vector<Stroke> boxesInScene(const std::vector<BoxSet>& sets, Vec3d origin) {
  std::vector<Stroke> strokes;
  forEachBox(sets, [&](const ObjectBox& box, Colour colour) {
    for (const auto& [from, to] : edgesOf(box)) strokes.push_back({{from - origin, to - origin}, colour});
  });
  return strokes;
}

std::vector<Stroke> boxesInImage(const std::vector<BoxSet>& sets, const Optics& optics) {
  // A lens bends an edge, and a part of one may lie behind the camera.
  constexpr int kPieces = 12;
  const Projector project(optics);
  std::vector<Stroke> strokes;
  forEachBox(sets, [&](const ObjectBox& box, Colour colour) {
    std::string label = labelOf(box);
    for (const auto& [from, to] : edgesOf(box)) {
      Stroke stroke{{}, colour};
      for (int piece = 0; piece <= kPieces; ++piece) {
        const auto seen = project(from + (to - from) * (1.0 * piece / kPieces));
        if (seen && seen->depth > 0.2)
          stroke.points.push_back(
              {(seen->pixel.u + 0.5) / optics.width, (seen->pixel.v + 0.5) / optics.height, 0});
      }
      if (stroke.points.size() < 2) continue;
      stroke.label = std::exchange(label, {});
      strokes.push_back(std::move(stroke));
    }
  });
  return strokes;
}

}  // namespace voxelscope
