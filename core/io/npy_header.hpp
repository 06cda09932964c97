#pragma once

#include "core/io/scalar_type.hpp"

#include <string>
#include <vector>

namespace voxelscope {

struct NpyType {
  /// For float16 this is the integer type that holds its bits.
  ScalarType scalar;
  std::endian order;
  bool half;

  /// Parses NumPy's name for a type, such as "<f4". Throws Error unless it is a plain number.
  static NpyType named(const std::string& name);
  double load(const char* bytes) const;
};

/// The header of a .npy file. It refers to the file's bytes.
struct NpyHeader {
  /// A type's name, or for a structured array Python's text for the list of its fields.
  std::string type;
  bool firstAxisFastest = false;
  std::vector<std::size_t> shape;
  std::string_view data;

  /// Throws Error with the cause.
  explicit NpyHeader(std::string_view bytes);

  bool structured() const { return type.starts_with('['); }
  /// Throws Error unless the data holds the whole shape.
  void requireData(std::size_t itemBytes) const;
};

/// Parses Python's text for a tuple of counts, as in "(4, 3)", at the start of `text`. Throws Error.
std::vector<std::size_t> parseNpyShape(std::string_view text);

}  // namespace voxelscope
