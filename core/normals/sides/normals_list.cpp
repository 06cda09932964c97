#include "core/normals/sides/normals_list.hpp"

#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/text/table_reader.hpp"
#include "core/io/text/utf8_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace voxelscope {
namespace {

/// The three columns are read as if they were positions.
RawCloud readRows(std::string_view bytes, const Task& task) {
  ReadOptions options{.task = task, .import = {.columns = {"x", "y", "z"}}};
  const TextLayout layout = layoutOf(Utf8Text(bytes).view(), TextKind::Any, options.import);
  // A header such as "nz ny nx" gives the order.
  std::vector<std::string> axes;
  for (const std::string& name : layout.header) {
    if (!name.empty()) axes.push_back(lowerCase(name.substr(name.size() - 1)));
  }
  if (std::ranges::is_permutation(axes, options.import.columns)) options.import.columns = axes;
  if (layout.textual.size() == 4 && layout.hasIndex)
    options.import.columns.insert(options.import.columns.begin(), "_");
  RawCloud rows = readTextTable(bytes, TextKind::Any, options);
  if (!rows.fields.empty())
    throw Error(fmt::format("it has {} columns, and a .normals file has three: nx, ny and nz",
                            3 + rows.fields.size()));
  std::size_t odd = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double size = length(rows.position(i));
    odd += size > 0 && std::abs(size - 1) > 0.1 ? 1 : 0;
  }
  if (2 * odd > rows.size())
    throw Error("most of its rows do not have a length of 1, so they are not normals");
  return rows;
}

}  // namespace

CloudPtr withNormalsFrom(const std::string& path, const Cloud& cloud, const Task& task) {
  RawCloud rows;
  const std::string failure = refusalOf(
      [&] { rows = MappedFile(path).read([&](std::string_view bytes) { return readRows(bytes, task); }); });
  if (!failure.empty()) throw Error(path + ": " + failure);
  if (rows.size() != cloud.points.size())
    throw Error(fmt::format("{}: it has {}, and {} has {}; it needs a row for each, in the same order", path,
                            formatCount(rows.size(), "normal"), cloud.name(),
                            formatCount(cloud.points.size(), "point")));
  const auto both = std::make_shared<Cloud>(*withPoints(cloud, cloud.origin, cloud.points));
  both->leftOut = cloud.leftOut;
  for (int axis = 0; axis < 3; ++axis) {
    Buffer<float> values(rows.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<float>(cloud.coordinates.normalFromFile(rows.position(i))[axis]);
    both->fields.push_back({std::string("n") + "xyz"[axis], std::move(values)});
  }
  return both;
}

}  // namespace voxelscope
