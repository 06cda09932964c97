#include "core/display/still.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace voxelscope {
namespace {

constexpr int kSide = 720;
constexpr Viewport kViewport{kSide, kSide};
constexpr int kLargestSquare = 24;
constexpr double kNothing = std::numeric_limits<double>::infinity();

class DepthCanvas {
public:
  explicit DepthCanvas(const OrbitCamera& camera) : m_camera(camera) {}

  /// `size` is in the scene's unit. Nothing is drawn smaller than two pixels.
  void draw(const Marks& marks, double size) {
    for (std::size_t i = 0; i < marks.size(); ++i) {
      const Vec3d position = marks.positions[i].as<double>();
      const auto at = m_camera.project(position, kViewport);
      if (!at || !(std::abs(at->x) < 2 * kSide && std::abs(at->y) < 2 * kSide)) continue;
      const double depth = dot(m_camera.eye() - position, m_camera.backward());
      const double pixels =
          size * (marks.sizes.empty() ? 1 : marks.sizes[i]) * m_camera.pixelsPerMetre(depth, kViewport);
      fillSquare(*at, std::clamp<double>(std::ceil(pixels), 2, kLargestSquare), depth, marks.colours[i]);
    }
  }

  /// Darkens what lies just behind an edge, since flat colours would hide the shape.
  Raster shaded() const {
    Raster raster{kSide, kSide, Buffer<Colour>(m_colours.size())};
    for (std::size_t i = 0; i < m_colours.size(); ++i) {
      Colour& colour = raster.pixels[i] = m_colours[i];
      if (m_depths[i] == kNothing || i < kSide || i % kSide == 0) continue;
      const double step = m_depths[i] - std::min({m_depths[i], m_depths[i - 1], m_depths[i - kSide]});
      const double pixels = step * m_camera.pixelsPerMetre(m_depths[i], kViewport);
      for (std::uint8_t* channel : {&colour.r, &colour.g, &colour.b})
        *channel = static_cast<std::uint8_t>(*channel * (1 - 0.6 * pixels / (pixels + 30)));
    }
    return raster;
  }

private:
  void fillSquare(ScreenPoint middle, double side, double depth, Colour colour) {
    const auto edge = [](double place) {
      return static_cast<std::size_t>(std::clamp<double>(std::round(place), 0, kSide));
    };
    for (std::size_t y = edge(middle.y - side / 2); y < edge(middle.y + side / 2); ++y) {
      for (std::size_t i = y * kSide + edge(middle.x - side / 2); i < y * kSide + edge(middle.x + side / 2);
           ++i) {
        if (depth >= m_depths[i]) continue;
        m_depths[i] = depth;
        m_colours[i] = colour;
      }
    }
  }

  const OrbitCamera& m_camera;
  std::vector<double> m_depths = std::vector<double>(std::size_t{kSide} * kSide, kNothing);
  std::vector<Colour> m_colours = std::vector<Colour>(m_depths.size(), Colour{0, 0, 0, 0});
};

}  // namespace

Still stillOf(std::string title, const Layer& layer, const OrbitCamera& camera) {
  DepthCanvas canvas(camera);
  canvas.draw(layer.points, 0);
  canvas.draw(layer.glyphs, layer.voxel * layer.stretch.x);
  return {std::move(title), canvas.shaded(), layer.legend};
}

Still stillOf(std::string title, const MapPicture& map) {
  Raster raster = map.tiles.at(0);
  const auto row = [&](std::ptrdiff_t y) { return raster.pixels.begin() + y * raster.columns; };
  for (int y = 0; y < raster.rows / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(raster.rows - 1 - y));
  return {std::move(title), std::move(raster), map.legend};
}

}  // namespace voxelscope
