#pragma once

#include "core/display/layer.hpp"

// Lines and dots that are drawn over a picture, so that nothing hides them. Positions are offsets from the
// cloud's origin.
namespace voxelscope {

struct Stroke {
  enum class Style { Line, Dashed, Filled, Arrow };

  std::vector<Vec3d> points;
  Colour colour;
  Style style = Style::Line;
  /// The label is drawn at an arrow's tip.
  std::string label = {};
};

struct Dots {
  std::vector<Vec3d> points;
  Colour colour;
  double pixels;
};

/// A sphere, drawn as its outline.
struct Ball {
  Vec3d centre;
  double radius;
  Colour colour;
};

struct Annotation {
  Vec3d centre{};
  /// The distance from the centre within which it all lies; 0 for marks that have no one place.
  double extent = 0;
  std::vector<Ball> balls;
  std::vector<Stroke> strokes;
  std::vector<Dots> dots;
  /// Says what each colour is.
  std::vector<Swatch> key;
  /// Whether the picture behind the annotation is dimmed when the camera is close.
  bool dims = true;
};

/// Returns points on the ellipse with the semi-axes `u` and `v`.
std::vector<Vec3d> ellipse(Vec3d centre, Vec3d u, Vec3d v);

std::vector<Stroke> edgesOf(const Box<double>& box, Colour colour, Stroke::Style style = Stroke::Style::Line);

}  // namespace voxelscope
