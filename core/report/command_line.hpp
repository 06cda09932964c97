#pragma once

#include "core/base/parameter.hpp"
#include "core/cloud/import_choices.hpp"

#include <string>
#include <vector>

namespace voxelscope {

/// Quoted for a POSIX shell where it needs it.
std::string shellWord(std::string_view word);

/// A call of voxelscope-cli, in which a user's text stays one word and is never taken for a flag.
class CommandLine {
public:
  explicit CommandLine(const char* name) : m_words{"voxelscope-cli", name} {}

  void add(std::string_view word) { m_words.push_back(shellWord(word)); }
  void addPath(const std::string& path) { add(path.starts_with('-') ? "./" + path : path); }
  void add(std::string_view flag, const std::string& value);
  void addImport(const ImportChoices& choices);

  /// The flags of a table's parameters that apply, and that differ from what the command would take.
  template <class Table, class Settings>
  void addChanged(const Table& table, const Settings& settings, const Settings& implied = {}) {
    forEachParameter(table, [&]<class P>(const P& parameter) {
      if (!parameter.appliesTo(settings) || settings.*parameter.member == implied.*parameter.member) return;
      if constexpr (P::kIsSwitch) {
        add(parameter.flag);
      } else {
        add(parameter.flag, parameter.textIn(settings));
      }
    });
  }
  std::string text() const;

private:
  std::vector<std::string> m_words;
};

}  // namespace voxelscope
