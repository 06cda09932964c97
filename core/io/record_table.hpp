#pragma once

#include "core/io/cloud_builder.hpp"
#include "core/io/readers.hpp"

namespace voxelscope {

/// Where the values lie in binary data whose columns had to be worked out. It refers to the file's bytes.
struct RecordTable {
  std::vector<Column> columns;
  std::vector<ColumnBytes> bytes;
  std::size_t points = 0;
  std::endian order = std::endian::little;
  /// An organized cloud has more than one row.
  std::size_t rows = 1;
  std::string description = {};
  /// Why this is no more than a suggestion, and the flags that would settle it.
  std::string doubt = {};
  std::string remedy = {};
  std::vector<std::string> warnings = {};
  /// Values that had to be converted first.
  std::shared_ptr<const void> storage = {};
  StatedCoordinates stated = {};

  double valueAt(std::size_t point, std::size_t column) const {
    return loadScalar(bytes[column].first + point * bytes[column].stride, columns[column].type, order);
  }

  /// Returns the first values of each column.
  std::vector<std::vector<double>> firstValues() const;
  /// Throws AmbiguousInput if there is a doubt.
  RawCloud read(const ReadOptions& options) const;
};

/// What the name of a headerless file suggests.
enum class SweepKind { Kitti, NuScenes };

/// These throw Error with the cause.
RecordTable rawTable(std::string_view bytes, SweepKind kind, const ImportChoices& given);
RecordTable npyTable(std::string_view bytes, const ImportChoices& given);

/// Whether the array is points, and not a small BEV map. Throws Error if it cannot be read as points.
bool npyHoldsCloud(std::string_view bytes);

/// Types are named "float32", "uint8" and so on. Parsing another name throws UsageError.
std::string typeName(ScalarType type);
ScalarType parseTypeName(std::string_view name);

}  // namespace voxelscope
