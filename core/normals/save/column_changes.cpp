#include "core/normals/save/column_changes.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace voxelscope {
namespace {

using enum ScalarType;
/// In the order of a packed colour's bytes.
constexpr std::array kChannels{"blue", "green", "red", "alpha"};

}  // namespace

std::string nameBesideResults(const std::string& name) {
  std::string bare = lowerCase(name);
  std::erase_if(bare, [](char c) { return !(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9'); });
  static const std::set<std::string> kTaken{"nx",       "ny",        "nz",       "normalx",
                                            "normaly",  "normalz",   "normalsx", "normalsy",
                                            "normalsz", "curvature", "status"};
  const bool renamedBefore = bare.starts_with("input") && nameBesideResults(bare.substr(5)) != bare.substr(5);
  return kTaken.contains(bare) || renamedBefore ? "input_" + name : name;
}

void makeNamesPlain(std::vector<TypedColumn>& columns, bool keepsParts) {
  const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  std::set<std::string> taken;
  for (TypedColumn& column : columns) {
    std::string name;
    for (const char c : column.name) {
      const bool plain =
          isLetter(c) || (c >= '0' && c <= '9') || c == '_' || (keepsParts && (c == '[' || c == ']'));
      if (plain || !name.ends_with('_')) name += plain ? c : '_';
    }
    if (name.ends_with('_') && !column.name.ends_with('_')) name.pop_back();
    if (name.empty() || !isLetter(name[0])) name.insert(0, "field_");
    if (const std::string lower = lowerCase(name); lower == "x" || lower == "y" || lower == "z") name = lower;
    while (!taken.insert(lowerCase(name)).second) name += '_';
    column.name = name;
  }
}

void makeColoursWhole(PointTable& table, std::span<const Colour> colours) {
  const auto isWhole = [&](const char* name) {
    return table.find(name) != nullptr && table.find(name)->type <= UInt16;
  };
  if (colours.empty() || std::all_of(kChannels.begin(), kChannels.begin() + 3, isWhole)) return;
  for (const auto& [name, channel] :
       {std::pair("red", &Colour::r), {"green", &Colour::g}, {"blue", &Colour::b}}) {
    if (TypedColumn* own = table.find(name)) own->name.insert(0, "input_");
    TypedColumn& bytes = table.columns.emplace_back(name, UInt8, table.points);
    for (std::size_t i = 0; i < table.points; ++i) bytes.set(i, colours[i].*channel);
  }
}

void packColours(PointTable& table, std::span<const Colour> colours) {
  if (colours.empty() || table.find("rgb") != nullptr || table.find("rgba") != nullptr) return;
  const auto isByteChannel = [](const TypedColumn& column) {
    return column.type == UInt8 &&
           std::count(kChannels.begin(), kChannels.begin() + 3, lowerCase(column.name)) > 0;
  };
  if (std::ranges::count_if(table.columns, isByteChannel) == 3) std::erase_if(table.columns, isByteChannel);
  TypedColumn& packed = table.columns.emplace_back("rgb", Float32, table.points);
  for (std::size_t i = 0; i < table.points; ++i) {
    const std::array bytes{colours[i].b, colours[i].g, colours[i].r};
    std::ranges::copy(bytes, &packed.bytes[4 * i]);
  }
}

bool narrowPositions(PointTable& table) {
  bool same = true;
  for (const char* axis : {"x", "y", "z"}) {
    TypedColumn& column = *table.find(axis);
    for (std::size_t i = 0; same && i < table.points; ++i) {
      const auto single = static_cast<float>(column[i]);
      same = single == column[i] || !(std::abs(parseNumber(fmt::format("{}", single)).value_or(0) -
                                               column[i]) > 1e-12 * std::abs(column[i]));
    }
    column = column.as(Float32);
  }
  return same;
}

void splitLongIntegers(PointTable& table) {
  for (auto column = table.columns.begin(); column != table.columns.end(); ++column) {
    if (column->type != Int64 && column->type != UInt64) continue;
    if (column->isWholeWithin(1 - 0x1p53, 0x1p53 - 1)) {
      *column = column->as(Float64);
      continue;
    }
    TypedColumn high(column->name + "_high", column->type == Int64 ? Int32 : UInt32, table.points);
    TypedColumn low(column->name + "_low", UInt32, table.points);
    for (std::size_t i = 0; i < table.points; ++i) {
      low.setBytes(i, column->bytesAt(i).data(), std::endian::native);
      high.setBytes(i, column->bytesAt(i).data() + 4, std::endian::native);
    }
    *column = std::move(low);
    column = table.columns.insert(column, std::move(high));
  }
}

}  // namespace voxelscope
