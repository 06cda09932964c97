#include "core/io/column_names.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/cloud/proj.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <span>

namespace voxelscope {
namespace {

using Values = std::vector<double>;

constexpr std::array kAxes{"x", "y", "z"};
constexpr std::size_t kMostUnnamed = 32;

/// Keeps only a name's letters and digits, and drops a unit in brackets.
std::string bareName(std::string_view name) {
  std::string bare = lowerCase(name.substr(0, name.find_first_of("([")));
  std::erase_if(bare, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return bare;
}

/// Bare names that go together, for each axis.
using Family = std::array<std::vector<std::string>, 3>;

/// The likeliest first.
std::vector<Family> axisFamilies() {
  std::vector<Family> families{{{{"x"}, {"y"}, {"z"}}}};
  for (const std::string word : {"points", "pointsmxyz"})
    families.push_back({{{word + "0"}, {word + "1"}, {word + "2"}}});
  for (const std::string word :
       {"point", "pos", "position", "coord", "coordinate", "cartesian", "m", "cm", "mm", "ft", "p", "field"})
    families.push_back({{{word + "x", "x" + word}, {word + "y", "y" + word}, {word + "z", "z" + word}}});
  families.push_back({{{"easting", "east", "ost", "rechtswert", "longitude", "lon", "long", "lng", "e"},
                       {"northing", "north", "nord", "hochwert", "latitude", "lat", "n"},
                       {"elevation", "elev", "height", "altitude", "alt", "up", "h"}}});
  return families;
}

/// Brings to the front the family that the header has most of, so that a row number called X does not pass
/// for the partner of a northing. Plain x and y need no z of their own.
void preferWholeFamily(std::vector<Family>& families, const std::vector<std::string>& bare) {
  const auto standing = [&](const Family& family) {
    const auto has = [&](std::size_t axis) {
      return std::ranges::find_first_of(bare, family.at(axis)) != bare.end();
    };
    return has(0) && has(1) ? 1 + (has(2) || family[0][0] == "x" ? 1 : 0) : 0;
  };
  const auto best = std::ranges::max_element(families, {}, standing);
  std::rotate(families.begin(), best, best + 1);
}

/// The length in metres of the unit that a heading names, or 0 if it names none.
double unitIn(const std::string& heading) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, double>>(
      {{"usft ftus us sft usfeet", 1200.0 / 3937},
       {"ft feet foot ift", 0.3048},
       {"um micron microns micrometers micrometres", 1e-6},
       {"nm nanometers nanometres", 1e-9},
       {"mm millimeter millimeters millimetre millimetres", 0.001},
       {"cm centimeter centimeters centimetre centimetres", 0.01},
       {"km kilometer kilometers kilometre kilometres", 1000},
       {"inch inches", 0.0254},
       {"m meter meters metre metres", 1},
       {"in", 0.0254}});
  std::string name = lowerCase(heading);
  // The micro sign, and the Greek letter that passes for it.
  for (const char* micro : {"\u00B5m", "\u03BCm"}) {
    if (const std::size_t at = name.find(micro); at != std::string::npos) name.replace(at, 2, "u");
  }
  std::ranges::replace_if(
      name, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  const std::vector<std::string_view> words = split(name, ' ');
  for (const auto& [spellings, metres] : kUnits) {
    const auto spells = [symbols = split(spellings, ' ')](std::string_view word) {
      return std::ranges::count(symbols, word.substr(word.find_first_of("xyz") == 0 ? 1 : 0)) > 0;
    };
    // "X in pixels" is not in inches.
    if (std::ranges::any_of(words, spells) && (spellings != "in" || trimmed(name).ends_with("in")))
      return metres;
  }
  return 0;
}

bool isWhole(double value) {
  return value == std::floor(value);
}

/// Whether the values rise as a point's number or its time does, with the odd repeat. A few coordinates can
/// rise by chance.
bool keepsRising(const Values& values) {
  constexpr std::size_t kMany = 20;
  std::size_t rises = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (!(values[i] >= values[i - 1])) return false;
    rises += values[i] > values[i - 1] ? 1 : 0;
  }
  return values.size() >= kMany
             ? 4 * rises > values.size()
             : rises >= 2 && rises + 1 == values.size() && std::ranges::all_of(values, isWhole);
}

bool hasFractions(const Values& values) {
  return std::ranges::any_of(values, [](double value) { return std::isfinite(value) && !isWhole(value); });
}

bool isLateTime(const Values& values) {
  return values.size() > 1 && values[0] > 1e8 && std::ranges::is_sorted(values);
}

bool holdsBytes(const Values& values) {
  return !values.empty() &&
         std::ranges::all_of(values, [](double v) { return v >= 0 && v <= 255 && isWhole(v); });
}

bool holdNormals(std::span<const Values> three) {
  std::size_t units = 0;
  for (std::size_t i = 0; i < std::min({three[0].size(), three[1].size(), three[2].size()}); ++i) {
    const double length = std::hypot(three[0][i], three[1][i], three[2][i]);
    if (length > 0 && std::abs(length - 1) > 0.02) return false;
    units += length > 0 ? 1 : 0;
  }
  return units > 0;
}

void nameTriples(std::span<const Values> columns, std::span<std::string> names) {
  const auto name = [&](std::size_t first, std::initializer_list<const char*> three) {
    std::ranges::copy(three, names.subspan(first).begin());
  };
  const auto unnamed = [&](std::size_t i) { return i < names.size() && names[i].starts_with("column"); };
  for (std::size_t i = 0; i + 3 <= columns.size(); ++i) {
    if (!holdNormals(columns.subspan(i, 3))) continue;
    name(i, {"nx", "ny", "nz"});
    break;
  }
  // Of four in a row, nothing says which three are the colour.
  const auto bytes = [&](std::size_t i) { return unnamed(i) && holdsBytes(columns[i]); };
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!bytes(i - 1) && bytes(i) && bytes(i + 1) && bytes(i + 2) && !bytes(i + 3))
      return name(i, {"red", "green", "blue"});
  }
}

}  // namespace

