#pragma once

#include "core/cloud/coordinates.hpp"

#include <optional>
#include <string>
#include <vector>

// These work out which column holds what, where a format leaves that open.
namespace voxelscope {

struct ColumnNames {
  std::vector<std::string> names;
  /// Why the names are no more than a suggestion. It is empty if they can be trusted.
  std::string doubt = {};
  /// What the names say of the units.
  StatedCoordinates stated = {};
};

/// The units in the headings of the columns that are named x and z.
StatedCoordinates statedByHeader(const std::vector<std::string>& header,
                                 const std::vector<std::string>& names);

/// Takes the names from a header, with x, y and z for names such as "Easting (m)". Returns nothing if the
/// header lacks one of the three.
std::optional<ColumnNames> namesFromHeader(std::vector<std::string> header);

/// Guesses the names from some values of each column, where there is no header. A column of text has no
/// values.
ColumnNames namesFromValues(const std::vector<std::vector<double>>& columns);

/// Returns the user's names, followed by the rest of `own`. Throws Error unless they fit and include x, y and
/// z.
std::vector<std::string> namesFromUser(const std::vector<std::string>& given, std::vector<std::string> own);

/// "column 1", "column 2" and so on.
std::vector<std::string> numberedNames(std::size_t count);

/// Numbers the empty names, and marks repeats, as in "time (2)".
void makeDistinct(std::vector<std::string>& names);

/// A short list for a message.
std::string namesText(const std::vector<std::string>& names);

}  // namespace voxelscope
