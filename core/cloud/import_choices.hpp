#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace voxelscope {

/// What the user says of a file that does not describe itself. Whatever is left empty is worked out.
struct ImportChoices {
  /// The columns' names in the file's order; "_" passes one over. In a .bin, a name can bring its type, as in
  /// "ring:uint16".
  std::vector<std::string> columns = {};
  /// What separates the cells of text. A space stands for any run of blanks.
  char separator = 0;
  /// The decimal mark of text: '.' or ','. The other may then group thousands.
  char decimal = 0;
  /// Lines of text, or bytes of a .bin, to pass over first.
  std::size_t skip = 0;
  /// The type of the values in a .bin.
  std::string type = {};
  /// x and y are longitude and latitude, and are projected to UTM, in which the result is saved too.
  bool fromDegrees = false;
  /// The symbol of the unit that x, y and z are in, whatever the file says. With `fromDegrees` it applies to
  /// z alone.
  std::string unit = {};

  friend bool operator==(const ImportChoices&, const ImportChoices&) = default;
};

}  // namespace voxelscope
