#pragma once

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
  std::string text() const;

private:
  std::vector<std::string> m_words;
};

}  // namespace voxelscope
