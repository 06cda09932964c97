#pragma once

#include "core/io/e57/e57_pages.hpp"

#include <pugixml.hpp>

#include <vector>

namespace voxelscope {

/// The value of an element of the index, of any numeric type. An empty one is 0, and `absent` stands for one
/// that is not there. Throws Error if it holds no number.
double e57Number(pugi::xml_node element, double absent = 0);

/// One value of every point of a scan, as a stream of bits.
struct E57Field {
  /// The field's name, without the prefix of an extension.
  std::string name;
  bool isFloat = false;
  /// How many bits each point takes. An integer is stored as its distance from `minimum`.
  unsigned bits = 0;
  std::int64_t minimum = 0;
  double scale = 1;
  double offset = 0;
  /// The range that the file declares, after scaling.
  double lowest = 0;
  double highest = 0;
  std::string stream = {};

  double operator[](std::size_t point) const;
  bool fitsFloat32() const {
    return isFloat ? bits == 32 : bits <= 16 && scale == 1 && offset == 0 && std::abs(lowest) < 1e6;
  }
};

/// The numeric fields of a scan's `points` element.
struct E57Records {
  /// Throws Error with the cause.
  E57Records(const E57Pages& pages, pugi::xml_node element, const Task& task);

  /// Returns null if no field has this name.
  const E57Field* find(std::string_view name) const;

  std::size_t points = 0;
  std::vector<E57Field> fields;
};

}  // namespace voxelscope