StatedCoordinates statedByHeader(const std::vector<std::string>& header,
                                 const std::vector<std::string>& names) {
  const auto headingOf = [&](const char* axis) {
    const auto column = static_cast<std::size_t>(std::ranges::find(names, axis, lowerCase) - names.begin());
    return column < header.size() ? lowerCase(header[column]) : "";
  };
  const std::string x = headingOf("x");
  const double height = unitIn(headingOf("z"));
  if (unitIn(x) == 0 && (x.starts_with("lon") || x == "lng" || x.find("deg") != std::string::npos))
    return {StatedCoordinates::Kind::Degrees, kWgs84Degrees, 0, height};
  return {.planeMetres = unitIn(x), .heightMetres = height};
}

std::optional<ColumnNames> namesFromHeader(std::vector<std::string> header) {
  std::vector<std::string> bare(header.size());
  std::ranges::transform(header, bare.begin(), bareName);
  ColumnNames found;
  const std::vector<std::string> headings = header;
  std::vector<Family> families = axisFamilies();
  preferWholeFamily(families, bare);
  for (std::size_t axis = 0; axis < kAxes.size(); ++axis) {
    std::vector<std::size_t> places;
    const auto collect = [&](const auto& matches) {
      if (!places.empty()) return;
      for (std::size_t i = 0; i < header.size(); ++i) {
        if (matches(i)) places.push_back(i);
      }
    };
    for (const Family& family : families) {
      for (const std::string& spelling : family.at(axis)) {
        if (spelling == kAxes.at(axis))
          collect([&](std::size_t i) { return lowerCase(headings[i]) == spelling; });
        // N also heads a point's number, unless E is beside it.
        if (spelling != "n" || std::ranges::count(bare, "e") > 0)
          collect([&](std::size_t i) { return bare[i] == spelling; });
      }
    }
    if (places.empty()) return std::nullopt;
    if (places.size() > 1)
      found.doubt = fmt::format("{} of its columns could be {}", places.size(), kAxes.at(axis));
    for (std::string& other : header) {
      if (lowerCase(other) == kAxes.at(axis)) other += " (2)";
    }
    header[places[0]] = kAxes.at(axis);
  }
  // ParaView's names for a normal.
  for (std::size_t axis = 0; axis < kAxes.size(); ++axis) {
    const auto place =
        static_cast<std::size_t>(std::ranges::find(bare, "normals" + std::to_string(axis)) - bare.begin());
    if (place < header.size()) header[place] = std::string("n") + kAxes.at(axis);
  }

  found.stated = statedByHeader(headings, header);
  makeDistinct(header);
  found.names = std::move(header);
  return found;
}

