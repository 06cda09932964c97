#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace voxelscope {

enum class LengthUnit { Metre, Centimetre, Millimetre, Foot, UsFoot, Inch };

struct LengthUnitInfo {
  LengthUnit unit;
  /// How the unit is written in flags, in JSON and after a number.
  std::string_view symbol;
  std::string_view plural;
  double metres;
};

inline constexpr std::array kLengthUnits{
    LengthUnitInfo{LengthUnit::Metre, "m", "metres", 1},
    LengthUnitInfo{LengthUnit::Centimetre, "cm", "centimetres", 0.01},
    LengthUnitInfo{LengthUnit::Millimetre, "mm", "millimetres", 0.001},
    LengthUnitInfo{LengthUnit::Foot, "ft", "feet", 0.3048},
    LengthUnitInfo{LengthUnit::UsFoot, "us-ft", "US survey feet", 1200.0 / 3937},
    LengthUnitInfo{LengthUnit::Inch, "in", "inches", 0.0254}};

/// A file that states no unit is taken to be in metres.
inline const LengthUnitInfo& infoOf(std::optional<LengthUnit> unit) {
  return kLengthUnits.at(static_cast<std::size_t>(unit.value_or(LengthUnit::Metre)));
}

/// The unit that is so many metres long, if it is one of ours.
std::optional<LengthUnit> unitOfLength(double metres);

/// Finds the unit with this symbol. Throws UsageError for any other text.
LengthUnit parseLengthUnit(std::string_view symbol);

}  // namespace voxelscope
