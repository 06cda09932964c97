#pragma once

#include "core/base/task.hpp"
#include "core/cloud/raw_cloud.hpp"
#include "core/io/point_table.hpp"
#include "core/io/readers.hpp"
#include "core/io/scalar_type.hpp"

#include <span>

namespace voxelscope {

inline constexpr std::size_t kMostColumns = 65536;

struct Column {
  std::string name;
  ScalarType type;
};

/// Where one column's values lie in binary data.
struct ColumnBytes {
  const char* first;
  std::size_t stride;
};

/// Lays out `columns` as packed records starting at `data`.
std::vector<ColumnBytes> packedRecords(const std::vector<Column>& columns, const char* data);
std::size_t recordSize(const std::vector<Column>& columns);

/// Throws Error unless `available` bytes can hold `points` records of at least `recordBytes` each.
void requireData(std::size_t points, std::size_t recordBytes, std::size_t available);

/// Turns a table of named, typed columns into a cloud. Every format's columns get their meaning here.
class CloudBuilder {
public:
  /// Text keeps all its digits, whatever type its header declares.
  enum class Encoding { Binary, Text };

  /// Throws Error if x, y or z is missing.
  CloudBuilder(std::vector<Column> columns, std::size_t points, Encoding encoding,
               const ReadOptions& options);

  void readBinary(std::span<const ColumnBytes> layout, std::endian order, const Task& task);
  void set(std::size_t column, std::size_t point, double value);
  /// For text that declares its types, so that a 64-bit integer is saved with all of its digits.
  void set(std::size_t column, std::size_t point, double value, std::string_view digits);
  void setFromBytes(std::size_t column, std::size_t point, const char* bytes, std::endian order);

  RawCloud finish(std::string format) &&;

private:
  enum class Role { Position, PackedColour, Field, Padding };
  struct Target {
    Role role = Role::Padding;
    /// The axis, or the index of the field.
    int index = 0;
  };

  void assignRoles();
  void addField(std::size_t column);
  void readColumn(std::size_t column, ColumnBytes bytes, std::endian order, std::size_t begin,
                  std::size_t end);
  void setPackedColour(std::size_t point, std::uint32_t bits);
  void gatherColourChannels();
  void colourSplats();
  void warnOfRoundedIntegers();
  void handOverColumns();

  std::vector<Column> m_columns;
  std::vector<Target> m_targets;
  std::size_t m_points;
  /// The field that holds the top byte of an `rgba` column.
  std::optional<std::size_t> m_alphaField;
  RawCloud m_cloud;
  /// Both are empty unless the options ask for a table.
  PointTable* m_table;
  std::vector<TypedColumn> m_kept;
};

}  // namespace voxelscope
