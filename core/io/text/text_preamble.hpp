#pragma once

#include "core/io/text/text_layout.hpp"
#include "core/io/text/text_sample.hpp"

namespace voxelscope {

/// What the rows before a table's data leave open.
struct Preamble {
  /// The sample's rows from the first that is data.
  std::span<const SampleRow> data;
  /// The header names only the first three columns for sure.
  bool partialHeader = false;
  /// A row that names x, y and z, but not so that its words can be matched to the columns.
  std::string unmatchedHeader = {};
};

/// Sorts the rows before the data into titles, comments and a header, and puts what they say in `layout`.
Preamble readPreamble(const TextSample& sample, TextLayout& layout);

/// Whether the row counts the points that follow.
bool isCount(const SampleRow& row);

/// Whether a comment could as well be a point whose name starts with the mark.
bool looksLikePoint(std::span<const std::string_view> cells, std::size_t width);

}  // namespace voxelscope
