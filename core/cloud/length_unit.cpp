#include "core/cloud/length_unit.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <cmath>

namespace voxelscope {

std::optional<LengthUnit> unitOfLength(double metres) {
  // The two feet differ by two parts in a million.
  constexpr double kTolerance = 5e-7;
  for (const LengthUnitInfo& info : kLengthUnits) {
    if (std::abs(metres / info.metres - 1) < kTolerance) return info.unit;
  }
  return std::nullopt;
}

LengthUnit parseLengthUnit(std::string_view symbol) {
  std::vector<std::string> symbols;
  for (const LengthUnitInfo& info : kLengthUnits) {
    if (info.symbol == lowerCase(symbol)) return info.unit;
    symbols.emplace_back(info.symbol);
  }
  throw UsageError("there is no unit " + inQuotes(symbol) + "; choose from " + joined(symbols, ", "));
}

}  // namespace voxelscope
