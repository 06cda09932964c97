#include "core/lessons/claims.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <array>
#include <cmath>

namespace voxelscope {
namespace {

constexpr std::string_view kTimed = "timed:";

/// The number that the text starts with. Times are in milliseconds, sizes in megabytes, and percentages are
/// shares.
std::optional<double> quantityOf(std::string text) {
  std::erase(text, ',');
  if (text.starts_with("−")) text.replace(0, std::string_view("−").size(), "-");
  const std::size_t end = std::min(text.find_first_not_of("0123456789.-+e"), text.size());
  const std::optional<double> number = parseNumber(text.substr(0, end));
  const std::string_view unit = trimmed(std::string_view(text).substr(end));
  for (const auto& [name, size] : {std::pair("µs", 1e-3),
                                   {"us", 1e-3},
                                   {"s", 1e3},
                                   {"%", 0.01},
                                   {"kB", 1e-3},
                                   {"k", 1e3},
                                   {"M", 1e6},
                                   {"G", 1e9},
                                   {"T", 1e12}}) {
    if (number && unit == name) return *number * size;
  }
  return number;
}

Claim::Term termOf(std::string_view text) {
  const std::size_t star = trimmed(text).starts_with('"') ? std::string_view::npos : text.find('*');
  const std::optional<double> factor =
      star == std::string_view::npos ? 1 : parseNumber(trimmed(text.substr(0, star)));
  const std::string_view word = trimmed(text.substr(star + 1));
  if (!factor || word.empty())
    throw Error(inQuotes(trimmed(text)) + " is not a figure, or a number times one");
  return {*factor, std::string(word)};
}

std::optional<std::string> shownAs(const Claim::Term& term, const Figures& figures) {
  if (term.word.size() > 1 && term.word.starts_with('"')) return term.word.substr(1, term.word.size() - 2);
  if (figures.values.contains(term.word)) return figures.values.at(term.word);
  return quantityOf(term.word) ? std::optional(term.word) : std::nullopt;
}

}  // namespace

Claim parseClaim(std::string_view line) {
  const bool timed = lowerCase(line).starts_with(kTimed);
  const std::string_view text = trimmed(line.substr(timed ? kTimed.size() : 0));
  const std::string_view unquoted = text.substr(0, text.find('"'));
  for (const std::string_view relation : {" has ", "<=", ">=", "!=", "==", "=", "<", ">"}) {
    const std::size_t at = unquoted.find(relation);
    if (at != std::string_view::npos)
      return {std::string(text), timed, termOf(text.substr(0, at)), std::string(trimmed(relation)),
              termOf(text.substr(at + relation.size()))};
  }
  throw Error(inQuotes(line) + " is no claim: it needs one of =, !=, <, <=, >, >= and has");
}

std::optional<bool> Claim::holds(const Figures& figures) const {
  const std::optional<std::string> first = shownAs(left, figures);
  const std::optional<std::string> second = shownAs(right, figures);
  if (!first || !second) return std::nullopt;
  if (relation == "has") return first->find(*second) != std::string::npos;
  const std::optional<double> one = quantityOf(*first);
  const std::optional<double> other = quantityOf(*second);
  if (!one || !other) return std::nullopt;
  const double excess = left.factor * *one - right.factor * *other;
  const bool equal = std::abs(excess) <= 1e-12 * std::abs(*one);
  if (relation == "!=") return !equal;
  if (equal) return relation.ends_with('=');
  return relation.starts_with(excess < 0 ? '<' : '>');
}

}  // namespace voxelscope
