#pragma once

#include "core/cloud/cloud.hpp"

namespace voxelscope {

constexpr Colour opaque(std::uint32_t hex) {
  return {static_cast<std::uint8_t>(hex >> 16U), static_cast<std::uint8_t>(hex >> 8U),
          static_cast<std::uint8_t>(hex), 255};
}

/// Both maps rise steadily in lightness, so they read in grey and with any colour vision.
enum class ColourMap { Viridis, Plasma };

/// `position` runs from 0 to 1.
Colour colourAt(ColourMap map, double position);

/// Colours for things that have none of their own. They stay apart for all kinds of colour vision.
Colour distinctColour(std::size_t index);

/// Red, green and blue rise with x, y and z.
Colour directionColour(Vec3f direction);

struct Tick {
  double position;
  std::string label;
};

struct ColourScale {
  ColourMap map = ColourMap::Viridis;
  double min = 0;
  double max = 1;
  bool logarithmic = false;
  std::string unit = {};
  /// Whether some values lie beyond an end, and so share its colour.
  bool clippedBelow = false;
  bool clippedAbove = false;

  /// Where a value lies on the scale, clamped to run from 0 to 1.
  double position(double value) const;
  double valueAt(double position) const;
  Colour colour(double value) const { return colourAt(map, position(value)); }
  /// The two ends, and then values between them.
  std::vector<Tick> ticks() const;
};

/// Spans the 1st to the 99th percentile of the finite values, so that outliers do not flatten the picture.
ColourScale fitScale(std::vector<double> values, std::string unit = {});

}  // namespace voxelscope
