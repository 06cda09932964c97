#include "core/lab/launch.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/lab/kernel_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace voxelscope {
namespace {

/// What follows `#pragma lab`, however that is spaced. Nothing for any other line.
std::optional<std::string_view> clausesOf(std::string_view line) {
  for (const std::string_view word : {"#", "pragma", "lab"}) {
    line = trimmed(line);
    if (!line.starts_with(word)) return std::nullopt;
    line.remove_prefix(word.size());
  }
  return trimmed(line.substr(0, 1)).empty() ? std::optional(line) : std::nullopt;
}

std::string placeText(Dim3 place, Dim3 size) {
  if (size.z > 1) return fmt::format("({}, {}, {})", place.x, place.y, place.z);
  return size.y > 1 ? fmt::format("({}, {})", place.x, place.y) : std::to_string(place.x);
}

void takeClause(LaunchChoice& choice, const std::string& name, std::string_view value) {
  if (name == "block") {
    choice.block = parseDim3(value, "the block");
  } else if (name == "grid") {
    choice.grid = parseDim3(value, "the grid");
  } else if (name == "items") {
    choice.items = parseDim3(value, "the items of a thread");
  } else if (name == "shared") {
    const auto bytes = parseCount(trimmed(value));
    if (!bytes) throw UsageError("shared takes a number of bytes, not " + inQuotes(value));
    choice.sharedBytes = std::min<std::uint64_t>(*bytes, UINT32_MAX);
  } else {
    throw UsageError("#pragma lab takes block, grid, items and shared, not " + inQuotes(name));
  }
}

}  // namespace

std::string Dim3::text(std::string_view separator) const {
  std::vector<std::string> parts{std::to_string(x)};
  if (y > 1 || z > 1) parts.push_back(std::to_string(y));
  if (z > 1) parts.push_back(std::to_string(z));
  return joined(parts, separator);
}

Dim3 parseDim3(std::string_view text, const std::string& what) {
  std::string spaced = lowerCase(text);
  for (const std::string_view separator : {"×", "x", ",", "*", "\t"}) {
    for (std::size_t at = 0; (at = spaced.find(separator)) != std::string::npos;)
      spaced.replace(at, separator.size(), " ");
  }
  std::vector<std::string_view> words = split(spaced, ' ');
  std::erase(words, "");
  std::array<std::uint32_t, 3> sizes{1, 1, 1};
  bool valid = !words.empty() && words.size() <= sizes.size();
  for (std::size_t i = 0; valid && i < words.size(); ++i) {
    const std::uint64_t size = parseCount(words[i]).value_or(0);
    valid = size >= 1 && size <= INT32_MAX;
    sizes.at(i) = size;
  }
  if (!valid)
    throw UsageError(what + " is one to three numbers from 1, as in 256 or 16x16, not " + inQuotes(text));
  return {sizes[0], sizes[1], sizes[2]};
}

std::string Launch::threadName(std::uint64_t thread) const {
  return "thread " + placeText(block.placeOf(thread % block.count()), block) + " of block " +
         placeText(grid.placeOf(thread / block.count()), grid);
}

std::string Launch::text() const {
  return grid.text() + (grid.count() == 1 ? " block of " : " blocks of ") + block.text();
}

LaunchChoice LaunchChoice::over(const LaunchChoice& usual) const {
  return {block ? block : usual.block, grid ? grid : usual.grid, items ? items : usual.items,
          sharedBytes ? sharedBytes : usual.sharedBytes};
}

void LaunchChoice::validate() const {
  if (block && (std::max(block->x, block->y) > 1024 || block->z > 64 || block->count() > 1024))
    throw UsageError("a block has at most 1,024 threads, and 64 along z, so it cannot be " + block->text());
  if (grid && std::max(grid->y, grid->z) > 65535)
    throw UsageError("a grid has at most 65,535 blocks along y and z, so it cannot be " + grid->text());
  if (sharedBytes > kMostSharedBytes)
    throw UsageError("a block has at most " + formatCount(kMostSharedBytes, "byte") + " of shared memory");
}

LaunchPragma LaunchPragma::in(std::string_view source) {
  const std::string code = withoutComments(source);
  int number = 0;
  for (const std::string_view line : split(code, '\n')) {
    ++number;
    const auto clauses = clausesOf(line);
    if (!clauses) continue;
    const std::string_view written = source.substr(line.data() - code.data(), line.size());
    const std::size_t start = line.find('#');
    return {number, std::string(*clauses), std::string(written.substr(0, start)),
            std::string(written.substr(start + trimmed(line).size()))};
  }
  return {};
}

std::string LaunchPragma::lineFor(const LaunchChoice& choice) const {
  std::string asked;
  for (const auto& [name, size] :
       {std::pair("block", choice.block), {"grid", choice.grid}, {"items", choice.items}}) {
    if (size) asked += fmt::format(" {}({})", name, size->text(", "));
  }
  if (choice.sharedBytes) asked += fmt::format(" shared({})", *choice.sharedBytes);
  return before + (asked.empty() ? "" : "#pragma lab" + asked) + after;
}

LaunchChoice LaunchPragma::choice() const {
  LaunchChoice asked;
  std::string_view rest = clauses;
  while (!(rest = trimmed(rest)).empty()) {
    const std::size_t open = rest.find('(');
    const std::size_t close = rest.find(')');
    if (close == std::string_view::npos || open > close)
      throw UsageError("write the launch as in #pragma lab block(16, 16) grid(4)");
    takeClause(asked, lowerCase(trimmed(rest.substr(0, open))), rest.substr(open + 1, close - open - 1));
    rest.remove_prefix(close + 1);
    if (rest.starts_with(',')) rest.remove_prefix(1);
  }
  return asked;
}

}  // namespace voxelscope
