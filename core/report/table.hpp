#pragma once

#include <string>
#include <vector>

namespace voxelscope {

/// Rows of cells, of which the first row is the heading. The first cell of a row is its label.
using Table = std::vector<std::vector<std::string>>;

struct TitledTable {
  std::string title;
  Table rows;
};

/// Pads the cells into columns.
std::string plainText(const Table& table, std::string_view indent = "  ");

// In these three, whatever a cell holds stays text: no formula, markup or tag.
std::string csvText(const Table& table);
std::string markdownText(const Table& table);
std::string htmlText(const Table& table);

std::string escapeHtml(std::string_view text);

/// Each under its title, with a blank line between.
std::string csvText(const std::vector<TitledTable>& tables);
std::string markdownText(const std::vector<TitledTable>& tables);

/// A number for a spreadsheet: six digits, no separators, and empty if it is NaN.
std::string plainNumber(double value);

}  // namespace voxelscope
