#include "core/io/record_table.hpp"

#include "core/base/text.hpp"

namespace voxelscope {
namespace {

// The names are in ScalarType's order.
constexpr std::array kTypeNames{"int8",   "uint8", "int16",  "uint16",  "int32",
                                "uint32", "int64", "uint64", "float32", "float64"};

}  // namespace

std::vector<std::vector<double>> RecordTable::firstValues() const {
  constexpr std::size_t kMostValues = 20'000;
  std::vector<std::vector<double>> values(columns.size());
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t point = 0; point < std::min(points, 1 + kMostValues / columns.size()); ++point)
      values[column].push_back(valueAt(point, column));
    if (points == 0) values[column] = {NAN};
  }
  return values;
}

RawCloud RecordTable::read(const ReadOptions& options) const {
  if (!doubt.empty()) throw AmbiguousInput(doubt, remedy);
  CloudBuilder builder(columns, points, CloudBuilder::Encoding::Binary, options);
  builder.readBinary(bytes, order, options.task);
  RawCloud cloud = std::move(builder).finish(description);
  cloud.rows = rows;
  cloud.stated = stated;
  cloud.warnings.insert(cloud.warnings.end(), warnings.begin(), warnings.end());
  return cloud;
}

std::string typeName(ScalarType type) {
  return kTypeNames.at(static_cast<std::size_t>(type));
}

ScalarType parseTypeName(std::string_view name) {
  const auto* known = std::ranges::find(kTypeNames, lowerCase(name));
  if (known == kTypeNames.end())
    throw UsageError("there is no type " + inQuotes(name) + "; choose from " +
                     joined({kTypeNames.begin(), kTypeNames.end()}, ", "));
  return static_cast<ScalarType>(known - kTypeNames.begin());
}

}  // namespace voxelscope
