#pragma once

#include "core/base/parameter.hpp"

#include <CLI/App.hpp>

#include <functional>

namespace voxelscope::cli {

/// The flags of tables of parameters, and what was given of them.
template <class Settings>
class ParameterOptions {
public:
  using FlagOf = std::string (*)(std::string_view);

  /// Flags that are renamed by `flagOf` repeat others, and so get no help.
  template <class Table>
  void addTo(CLI::App& command, const Table& table, const std::string& group, FlagOf flagOf = nullptr) {
    forEachParameter(table, [&](const auto& parameter) {
      CLI::Option* option =
          add(command, parameter, flagOf != nullptr ? flagOf(parameter.flag) : std::string(parameter.flag));
      option->group(group);
      if (flagOf == nullptr) option->description(helpOf(parameter));
    });
  }

  bool any() const { return !m_given.empty(); }
  bool has(const Parameter& parameter) const {
    return std::ranges::count(m_given, parameter.flag, &Given::flag) > 0;
  }

  /// `base`, with what was given in its place.
  Settings over(Settings base) const {
    for (const Given& given : m_given) given.apply(base);
    return base;
  }

  /// The flags that were given, and that these settings make no use of.
  std::vector<std::string> unusedBy(const Settings& settings) const {
    std::vector<std::string> flags;
    for (const Given& given : m_given) {
      if (given.usedWith != nullptr && !given.usedWith(settings)) flags.emplace_back(given.flag);
    }
    return flags;
  }

private:
  struct Given {
    std::string_view flag;
    bool (*usedWith)(const Settings&);
    std::function<void(Settings&)> apply;
  };

  template <class P>
  static std::string helpOf(const P& parameter) {
    std::string help(parameter.help);
    const bool statesDefault = help.find("default") != std::string::npos;
    if (const std::string usual = parameter.textIn({}); !P::kIsSwitch && !statesDefault && !usual.empty())
      help += " By default " + usual + ".";
    for (const auto& choice : parameter.choices)
      help += "\n" + std::string(choice.key) + ": " + std::string(choice.help);
    return help;
  }

  template <class P>
  CLI::Option* add(CLI::App& command, const P& parameter, const std::string& flag) {
    using Value = typename P::Type;
    const auto take = [this, parameter](const Value& value) {
      m_given.push_back(
          {parameter.flag, parameter.usedWith,
           [member = parameter.member, value](Settings& settings) { settings.*member = value; }});
    };
    const std::string form = parameter.form.empty() ? "NAME" : std::string(parameter.form);
    if constexpr (P::kIsSwitch) {
      return command.add_flag_callback(flag, [take, parameter] { take(!(Settings().*parameter.member)); });
    } else if constexpr (P::kIsNumber) {
      // It is checked before it is narrowed, or -1 would become a huge count.
      const auto takeNumber = [take, parameter](double value) {
        parameter.validate(value);
        take(static_cast<Value>(value));
      };
      return command.add_option_function<double>(flag, takeNumber)
          ->type_name(parameter.unit == "m" ? "LENGTH" : "N");
    } else if constexpr (std::is_same_v<Value, std::vector<double>>) {
      return command.add_option_function<Value>(flag, take)->delimiter(',')->type_name(form);
    } else {
      return command
          .add_option_function<std::string>(
              flag, [take, parameter](const std::string& text) { take(parameter.fromText(text)); })
          ->type_name(form);
    }
  }

  std::vector<Given> m_given;
};

}  // namespace voxelscope::cli
