#pragma once

#include "core/base/task.hpp"
#include "core/display/colour_scale.hpp"
#include "core/display/view_options.hpp"
#include "core/geometry/box.hpp"
#include "core/geometry/subset.hpp"

#include <array>

// What a 3D pane draws, made ready off the UI thread. Positions are offsets from the cloud's origin.
namespace voxelscope {

struct Swatch {
  Colour colour;
  std::string label;
  /// Whether the swatch is drawn as the ring that marks a point. One with a transparent colour is drawn
  /// hatched.
  bool ring = false;
};

struct Legend {
  std::string title;
  std::optional<ColourScale> scale = {};
  std::vector<Swatch> swatches = {};
};

struct Marks {
  Buffer<Vec3f> positions;
  Buffer<Colour> colours;
  /// Only discs and arrows have directions.
  Buffer<Vec3f> directions;
  /// The glyphs' sizes as shares of the voxel. It is empty if all are whole.
  Buffer<float> sizes = {};

  std::size_t size() const { return positions.size(); }
};

/// A ring is drawn over the picture, so that nothing can hide it.
struct Ring {
  Vec3f position;
  bool bold;
};

struct Raster {
  int columns = 0;
  int rows = 0;
  Buffer<Colour> pixels = {};
};

/// A level picture, whose first pixel lies at `corner`. Transparent pixels are holes.
struct Carpet {
  Vec3d corner;
  double alongX;
  double alongY;
  std::shared_ptr<const Raster> raster;
};

/// Triangles in one grey, under the marks.
struct Surface {
  Buffer<Vec3f> vertices;
  Buffer<std::array<std::uint32_t, 3>> faces;
};

struct Layer;

/// How much the graphics hardware can draw without the window stalling.
struct DrawBudget {
  std::size_t points = 40'000'000;
  std::size_t pointsWhileMoving = 2'000'000;
  std::size_t glyphs = 400'000;
  std::size_t glyphsWhileMoving = 60'000;

  /// At rest, a larger layer is drawn in slices of these, between which the window answers.
  std::size_t pointsInSlice = 1'000'000;
  std::size_t glyphsInSlice = 80'000;
  /// While the camera moves, a view draws as many slices of these as it has time for.
  std::size_t pointsInMovingSlice = 80'000;
  /// A new layer of fewer slices is shown only once it is whole, since a thinned one first would flicker.
  double slicesWorthAWait = 0;
  /// The time that one view may take while the camera moves. Three views then leave most of a 60 Hz frame to
  /// the window.
  double msWhileMoving = 1.2;

  static DrawBudget forSoftware();
  std::size_t mostWithoutStandIn() const { return std::min(pointsWhileMoving, 3 * pointsInMovingSlice); }
  /// What it takes to draw all of a layer, in slices.
  double slicesOf(const Layer& layer) const;
};

struct Layer {
  Marks points;
  Glyph glyph = Glyph::Points;
  Marks glyphs;
  Marks arrows;
  /// Stands in for all of the above while the camera moves. Empty if they are quick enough to draw.
  Marks whileMoving;
  std::vector<Ring> rings;
  /// The edges of these boxes are drawn over the picture.
  std::vector<Box<double>> outlines;
  std::optional<Carpet> carpet;
  Surface surface;
  /// Sets the size of glyphs and arrows.
  float voxel = 0;
  /// How far cubes are stretched along each axis. Discs grow by its x.
  Vec3f stretch{1, 1, 1};
  Legend legend;
  /// Says what was left out to stay within the budget.
  std::string note;
};

using LayerPtr = std::shared_ptr<const Layer>;

inline constexpr Colour kMissingColour = opaque(0x8a8f98);
inline constexpr Colour kRingColour = opaque(0x2ee6d6);

/// An arrow has so many times a disc's triangles.
inline constexpr std::size_t kGlyphsInArrow = 4;

/// The values that a colour scale is fitted to.
inline constexpr std::size_t kScaleSample = 50'000;

/// Copies positions and colours.
inline Marks thinned(const Marks& marks, std::size_t most) {
  const Subset subset(marks.size(), most);
  Marks result{Buffer<Vec3f>(subset.size()), Buffer<Colour>(subset.size()), {}};
  for (std::size_t i = 0; i < subset.size(); ++i) {
    result.positions[i] = marks.positions[subset[i]];
    result.colours[i] = marks.colours[subset[i]];
  }
  return result;
}

/// Makes the marks for Layer::whileMoving. However many of their first slices are drawn, those are spread
/// over all of `marks`.
Marks standInFor(const Marks& marks, const DrawBudget& budget);

}  // namespace voxelscope
