#include "core/io/las/las_reader.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"
#include "core/io/column_names.hpp"

namespace voxelscope {
namespace {

constexpr std::size_t kBlockPoints = 4096;

/// A writer fills what it never measured with zeros, so such fields are left out.
std::vector<LasField> fieldsInUse(const LasHeader& header, const Task& task) {
  std::string seen(header.recordBytes, '\0');
  for (std::size_t point = 0; point < header.points; ++point) {
    if (point % kRowsPerReport == 0) task.throwIfCancelled();
    const char* record = &header.data[point * header.recordBytes];
    std::transform(seen.begin(), seen.end(), record, seen.begin(), std::bit_or<char>());
  }
  const auto isColour = [](const LasField& field) {
    return field.name == "red" || field.name == "green" || field.name == "blue";
  };
  const auto isSet = [&](const LasField& field) { return field.valueIn(seen.data()) != 0; };
  const bool coloured = std::ranges::any_of(
      header.fields, [&](const LasField& field) { return isColour(field) && isSet(field); });
  std::vector<LasField> fields = header.fields;
  std::erase_if(fields, [&](const LasField& field) { return isColour(field) ? !coloured : !isSet(field); });
  fields.insert(fields.end(), header.extraFields.begin(), header.extraFields.end());
  return fields;
}

std::vector<Column> columnsOf(const std::vector<LasField>& fields) {
  std::vector<std::string> names{"x", "y", "z"};
  for (const LasField& field : fields) names.push_back(field.name);
  makeDistinct(names);
  std::vector<Column> columns;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const LasField* field = i < 3 ? nullptr : &fields[i - 3];
    const bool plain = field != nullptr && field->scale == 1 && field->shift == 0;
    columns.push_back({names[i], plain ? field->type : ScalarType::Float64});
  }
  return columns;
}

/// Every field, used or not. Those with a scale become the float64 that they stand for.
PointTable tableOf(const LasHeader& header, const RawCloud& cloud) {
  std::vector<LasField> fields = header.fields;
  fields.insert(fields.end(), header.extraFields.begin(), header.extraFields.end());
  PointTable table{header.points};
  for (const Column& column : columnsOf(fields))
    table.columns.emplace_back(column.name, column.type, header.points);
  table.setPositions(std::get<Buffer<Vec3d>>(cloud.positions));
  parallelFor(fields.size(), [&](std::size_t i) {
    const LasField& field = fields[i];
    for (std::size_t point = 0; point < header.points; ++point) {
      const char* record = &header.data[point * header.recordBytes];
      if (field.bits == 0 && field.scale == 1 && field.shift == 0) {
        table.columns[3 + i].setBytes(point, record + field.offset, std::endian::little);
      } else {
        table.columns[3 + i].set(point, field.valueIn(record));
      }
    }
  });
  table.las.emplace(header.file).points = header.data.substr(0, header.points * header.recordBytes);
  return table;
}

/// Leaves out the points that are marked as withheld, as the specification asks.
void leaveOutWithheld(const LasHeader& header, RawCloud& cloud) {
  const auto flag = std::ranges::find(header.fields, "withheld", &LasField::name);
  if (flag == header.fields.end() || cloud.field("withheld") == nullptr) return;
  auto& positions = std::get<Buffer<Vec3d>>(cloud.positions);
  for (std::size_t point = 0; point < header.points; ++point) {
    if (flag->valueIn(&header.data[point * header.recordBytes]) == 0) continue;
    positions[point] = {NAN, NAN, NAN};
    ++cloud.leftOut.withheld;
  }
}

StatedCoordinates statedBy(const LasHeader& header, std::vector<std::string>& warnings) {
  StatedCoordinates stated = header.system.stated(warnings);
  // Projected files often keep the label of the system that they came from.
  const Vec3d farthest = highest(header.bounds.max, -header.bounds.min);
  if (stated.kind == StatedCoordinates::Kind::Degrees && std::max(farthest.x, farthest.y) > 360) return {};
  return stated;
}

}  // namespace

RawCloud readLas(std::string_view bytes, const ReadOptions& options) {
  const LasHeader header(bytes);
  if (header.compressed) throw Error("it is compressed, and LAZ is read from a file, through PDAL");
  return readLasPoints(header, options);
}

RawCloud readLasPoints(const LasHeader& header, const ReadOptions& options) {
  const std::vector<LasField> fields = fieldsInUse(header, options.task);
  CloudBuilder builder(columnsOf(fields), header.points, CloudBuilder::Encoding::Binary,
                       {.memory = options.memory, .task = {}});

  Chunks::ofSize(header.points, kBlockPoints).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    options.task.throwIfCancelled();
    for (std::size_t point = begin; point < end; ++point) {
      const char* record = &header.data[point * header.recordBytes];

      for (int axis = 0; axis < 3; ++axis) {
        const double value =
            loadScalar<std::int32_t>(record + sizeof(std::int32_t) * axis, std::endian::little) *
                header.scale[axis] +
            header.offset[axis];

        builder.set(axis, point, value);
      }

      for (std::size_t i = 0; i < fields.size(); ++i) builder.set(3 + i, point, fields[i].valueIn(record));
    }
  });
  RawCloud cloud = std::move(builder).finish(header.description());
  cloud.up = UpAxis::PlusZ;
  cloud.stated = statedBy(header, cloud.warnings);
  if (std::string outside = header.outsideBounds(std::get<Buffer<Vec3d>>(cloud.positions)); !outside.empty())
    cloud.warnings.push_back(std::move(outside));
  if (options.table != nullptr) *options.table = tableOf(header, cloud);
  leaveOutWithheld(header, cloud);
  // A writer that was stopped leaves the count too low.
  const std::string_view trailing = header.data.substr(header.points * header.recordBytes);
  if (trailing.size() >= header.recordBytes && trailing.find_first_not_of('\0') != std::string_view::npos)
    cloud.warnings.push_back(formatCount(trailing.size(), "byte") +
                             " after the header's last point were not read");
  return cloud;
}

}  // namespace voxelscope
