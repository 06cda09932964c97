#include "core/io/point_arrays.hpp"

#include "core/base/text.hpp"
#include "core/io/column_names.hpp"

#include <fmt/core.h>

#include <set>

namespace voxelscope {
namespace {

using Role = PointArray::Role;

Role roleOf(const PointArray& array) {
  static const std::set<std::string> kNormals{"normal", "normals", "nrm", "n"};
  static const std::set<std::string> kColours{"color", "colors", "colour", "colours", "rgb", "rgba"};
  const std::size_t width = array.components.size();
  const Role named = kNormals.contains(lowerCase(array.name))
                         ? Role::Normals
                         : (kColours.contains(lowerCase(array.name)) ? Role::Colours : Role::Any);
  const Role role = array.role != Role::Any ? array.role : named;
  return width == 3 || (width == 4 && role == Role::Colours) ? role : Role::Any;
}

std::string componentName(const PointArray& array, Role role, std::size_t component) {
  if (role == Role::Positions) return std::array{"x", "y", "z"}.at(component);
  if (role == Role::Normals) return std::array{"nx", "ny", "nz"}.at(component);
  if (role == Role::Colours) return std::array{"red", "green", "blue", "alpha"}.at(component);
  return array.components.size() == 1 ? array.name : fmt::format("{}[{}]", array.name, component);
}

}  // namespace

PointArray PointArray::packed(std::string name, ScalarType type, std::size_t width, std::string values,
                              std::endian order) {
  if (width == 0 || width > kMostColumns)
    throw Error(fmt::format("its array {} has {} components", inQuotes(name), width));
  const std::size_t size = sizeOf(type);
  for (std::size_t at = 0; order != std::endian::native && at + size <= values.size(); at += size)
    std::reverse(&values[at], &values[at] + size);
  const auto storage = std::make_shared<const std::string>(std::move(values));
  PointArray array{std::move(name), type, {}, storage->size() / (width * size), Role::Any, storage};
  for (std::size_t i = 0; i < width; ++i)
    array.components.push_back({storage->data() + (array.points > 0 ? i * size : 0), width * size});
  return array;
}

RecordTable tableOfArrays(const std::vector<PointArray>& arrays) {
  RecordTable table{.columns = {}, .bytes = {}, .points = arrays.at(0).points, .order = std::endian::native};
  std::vector<std::string> names;
  std::set<Role> taken;
  for (const PointArray& array : arrays) {
    if (array.points != table.points)
      throw Error(fmt::format("its array {} has values for {}, and it has {}", inQuotes(array.name),
                              formatCount(array.points, "point"), formatCount(table.points)));
    if (names.size() + array.components.size() > kMostColumns)
      throw Error("a point has more than " + formatCount(kMostColumns, "value"));
    const Role role = taken.insert(roleOf(array)).second ? roleOf(array) : Role::Any;
    for (std::size_t i = 0; i < array.components.size(); ++i) {
      names.push_back(componentName(array, role, i));
      table.columns.push_back({{}, array.type});
      table.bytes.push_back(array.components[i]);
    }
  }
  makeDistinct(names);
  for (std::size_t i = 0; i < names.size(); ++i) table.columns[i].name = names[i];
  return table;
}

}  // namespace voxelscope
