#include "core/display/colour_scale.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace voxelscope {
namespace {

// Ten evenly spaced colours of each map, which Stefan van der Walt and Nathaniel Smith put in the public
// domain.
using Stops = std::array<std::uint32_t, 10>;
constexpr Stops kViridis{0x440154, 0x482878, 0x3e4989, 0x31688e, 0x26828e,
                         0x1f9e89, 0x35b779, 0x6ece58, 0xb5de2b, 0xfde725};
constexpr Stops kPlasma{0x0d0887, 0x46039f, 0x7201a8, 0x9c179e, 0xbd3786,
                        0xd8576b, 0xed7953, 0xfb9f3a, 0xfdca26, 0xf0f921};

std::uint8_t mix(std::uint8_t from, std::uint8_t to, double share) {
  return static_cast<std::uint8_t>(from + (to - from) * share);
}

}  // namespace

Colour colourAt(ColourMap map, double position) {
  const Stops& stops = map == ColourMap::Viridis ? kViridis : kPlasma;
  const double place = (0.1 + 0.9 * position) * 9;  // The darkest tenth would vanish on a dark background.
  const std::size_t below = std::min<std::size_t>(static_cast<std::size_t>(place), 8);
  const Colour from = opaque(stops[below]);
  const Colour to = opaque(stops[below + 1]);
  const double share = place - static_cast<double>(below);
  return {mix(from.r, to.r, share), mix(from.g, to.g, share), mix(from.b, to.b, share), 255};
}

Colour distinctColour(std::size_t index) {
  constexpr std::array<std::uint32_t, 7> kColours{0x3fa7e8, 0xe69f00, 0x12b088, 0xcc79a7,
                                                  0xe2602a, 0x9b82ee, 0x8d96a3};
  return opaque(kColours.at(index % kColours.size()));
}

Colour directionColour(Vec3f direction) {
  const auto channel = [](float value) {
    return static_cast<std::uint8_t>(160 + value * (106 - 12 * value));
  };
  return {channel(direction.x), channel(direction.y), channel(direction.z), 255};
}

double ColourScale::position(double value) const {
  if (!(max > min)) return 0.5;
  value = std::clamp(value, min, max);
  return logarithmic ? std::log(value / min) / std::log(max / min)
                     : (value / 2 - min / 2) / (max / 2 - min / 2);
}

double ColourScale::valueAt(double position) const {
  return logarithmic ? min * std::pow(max / min, position) : std::lerp(min, max, position);
}

std::vector<Tick> ColourScale::ticks() const {
  if (!(max > min)) return {{0.5, formatNumber(min, 6) + unit}};
  // Enough digits to tell the ends apart.
  const int digits =
      logarithmic ? 2
                  : 3 + std::clamp(static_cast<int>(std::log10(std::max(-min, max) / (max - min))), 0, 12);
  const auto label = [&](double value) {
    if (unit == "°") return formatDegrees(value);
    return (value != 0 && std::abs(value) < 1e-4 ? fmt::format("{:.{}g}", value, digits)
                                                 : formatNumber(value, digits)) +
           unit;
  };
  std::vector<Tick> result{{0, (clippedBelow ? "≤ " : "") + label(min)},
                           {1, (clippedAbove ? "≥ " : "") + label(max)}};
  if (!logarithmic) result.push_back({0.5, label(valueAt(0.5))});
  for (int decade = 1; logarithmic && min * std::pow(10, decade) < max * 0.99; ++decade) {
    const double value = min * std::pow(10, decade);
    result.push_back({position(value), label(value)});
  }
  return result;
}

ColourScale fitScale(std::vector<double> values, std::string unit) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  ColourScale scale{.unit = std::move(unit)};
  if (values.empty()) return scale;
  std::sort(values.begin(), values.end());
  std::size_t trimmed = values.size() / 100;
  if (values[trimmed] == values[values.size() - 1 - trimmed]) trimmed = 0;
  scale.min = values[trimmed];
  scale.max = values[values.size() - 1 - trimmed];
  scale.clippedBelow = values.front() < scale.min;
  scale.clippedAbove = values.back() > scale.max;
  return scale;
}

}  // namespace voxelscope
