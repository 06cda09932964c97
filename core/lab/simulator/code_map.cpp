#include "core/lab/simulator/code_map.hpp"

#include "core/base/text.hpp"
#include "core/lab/kernel_text.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace voxelscope::simulator {
namespace {

std::size_t hexAt(std::string_view text) {
  std::size_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value, 16);
  return value;
}

/// Of a row such as "/tmp/kernel.cu:12 (discriminator 1)".
int kernelLineOf(std::string_view row) {
  const std::string_view place = row.substr(0, row.rfind(" (discriminator"));
  const std::size_t colon = place.rfind(':');
  if (!place.substr(0, colon).ends_with(kKernelFile)) return 0;
  return static_cast<int>(parseCount(place.substr(colon + 1)).value_or(0));
}

}  // namespace

CodeMap::CodeMap(std::string_view listing) {
  const std::size_t code = std::min(listing.find("\nDisassembly of section"), listing.size());
  for (const std::string_view row : split(listing.substr(0, code), '\n')) takeSymbol(row);

  int line = 0;
  int lastLine = 0;
  bool blockStarts = false;
  std::vector<int>* block = nullptr;
  for (const std::string_view row : split(listing.substr(code), '\n')) {
    if (row.starts_with('/')) {
      line = kernelLineOf(row);
    } else if (row.ends_with(">:")) {
      // A function starts.
      line = 0;
      block = nullptr;
    } else if (row.starts_with(' ')) {
      const std::size_t address = hexAt(trimmed(row));
      m_lines.resize(address, std::exchange(lastLine, line));
      if (std::exchange(blockStarts, false)) block = &m_blocks[static_cast<Site>(address)];
      blockStarts = row.find("<__sanitizer_cov_trace_pc") != std::string_view::npos;
      if (!blockStarts && block != nullptr && line > 0 && std::ranges::count(*block, line) == 0)
        block->push_back(line);
    }
  }
}

// As in "0000000000010000 l       .tbss\t0000000000000004   sum(int*)::total".
void CodeMap::takeSymbol(std::string_view row) {
  const std::size_t tab = row.find('\t');
  if (tab == std::string_view::npos) return;
  const std::string_view head = row.substr(0, tab);
  const std::string_view section = head.substr(head.rfind(' ') + 1);
  const bool shared = section == ".tbss" || section == ".tdata";
  const bool writable = shared || section == ".bss" || section == ".data";
  const std::size_t bytes = hexAt(row.substr(tab + 1));
  if (bytes == 0 || !(writable || section == ".rodata")) return;
  m_variables.push_back(
      {std::string(row.substr(row.find_last_of(" :") + 1)), hexAt(head), bytes, shared, writable});
}

const std::vector<int>& CodeMap::linesOfBlock(Site site) const {
  static const std::vector<int> kNone;
  const auto found = m_blocks.find(site);
  return found != m_blocks.end() ? found->second : kNone;
}

std::size_t CodeMap::offsetOf(const std::string& symbol) const {
  const auto found = std::ranges::find(m_variables, symbol, &Variable::name);
  if (found == m_variables.end()) throw Error("objdump does not list " + symbol + " in the compiled kernel");
  return found->offset;
}

}  // namespace voxelscope::simulator
