#include "app/python/native/clouds.hpp"

#include "app/cli/options.hpp"
#include "app/python/native/interruptible.hpp"
#include "core/base/text.hpp"
#include "core/io/open_cloud.hpp"
#include "core/io/read_input.hpp"
#include "core/io/record_table.hpp"

namespace voxelscope::python {
namespace {

HeldCloud read(const std::vector<std::string>& names, const cli::Words& words) {
  ImportChoices import;
  PointFilter filter;
  cli::parseWords(words, [&](CLI::App& command) {
    cli::addImportOptions(command, import);
    cli::addFilterOptions(command, filter);
  });
  cli::settleFrames(import, false);
  return interruptibly([&](const Task& task) {
    const CloudPtr cloud = openCloud(names, {.task = task, .import = import});
    return HeldCloud{filter.empty() ? cloud : filterCloud(*cloud, filter)};
  });
}

/// A column is its name, the name of its type, and its values at any stride from zero up.
using GivenColumn = std::tuple<std::string, std::string, py::buffer>;

/// The rows of a result are taken as they are, with no search for missing returns.
HeldCloud cloudOfColumns(const std::string& name, const std::vector<GivenColumn>& columns, std::size_t rows,
                         bool isResult) {
  RecordTable table{
      .columns = {}, .bytes = {}, .order = std::endian::native, .rows = rows, .description = "array"};
  std::vector<py::buffer_info> held;
  for (const auto& [column, type, values] : columns) {
    const py::buffer_info& buffer = held.emplace_back(values.request());
    table.columns.push_back({column, parseTypeName(type)});
    if (buffer.ndim != 1 || buffer.size != held[0].size || buffer.strides[0] < 0 ||
        std::cmp_not_equal(buffer.itemsize, sizeOf(table.columns.back().type)))
      throw UsageError(name + ": its column " + inQuotes(column) + " is not one number for each point");
    table.bytes.push_back(
        {static_cast<const char*>(buffer.ptr), static_cast<std::size_t>(buffer.strides[0])});
    table.points = static_cast<std::size_t>(buffer.size);
  }
  const Coordinates asTheyAre;
  return interruptibly([&](const Task& task) {
    return HeldCloud{
        cloudOfTable(name, table, {.task = task, .coordinates = isResult ? &asTheyAre : nullptr})};
  });
}

std::map<std::string, Block> fieldsOf(const HeldCloud& held) {
  std::map<std::string, Block> fields;
  for (const Field& field : held.cloud->fields) {
    std::visit(
        [&]<class T>(const Buffer<T>& values) {
          fields.emplace(printable(field.name),
                         Block::ofRows<T>(values.size(), [&](std::size_t i) { return values[i]; }));
        },
        field.values);
  }
  if (const Buffer<Colour>& colours = held.cloud->colours; !colours.empty())
    fields.emplace("rgb", Block::ofRows<std::uint8_t>(colours.size(), [&](std::size_t i) {
                     return std::array{colours[i].r, colours[i].g, colours[i].b};
                   }));
  return fields;
}

}  // namespace

void bindClouds(py::module_& module) {
  py::class_<HeldCloud>(module, "Cloud")
      .def("points",
           [](const HeldCloud& held) {
             const Cloud& cloud = *held.cloud;
             return positions(cloud.origin, cloud.points.size(),
                              [&](std::size_t i) { return cloud.points[i]; });
           })
      .def("fields", fieldsOf)
      .def("size", [](const HeldCloud& held) { return held.cloud->points.size(); })
      .def("unit", [](const HeldCloud& held) { return std::string(held.cloud->coordinates.unitSymbol()); })
      .def("viewpoint",
           [](const HeldCloud& held) {
             const Vec3d at = held.cloud->viewpoint;
             return std::tuple(at.x, at.y, at.z);
           })
      .def("sources",
           [](const HeldCloud& held) {
             const std::vector<std::string> names = held.cloud->sourceNames();
             return std::vector<py::bytes>(names.begin(), names.end());
           })
      .def("warnings", [](const HeldCloud& held) { return sentences(held.cloud->warnings); });
  module.def("read", read);
  module.def("cloud_of_columns", cloudOfColumns);
}

}  // namespace voxelscope::python
