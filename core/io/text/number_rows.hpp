#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace voxelscope {

/// A small table of numbers that is no cloud, such as poses or a matrix.
struct NumberRows {
  struct Row {
    std::size_t line;
    std::vector<double> values;
    /// The word before them, if there is one.
    std::string name = {};
  };

  /// In lower case. It is empty if there is none.
  std::vector<std::string> header;
  std::vector<Row> rows;
};

/// Takes what a table of points may have, and brackets as Python prints them. Each row may start with a name.
/// Throws Error with the cause.
NumberRows readNumberRows(std::string_view bytes);

}  // namespace voxelscope
