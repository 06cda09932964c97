#pragma once

#include "core/cloud/raw_cloud.hpp"
#include "core/io/las/las_parts.hpp"
#include "core/io/scalar_type.hpp"

namespace voxelscope {

/// One value for each point, in the type that its file has.
struct TypedColumn {
  TypedColumn(std::string columnName, ScalarType valueType, std::size_t count)
      : name(std::move(columnName)), type(valueType), bytes(count * sizeOf(valueType), '\0') {}

  std::size_t size() const { return bytes.size() / sizeOf(type); }
  std::string_view bytesAt(std::size_t point) const { return {&bytes[point * sizeOf(type)], sizeOf(type)}; }
  double operator[](std::size_t point) const {
    return loadScalar(bytesAt(point).data(), type, std::endian::native);
  }
  /// A whole type takes the nearest value that it has, and 0 for NaN.
  void set(std::size_t point, double value);
  void setBytes(std::size_t point, const char* from, std::endian order);
  /// Gives a 64-bit integer all of its digits, which a double cannot. It leaves any other value as it is.
  void setDigits(std::size_t point, std::string_view digits);

  /// Whether every value is a whole number in this range.
  bool isWholeWithin(double low, double high) const;
  TypedColumn as(ScalarType other) const;

  std::string name;
  ScalarType type;
  std::string bytes;
};

struct WordColumn {
  std::string name;
  std::vector<std::string> words;
};

/// All that a file holds of its points, as it holds it. A Cloud has only what computing and drawing need.
struct PointTable {
  std::size_t points = 0;
  std::vector<TypedColumn> columns = {};
  /// The columns of a text file that were not read, or that hold words. One that holds numbers as well is in
  /// `columns` too, under the same name.
  std::vector<WordColumn> words = {};
  /// Where the points are from LAS.
  std::optional<LasParts> las = {};

  /// Ignores case. Null if there is none.
  TypedColumn* find(std::string_view name);

  /// Adds another file's points. A column that one of them lacks is NaN there.
  void append(PointTable more);
  void setPositions(std::span<const Vec3d> positions);
};

/// Turns `rgb` or `rgba` into a column of bytes for each channel.
void unpackColours(PointTable& table);

/// For a source that has no columns of its own to keep.
PointTable tableOf(const RawCloud& cloud);

}  // namespace voxelscope
