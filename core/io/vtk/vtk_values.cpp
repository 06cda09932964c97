#include "core/io/vtk/vtk_values.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/point_table.hpp"
#include "core/io/text/cell_number.hpp"

#include <map>

namespace voxelscope {

std::optional<ScalarType> vtkType(std::string_view name) {
  using enum ScalarType;
  static const std::map<std::string, ScalarType> kTypes{{"char", Int8},
                                                        {"signed_char", Int8},
                                                        {"unsigned_char", UInt8},
                                                        {"short", Int16},
                                                        {"unsigned_short", UInt16},
                                                        {"int", Int32},
                                                        {"unsigned_int", UInt32},
                                                        {"long", Int64},
                                                        {"unsigned_long", UInt64},
                                                        {"vtkidtype", Int32},
                                                        {"float", Float32},
                                                        {"double", Float64},
                                                        {"int8", Int8},
                                                        {"uint8", UInt8},
                                                        {"int16", Int16},
                                                        {"uint16", UInt16},
                                                        {"int32", Int32},
                                                        {"uint32", UInt32},
                                                        {"int64", Int64},
                                                        {"uint64", UInt64},
                                                        {"float32", Float32},
                                                        {"float64", Float64}};
  const std::string lower = lowerCase(name);
  const auto known = kTypes.find(lower.starts_with("vtktype") ? lower.substr(7) : lower);
  return known != kTypes.end() ? std::optional(known->second) : std::nullopt;
}

std::string_view takeWord(std::string_view& text) {
  const auto isBlank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  text.remove_prefix(std::ranges::find_if_not(text, isBlank) - text.begin());
  const std::string_view word = text.substr(0, std::ranges::find_if(text, isBlank) - text.begin());
  text.remove_prefix(word.size());
  return word;
}

std::string takeNumbers(std::string_view& text, std::size_t count, ScalarType type,
                        const std::string& array) {
  const std::string truncated = "the file is truncated: its array " + inQuotes(array) + " lacks values";
  if (count > (text.size() + 1) / 2) throw Error(truncated);
  TypedColumn values(array, type, count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view word = takeWord(text);
    if (word.empty()) throw Error(truncated);
    const auto value = parseCell(word);
    if (!value)
      throw Error("its array " + inQuotes(array) + " has " + inQuotes(word) + " where a number should be");
    values.set(i, *value);
  }
  return std::move(values.bytes);
}

}  // namespace voxelscope
