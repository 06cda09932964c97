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
  };

  /// In lower case. It is empty if there is none.
  std::vector<std::string> header;
  std::vector<Row> rows;
};

/// Takes what a table of points may have, and brackets as Python prints them. A name at the start of each row
/// is passed over. Throws Error with the cause.
NumberRows readNumberRows(std::string_view bytes);

}  // namespace voxelscope
