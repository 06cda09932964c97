#include "core/base/parameter.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace voxelscope {

std::string Parameter::unitWith(std::string_view length) const {
  if (unit == "m/m") return fmt::format("{0}/{0}", length);
  return std::string(unit == "m" ? length : unit);
}

std::string Parameter::format(double value, std::string_view length) const {
  return formatNumber(value, 9) + (unit.empty() || unit == "×" ? "" : " ") + unitWith(length);
}

void Parameter::refuseChoice(std::string_view word, const std::vector<std::string>& keys) const {
  throw UsageError(
      fmt::format("there is no {} {}; choose from {}", lowerCase(label), inQuotes(word), joined(keys, ", ")));
}

std::string exactText(double value) {
  return fmt::format("{}", value);
}

void Parameter::validate(double value) const {
  const bool whole = steps == Steps::Whole;
  if (zeroIsOff && value == 0) return;
  if (value >= min && value <= max && (!whole || value == std::floor(value))) return;
  throw UsageError(fmt::format("{} ({}) must be {}between {} and {}, not {}", lowerCase(label), flag,
                               whole ? "a whole number " : (zeroIsOff ? "0, or " : ""), formatNumber(min),
                               format(max), value));
}

}  // namespace voxelscope
