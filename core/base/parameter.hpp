#pragma once

#include <string>
#include <string_view>

namespace voxelscope {

/// A numeric setting, declared once. Flags, sliders, validation and JSON keys all come from this.
struct Parameter {
  enum class Steps { Any, Whole };

  std::string_view key;
  std::string_view flag;
  std::string_view label;
  std::string_view unit;
  double min;
  double max;
  std::string_view help;
  Steps steps = Steps::Any;

  /// Its unit, with another unit of length in place of metres.
  std::string unitWith(std::string_view length) const;
  /// With that unit.
  std::string format(double value, std::string_view length = "m") const;

  /// Throws UsageError unless `value` is within the range.
  void validate(double value) const;
};

/// A parameter together with its place in a pipeline's settings, where its default stands.
template <class Settings>
struct BoundParameter : Parameter {
  using Member = double Settings::*;
  Member member;

  friend constexpr bool operator==(const BoundParameter& a, const BoundParameter& b) {
    return a.member == b.member;
  }
};

}  // namespace voxelscope
