#include "core/io/text/cell_number.hpp"

#include "core/base/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace voxelscope {
namespace {

constexpr std::size_t kLongestNumber = 400;
constexpr char kGroup = '\'';

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

std::optional<double> namedValue(std::string_view text) {
  constexpr std::array<std::string_view, 9> kMissing{"",    "-",    "na",   "n/a", "#n/a",
                                                     "#nv", "null", "none", "?"};
  if (std::ranges::count(kMissing, text) > 0) return NAN;
  // Microsoft's C library before 2015.
  const std::string_view bare = text.substr(text.starts_with('-') ? 1 : 0);
  if (bare.starts_with("1.#inf")) return bare == text ? INFINITY : -INFINITY;
  if (bare.starts_with("1.#ind") || bare.starts_with("1.#qnan")) return NAN;
  return std::nullopt;
}

void replaceAll(std::string& text, std::string_view from, char to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; ++at)
    text.replace(at, from.size(), 1, to);
}

/// Removes the marks that group thousands. Returns false unless they fall between groups of three digits,
/// before the point.
bool ungroup(std::string& text) {
  if (text.find(kGroup) == std::string::npos) return true;
  const std::size_t first = text[0] == '-' || text[0] == '+' ? 1 : 0;
  const std::size_t end = std::min(text.find('.'), text.size());
  if (text.find(kGroup, end) != std::string::npos || !isDigit(text[first]) || text[first] == '0')
    return false;
  for (std::size_t i = first; i < end; ++i) {
    if ((end - i) % 4 == 0 ? text[i] != kGroup : !isDigit(text[i])) return false;
  }
  std::erase(text, kGroup);
  return true;
}

}  // namespace

std::optional<double> parseCell(std::string_view cell, Marks marks) {
  if (marks != Marks::DecimalComma) {
    if (const auto plain = parseNumber(cell)) return plain;
  }
  // "1," is a number and a separator.
  if (cell.size() > kLongestNumber || cell.ends_with(',')) return std::nullopt;
  std::string text = lowerCase(cell);
  if (const auto named = namedValue(text)) return named;
  if (std::ranges::any_of(text, [](unsigned char c) { return c >= 0x80; })) {
    replaceAll(text, "\u2212", '-');
    for (const std::string_view group : {"\u00A0", "\u202F", "\u2019", "\xA0"})
      replaceAll(text, group, kGroup);
  }
  // Thousands are grouped by one sign throughout, and by blanks where there are any.
  const bool blanks = text.find_first_of(" '") != std::string::npos;

  const char other = marks == Marks::DecimalComma ? '.' : ',';
  if (marks != Marks::Either && blanks && text.find(other) != std::string::npos) return std::nullopt;
  for (char& c : text) {
    const bool groups = marks != Marks::Either && (c == other || c == ' ');
    c = groups ? kGroup : (c == ',' ? '.' : c);
    if (c == 'd') c = 'e';  // Fortran's exponent.
  }
  return ungroup(text) ? parseNumber(text) : std::nullopt;
}

}  // namespace voxelscope
