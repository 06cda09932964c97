#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace voxelscope {

/// What users see of a setting. The unit, the range and the steps are for a number or a count.
struct Parameter {
  enum class Steps { Any, Whole };

  /// Its name in JSON, in a study, and in a lesson.
  std::string_view key;
  std::string_view flag;
  std::string_view label;
  std::string_view unit = {};
  double min = 0;
  double max = 0;
  std::string_view help;
  Steps steps = Steps::Any;
  /// How a vector or a path is typed, as in "X,Y,Z".
  std::string_view form = {};
  /// Whether 0 is allowed too, below `min`, to turn the step off.
  bool zeroIsOff = false;

  /// Its unit, with another unit of length in place of metres.
  std::string unitWith(std::string_view length) const;
  /// With that unit.
  std::string format(double value, std::string_view length = "m") const;
  /// Throws UsageError unless `value` is within the range.
  void validate(double value) const;
  /// Throws UsageError for a word that is none of `keys`.
  [[noreturn]] void refuseChoice(std::string_view word, const std::vector<std::string>& keys) const;
};

template <class Value>
struct Choice {
  Value value;
  std::string_view key;
  std::string_view label;
  std::string_view help;
};

/// A setting, declared once, with its place in a pipeline's settings, where its default stands. Its flag,
/// help, control, JSON key, lesson key and study field all follow from this. The type of the value gives the
/// kind: a number (double), a count (an integer), a switch (bool), a choice (an enum, with `choices`), a path
/// or a name (a string), or a vector (anything else, with `parse` and `print`).
template <class Settings, class Value = double>
struct BoundParameter : Parameter {
  static constexpr bool kIsSwitch = std::is_same_v<Value, bool>;
  static constexpr bool kIsNumber = std::is_arithmetic_v<Value> && !kIsSwitch;
  static constexpr bool kIsChoice = std::is_enum_v<Value>;

  using Type = Value;
  using Member = Value Settings::*;

  Member member;
  /// Whether the other settings make use of this one. Null if they always do.
  bool (*usedWith)(const Settings&) = nullptr;
  std::span<const Choice<Value>> choices = {};
  /// It throws UsageError.
  Value (*parse)(std::string_view) = nullptr;
  std::string (*print)(const Value&) = nullptr;

  bool appliesTo(const Settings& settings) const { return usedWith == nullptr || usedWith(settings); }

  /// For a choice, a path or a vector. Throws UsageError.
  Value fromText(std::string_view text) const {
    if constexpr (kIsChoice) {
      std::vector<std::string> keys;
      for (const Choice<Value>& choice : choices) {
        if (choice.key == text) return choice.value;
        keys.emplace_back(choice.key);
      }
      refuseChoice(text, keys);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      return std::string(text);
    } else {
      return parse(text);
    }
  }

  /// The reverse. A number is exact, and a switch is "on" or "off".
  std::string textIn(const Settings& settings) const;

  friend constexpr bool operator==(const BoundParameter& a, const BoundParameter& b) {
    return a.member == b.member;
  }
};

/// The shortest text that reads back as the same number.
std::string exactText(double value);

template <class Settings, class Value>
std::string BoundParameter<Settings, Value>::textIn(const Settings& settings) const {
  const Value& value = settings.*member;
  if constexpr (kIsSwitch) {
    return value ? "on" : "off";
  } else if constexpr (kIsNumber) {
    return exactText(static_cast<double>(value));
  } else if constexpr (kIsChoice) {
    return std::string(std::ranges::find(choices, value, &Choice<Value>::value)->key);
  } else if constexpr (std::is_same_v<Value, std::string>) {
    return value;
  } else {
    return print(value);
  }
}

/// Calls `visit` with each parameter of a table, which is a tuple or an array of them.
template <class Table, class Visit>
void forEachParameter(const Table& table, const Visit& visit) {
  std::apply([&](const auto&... parameter) { (visit(parameter), ...); }, table);
}

/// Throws UsageError for a number or a count outside its range.
template <class Table, class Settings>
void validateRanges(const Table& table, const Settings& settings) {
  forEachParameter(table, [&]<class P>(const P& parameter) {
    if constexpr (P::kIsNumber) parameter.validate(static_cast<double>(settings.*parameter.member));
  });
}

}  // namespace voxelscope