ColumnNames namesFromValues(const std::vector<Values>& columns) {
  ColumnNames found{numberedNames(columns.size())};
  std::vector<std::size_t> usable;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].empty() && usable.size() < 3) found.doubt = fmt::format("its column {} holds text", i + 1);
    if (std::ranges::any_of(columns[i], [](double value) { return !std::isnan(value); })) usable.push_back(i);
  }
  if (usable.size() < 3) usable = {0, 1, 2};
  if (usable.size() > 3 && (keepsRising(columns[usable[0]]) || isLateTime(columns[usable[0]]))) {
    found.doubt = "its first column only rises, so it may be a point's number or time";
    usable.erase(usable.begin());
  } else if (usable.size() > 3 && !hasFractions(columns[usable[0]]) && hasFractions(columns[usable[1]]) &&
             hasFractions(columns[usable[2]])) {
    found.doubt =
        "its first column holds whole numbers, unlike the next two, so it may number the points or scans";
    usable.erase(usable.begin());
  }
  if (columns.size() > kMostUnnamed) found.doubt = "it has " + formatCount(columns.size(), "column");
  if (!found.doubt.empty()) found.doubt = "it has no header, and " + found.doubt;
  if (columns.size() < 3)
    throw Error("it has " + formatCount(columns.size(), "column") + ", and needs x, y and z");
  for (std::size_t axis = 0; axis < 3; ++axis) found.names[usable[axis]] = kAxes.at(axis);
  nameTriples(std::span(columns).subspan(usable[2] + 1), std::span(found.names).subspan(usable[2] + 1));
  return found;
}

std::vector<std::string> namesFromUser(const std::vector<std::string>& given, std::vector<std::string> own) {
  if (given.size() > own.size())
    throw Error(fmt::format("it has {}, but {} are named", formatCount(own.size(), "column"), given.size()));
  for (const char* axis : kAxes) {
    const auto count = std::ranges::count(given, axis, lowerCase);
    if (count != 1) throw Error(fmt::format("one column must be named {}, and {} are", axis, count));
  }
  std::ranges::copy(given, own.begin());
  makeDistinct(own);
  return own;
}

std::vector<std::string> numberedNames(std::size_t count) {
  std::vector<std::string> names(count);
  makeDistinct(names);
  return names;
}

void makeDistinct(std::vector<std::string>& names) {
  std::set<std::string> taken;
  std::map<std::string, int> repeats;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name = names[i].empty() ? fmt::format("column {}", i + 1) : names[i];
    names[i] = name;
    while (name != "_" && !taken.insert(lowerCase(names[i])).second)
      names[i] = fmt::format("{} ({})", name, ++repeats[lowerCase(name)] + 1);
  }
}

std::string namesText(const std::vector<std::string>& names) {
  constexpr std::size_t kShown = 12;
  constexpr std::size_t kLongest = 30;
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(kShown, names.size()); ++i)
    shown.push_back(printable(names[i].substr(0, kLongest)));
  if (names.size() > kShown) shown.emplace_back("...");
  return joined(shown, ", ");
}

}  // namespace voxelscope
