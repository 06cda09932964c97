#pragma once

#include <optional>
#include <string_view>

namespace voxelscope {

/// What a point and a comma mean in a number.
enum class Marks {
  /// Either is the decimal mark.
  Either,
  /// As in 1,234.5.
  DecimalPoint,
  /// As in 1.234,5 and 1 234,5.
  DecimalComma,
};

/// Parses a number as programs and spreadsheets write it. An empty cell, NA and the like give NaN; other text
/// gives nothing.
std::optional<double> parseCell(std::string_view cell, Marks marks = Marks::Either);

}  // namespace voxelscope
