#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace voxelscope::simulator {

/// Where a call into the simulator returns to, in bytes from the start of the kernel's library.
using Site = std::uint32_t;

/// What a compiled kernel's addresses mean in its source.
class CodeMap {
public:
  struct Variable {
    std::string name;
    /// From the start of the library, or for a shared one from the start of its thread-local storage.
    std::size_t offset;
    std::size_t bytes;
    bool shared;
    bool writable;
  };

  /// From what `objdump --disassemble --line-numbers --syms --demangle` prints.
  explicit CodeMap(std::string_view listing);

  /// 0 for code that is not from the kernel's file.
  int lineOf(Site site) const { return site - 1 < m_lines.size() ? m_lines[site - 1] : 0; }
  /// The lines of the basic block that starts at a step.
  const std::vector<int>& linesOfBlock(Site site) const;
  const std::vector<Variable>& variables() const { return m_variables; }
  /// Throws Error if there is none of that name.
  std::size_t offsetOf(const std::string& symbol) const;

private:
  void takeSymbol(std::string_view row);

  /// For each byte of code.
  std::vector<int> m_lines;
  std::unordered_map<Site, std::vector<int>> m_blocks;
  std::vector<Variable> m_variables;
};

}  // namespace voxelscope::simulator
