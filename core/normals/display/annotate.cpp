#include "core/normals/display/annotate.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>

namespace voxelscope {
namespace {

// From Okabe and Ito's palette for all kinds of colour vision.
constexpr Colour kCellColour = opaque(0xf4f4f4);
constexpr Colour kAColour = opaque(0x56b4e9);
constexpr Colour kBColour = opaque(0xff9d1e);
constexpr Colour kPlaneColour = opaque(0x19c795);
constexpr Colour kEllipsoidColour = opaque(0xf0e442);
constexpr Colour kRejectedColour = opaque(0xcc79a7);
constexpr std::size_t kMostDots = 3000;

std::vector<Vec3d> shifted(const std::vector<Vec3d>& points, Vec3d origin) {
  const Subset subset(points.size(), kMostDots);
  std::vector<Vec3d> moved(subset.size());
  for (std::size_t i = 0; i < moved.size(); ++i) moved[i] = points[subset[i]] - origin;
  return moved;
}

void addFit(Annotation& drawing, const PrincipalAxes& spread, double radius, Vec3d origin,
            const std::string& side) {
  const Vec3d mean = spread.mean - origin;
  const Vec3d u = spread.axes[1] * (0.75 * radius);
  const Vec3d v = spread.axes[2] * (0.75 * radius);
  drawing.strokes.push_back(
      {{mean - u - v, mean + u - v, mean + u + v, mean - u + v}, kPlaneColour, Stroke::Style::Filled});
  const auto semiAxis = [&](int i) { return spread.axes[i % 3] * std::sqrt(spread.variances[i % 3]); };
  for (int i = 0; i < 3; ++i)
    drawing.strokes.push_back({ellipse(mean, semiAxis(i), semiAxis(i + 1)), kEllipsoidColour});
  drawing.key.insert(drawing.key.end(),
                     {{kPlaneColour, side + "'s fitted plane"}, {kEllipsoidColour, "covariance, 1σ", true}});
}

void addSide(Annotation& drawing, const InspectedSide& side, const std::string& name, Colour colour,
             double dotPixels, double arrow, Vec3d origin) {
  const Vec3d at = side.position - origin;
  if (side.diagnosis) {
    drawing.balls.push_back({at, side.radius, colour});
    const double crowding =
        std::clamp(std::sqrt(20.0 / static_cast<double>(side.neighbours.size())), 0.5, 1.0);
    drawing.dots.push_back({shifted(side.neighbours, origin), colour, dotPixels * crowding});
  }
  if (!side.rejected.empty()) {
    drawing.dots.push_back({shifted(side.rejected, origin), kRejectedColour, dotPixels});
    drawing.key.push_back({kRejectedColour, "rejected by " + name});
  }
  if (side.voxel.hasNormal())
    drawing.strokes.push_back(
        {{at, at + side.voxel.normal.as<double>() * arrow}, colour, Stroke::Style::Arrow, name});
  drawing.key.insert(drawing.key.begin(),
                     {colour, name + (side.diagnosis ? ": normal, sphere, neighbours" : ": normal")});
}

}  // namespace

Annotation annotate(const Inspection& inspection, Vec3d cloudOrigin) {
  Annotation drawing;
  drawing.centre = inspection.a.position - cloudOrigin;
  drawing.extent = inspection.extent();
  const auto& b = inspection.b;
  const bool blamesB =
      b && b->diagnosis && (!inspection.a.diagnosis || b->diagnosis->cause < inspection.a.diagnosis->cause);
  // The fit that the verdict speaks of.
  const InspectedSide& fitted = blamesB ? *b : inspection.a;
  if (fitted.spread) addFit(drawing, *fitted.spread, fitted.radius, cloudOrigin, blamesB ? "B" : "A");
  if (const auto& cell = inspection.cell) {
    for (Stroke& edge : edgesOf({cell->min - cloudOrigin, cell->max - cloudOrigin}, kCellColour))
      drawing.strokes.push_back(std::move(edge));
    drawing.key.push_back({kCellColour, "cell and its points"});
  }
  // B's marks are larger and lie under A's, so that both show where they coincide.
  if (b) addSide(drawing, *b, "B", kBColour, 3.8, 1.15 * inspection.extent(), cloudOrigin);
  addSide(drawing, inspection.a, "A", kAColour, 2.4, 0.85 * inspection.extent(), cloudOrigin);
  drawing.dots.push_back({shifted(inspection.points, cloudOrigin), kCellColour, 1.3});
  return drawing;
}

void addRuler(Annotation& drawing, Vec3d from, Vec3d cloudOrigin) {
  drawing.strokes.push_back({{from - cloudOrigin, drawing.centre}, kRingColour});
  drawing.dots.push_back({{from - cloudOrigin}, kRingColour, 4});
}

std::string distanceText(Vec3d from, Vec3d to, std::string_view unit) {
  const Vec3d way = to - from;
  const auto part = [](double value) { return formatNumber(value, 4); };
  return fmt::format("{} {} apart (x {}, y {}, z {})", part(length(way)), unit, part(way.x), part(way.y),
                     part(way.z));
}

}  // namespace voxelscope
